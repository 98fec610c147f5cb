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

/** Runs a frame, which keeps what it uses and what was used just before it, or else a user's code. */
export function inScope<Result>(isFrame: boolean, work: () => Result): Result {
  const outer = looseFrom;
  const kept = isFrame && outer >= 0 ? outer : pinned.length;
  looseFrom = isFrame ? -1 : kept;
  try {
    return work();
  } finally {
    while (pinned.length > kept) pinned.pop();
    looseFrom = outer;
  }
}
