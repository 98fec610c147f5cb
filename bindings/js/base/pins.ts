// Which cached objects a running call may be using, so that they are not freed under it.

/** Those that the open frames have used, and then the last few used outside a frame. */
const pinned: object[] = [];
/** Where that last part starts, or -1 while a frame runs our own code. */
let looseFrom = 0;
/** More than any call takes at once. */
const MOST_LOOSE = 4;

export const isPinned = (entry: object): boolean => pinned.includes(entry);

export function pin(entry: object): void {
  if (pinned.includes(entry)) return;
  if (looseFrom >= 0 && pinned.length >= looseFrom + MOST_LOOSE) pinned.splice(looseFrom, 1);
  pinned.push(entry);
}

/** For each open scope, the `looseFrom` outside it and how many entries stay when it closes. */
const scopes: number[] = [];

/** A frame keeps what it uses and what was used just before it. Any other scope runs a user's code. */
export function openScope(isFrame: boolean): void {
  const kept = isFrame && looseFrom >= 0 ? looseFrom : pinned.length;
  scopes.push(looseFrom, kept);
  looseFrom = isFrame ? -1 : kept;
}

export function closeScope(): void {
  const kept = scopes.pop() as number;
  while (pinned.length > kept) pinned.pop();
  looseFrom = scopes.pop() as number;
}
