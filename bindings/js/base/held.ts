import type { Saveable } from "../generated/types.js";
import { drop, type Entry, isShed, keep, OBJECT_BYTES, touch } from "./cache.js";
import type { Fields } from "./inputs/fields.js";
import { isPinned } from "./pins.js";
import { VERSION } from "./saving.js";
import { deletingOnError, readState, type Words, writeState } from "./state.js";

/** A C++ class that was registered as `restorable`. */
export interface NativeKind<Native> {
  blank(): Native;
}

/**
 * A C++ object that never changes, with nothing to free: its state is JavaScript data, from which it
 * is made again if the cache has let it go.
 */
export class Held<Native extends Saveable> {
  /** As a save has it. */
  readonly state: Fields;
  readonly #kind: NativeKind<Native>;
  readonly #bytes: number;
  #entry: Entry<Native>;

  /** Takes over the object. */
  constructor(kind: NativeKind<Native>, native: Native, words?: Words) {
    const [state, bytes] = deletingOnError(native, () => writeState(native, words));
    this.state = state;
    this.#kind = kind;
    // It may come to hold a sorted copy of its arrays.
    this.#bytes = OBJECT_BYTES + 2 * bytes;
    this.#entry = keep(native, this.#bytes, this, false);
  }

  static restore<Native extends Saveable>(
    kind: NativeKind<Native>,
    state: Fields,
    version: number,
  ): Held<Native> {
    const native = kind.blank();
    return new Held(kind, native, readState(native, state, version));
  }

  /** The state that a copy of the object has after this change. */
  stateAfter(change: (copy: Native) => void): Fields {
    const copy = this.#kind.blank();
    const words = readState(copy, this.state, VERSION);
    try {
      change(copy);
      return writeState(copy, words)[0];
    } finally {
      copy.delete();
    }
  }

  /** It lasts until the frame ends, so ask for it in each chunk. */
  get native(): Native {
    return this.nativeOrShed();
  }

  /** The same, but one that has dropped its scores will do if it passes the test. */
  nativeOrShed(suffices?: (shed: Native) => boolean): Native {
    const entry = this.#entry;
    if (entry.native && (!isShed(entry) || suffices?.(entry.native))) {
      touch(entry);
      return entry.native;
    }
    if (!isPinned(entry)) drop(entry);
    const native = this.#kind.blank();
    readState(native, this.state, VERSION);
    this.#entry = keep(native, this.#bytes, this, true);
    return native;
  }
}
