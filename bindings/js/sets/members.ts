import type { Block, Frame } from "../base/frame.js";
import core from "../generated/sets/members.js";

type Keys = Float32Array | Float64Array;

/** Collects what simd::MemberWriter writes: a bit for every candidate, and each member's key. */
export class Members {
  readonly bits: Uint8Array;
  #keys: Keys[] = [];

  constructor(candidates: number) {
    this.bits = new Uint8Array(Math.ceil(candidates / 8));
  }

  /**
   * Lets a kernel write the candidates from `first`, a multiple of 8, to `first + count`. It
   * returns the number of members.
   */
  write<Kind extends Float32ArrayConstructor | Float64ArrayConstructor>(
    frame: Frame,
    first: number,
    count: number,
    kind: Kind,
    kernel: (bits: Block<Uint8Array>, keys: Block<InstanceType<Kind>>) => number,
  ): void {
    const bits = frame.copyBack(
      frame.scratch(Uint8Array, Math.ceil(count / 8)),
      this.bits,
      first / 8,
    );
    const keys = frame.scratch(kind, count + core().spareKeys);
    this.#keys.push(frame.read<Keys>(keys, kernel(bits, keys)));
  }

  add(candidate: number): void {
    this.bits[candidate >> 3] |= 1 << (candidate & 7);
  }

  has(candidate: number): number {
    return (this.bits[candidate >> 3] >> (candidate & 7)) & 1;
  }

  set keys(all: Keys) {
    this.#keys = [all];
  }

  /** The keys of all members, in candidate order. */
  get keys(): Keys {
    if (this.#keys.length !== 1) {
      const Kind = this.#keys[0] instanceof Float32Array ? Float32Array : Float64Array;
      const joined = new Kind(this.#keys.reduce((total, part) => total + part.length, 0));
      let offset = 0;
      for (const part of this.#keys) {
        joined.set(part, offset);
        offset += part.length;
      }
      this.#keys = [joined];
    }
    return this.#keys[0];
  }
}
