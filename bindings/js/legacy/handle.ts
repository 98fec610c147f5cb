import { CoversetError } from "../base/error.js";
import { core } from "../base/module.js";

let finalizer: FinalizationRegistry<number> | undefined;

/** An object with large or changing state in WebAssembly memory. */
export abstract class Handle {
  #address: number;

  /** @internal Takes over the object that an exposed C++ function returned. */
  protected constructor(address: number) {
    this.#address = address;
    finalizer ??= new FinalizationRegistry((orphan) => core().destroy(orphan));
    finalizer.register(this, address, this);
  }

  /** @internal Read it for each call, after any user code has run: that may have disposed of it. */
  protected get address(): number {
    if (this.#address === 0) throw new CoversetError("disposed", "This object has been disposed.");
    return this.#address;
  }

  /**
   * Frees the memory now; calling it again does nothing. Garbage collection also frees it, but
   * never in the middle of a synchronous loop.
   */
  dispose(): void {
    if (this.#address === 0) return;
    finalizer?.unregister(this);
    core().destroy(this.#address);
    this.#address = 0;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** @internal Runs work with an object that an exposed function returned, then frees it. */
export function withObject<Result>(address: number, work: (address: number) => Result): Result {
  try {
    return work(address);
  } finally {
    core().destroy(address);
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
