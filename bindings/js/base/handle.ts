import type { ClassHandle } from "../generated/types.js";
import { CoversetError } from "./error.js";
import { Restorable } from "./saving.js";

let finalizer: FinalizationRegistry<ClassHandle> | undefined;

/** An object with large or changing state in WebAssembly memory. */
export abstract class Handle<Native extends ClassHandle> extends Restorable {
  #native: Native | undefined;

  /** @internal Takes over the C++ object. */
  protected constructor(native: Native) {
    super();
    this.#native = native;
    finalizer ??= new FinalizationRegistry((orphan) => orphan.delete());
    finalizer.register(this, native, this);
  }

  /** @internal Read it for each call, after any user code has run: that may have disposed of it. */
  get native(): Native {
    if (!this.#native) throw new CoversetError("disposed", "This object has been disposed.");
    return this.#native;
  }

  /**
   * Frees the memory now; calling it again does nothing. Garbage collection also frees it, but
   * never in the middle of a synchronous loop.
   */
  dispose(): void {
    finalizer?.unregister(this);
    this.#native?.delete();
    this.#native = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** @internal Runs work with a C++ object, then deletes it. */
export function withObject<Native extends ClassHandle, Result>(
  native: Native,
  work: (native: Native) => Result,
): Result {
  try {
    return work(native);
  } finally {
    native.delete();
  }
}

/** @internal Runs work that makes objects, and frees those that it has listed if it throws. */
export function owning<Result>(
  work: (own: <Made extends { dispose?(): void }>(made: Made) => Made) => Result,
): Result {
  const owned: { dispose?(): void }[] = [];
  try {
    return work((made) => {
      owned.push(made);
      return made;
    });
  } catch (error) {
    for (const made of owned) made.dispose?.();
    throw error;
  }
}
