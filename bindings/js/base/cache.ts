// The C++ objects behind calibrations. JavaScript keeps their state, so any of them may go. One that
// is pushed out first sheds its scores and keeps its thresholds, so that a row still costs no copy.
import type { Saveable } from "../generated/types.js";
import { hooks } from "./module.js";
import { isPinned, pin } from "./pins.js";

export interface Entry<Native extends Saveable = Saveable> {
  native: (Native & { dropScores?(): number }) | undefined;
  pool: Pool;
  bytes: number;
}

/** Entries that the running call has not used leave, oldest first, when there is no room. */
interface Pool {
  readonly byAge: Set<Entry>;
  room: number;
}

/** What an object counts as, apart from its arrays. */
export const OBJECT_BYTES = 4000;
const LARGE_BYTES = 1e6;

// A new object stays only until the next comes, so that a loop of calibrations reuses warm memory.
// One that is wanted again after that enters the pools below.
const fresh: Pool = { byAge: new Set(), room: 0 };
// Kept apart, so that many small calibrations do not push out a large one.
const large: Pool = { byAge: new Set(), room: 56e6 };
const small: Pool = { byAge: new Set(), room: 4e6 };
const shed: Pool = { byAge: new Set(), room: 4e6 };

let newest: Entry | undefined;
let nextNewest: Entry | undefined;
let finalizer: FinalizationRegistry<Entry> | undefined;

export const isShed = (entry: Entry): boolean => entry.pool === shed;

function leave(entry: Entry): void {
  if (entry.pool.byAge.delete(entry)) entry.pool.room += entry.bytes;
}

export function drop(entry: Entry): void {
  leave(entry);
  entry.native?.delete();
  entry.native = undefined;
}

function enter(entry: Entry, pool: Pool, bytes: number): void {
  for (const old of pool.byAge) {
    if (pool.room >= bytes) break;
    if (isPinned(old)) continue;
    if (pool === shed || pool === fresh || !old.native?.dropScores) {
      drop(old);
      continue;
    }
    // It leaves first, because C++ may ask for memory back in the middle of this.
    leave(old);
    enter(old, shed, OBJECT_BYTES + old.native.dropScores());
  }
  entry.pool = pool;
  entry.bytes = bytes;
  pool.room -= bytes;
  pool.byAge.add(entry);
}

/** Drops the oldest unused object, large ones first, and returns whether there was one. */
function dropOne(): boolean {
  for (const pool of [fresh, large, small, shed]) {
    for (const entry of pool.byAge) {
      if (isPinned(entry)) continue;
      drop(entry);
      return true;
    }
  }
  return false;
}

/** Leaves only the large objects that have been wanted more than once. */
export function dropSmall(): void {
  for (const entry of [...fresh.byAge, ...small.byAge, ...shed.byAge]) {
    if (!isPinned(entry)) drop(entry);
  }
}

/** Keeps the entry until the frame ends, at least. */
export function touch(entry: Entry): void {
  pin(entry);
  // A method that uses two objects in turn would otherwise reorder them for every row.
  if (entry === newest || entry === nextNewest) return;
  nextNewest = newest;
  newest = entry;
  entry.pool.byAge.delete(entry);
  entry.pool.byAge.add(entry);
}

/** Takes over a C++ object of about this many bytes, which is of no use once `owner` has gone. */
export function keep<Native extends Saveable>(
  native: Native,
  bytes: number,
  owner: object,
  wantedAgain: boolean,
): Entry<Native> {
  hooks.onShortOfMemory = dropOne;
  const pool = !wantedAgain ? fresh : bytes < LARGE_BYTES ? small : large;
  const entry = { native, pool, bytes };
  enter(entry, pool, bytes);
  pin(entry);
  nextNewest = newest;
  newest = entry;
  // The others can wait to be pushed out. A registered owner would keep its arrays until a full
  // garbage collection.
  if (pool === large) {
    finalizer ??= new FinalizationRegistry(drop);
    finalizer.register(owner, entry);
  }
  return entry;
}
