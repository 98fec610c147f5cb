import { forEachChunk } from "../base/frame.js";
import { readVector } from "../base/inputs/arrays.js";
import { readFields, readOptions, readShare } from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import core from "../generated/sets/intervals.js";
import { type IntervalRow, intervalRow, listRows } from "./rows.js";
import { type Origin, Sets } from "./sets.js";

/** Ends included. An empty interval has `lower === upper`, at its midpoint. */
export interface Interval {
  lower: number;
  upper: number;
  empty: boolean;
}

/** @internal The arrays of an Intervals, for a kernel to fill. */
export interface Bounds {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly empty: Uint8Array;
}

/** @internal */
export function newBounds(length: number): Bounds {
  return {
    lower: new Float64Array(length),
    upper: new Float64Array(length),
    empty: new Uint8Array(length),
  };
}

export class Intervals extends Sets<Interval, Vector> {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  #empty: Uint8Array | undefined;
  #sizes: Float64Array | undefined;

  /** @internal Without `empty`, none is. */
  constructor(bounds: Omit<Bounds, "empty"> & { empty?: Uint8Array }, origin: Origin) {
    super(bounds.lower.length, origin);
    this.lower = bounds.lower;
    this.upper = bounds.upper;
    this.#empty = bounds.empty;
  }

  /** Intervals from elsewhere, such as a model's own, so that `evaluate` can judge them. */
  static from(data: { lower: Vector; upper: Vector }, options?: { alpha?: number }): Intervals {
    const fields = readFields(data, "data", ["lower", "upper"]);
    const alpha = readShare(readOptions(options, ["alpha"]).alpha, "alpha", 0.1);
    const given = readVector(fields.lower, "lower");
    const upper = readVector(fields.upper, "upper", given).toFloat64();
    const lower = given.toFloat64();
    forEachChunk(lower.length, 16, (chunk) =>
      core().checkIntervals(chunk.rows(lower), chunk.rows(upper)),
    );
    return new Intervals({ lower, upper }, { alpha, warnings: () => [] });
  }

  get empty(): Uint8Array {
    this.#empty ??= new Uint8Array(this.length);
    return this.#empty;
  }

  get sizes(): Float64Array {
    if (this.#sizes) return this.#sizes;
    const sizes = new Float64Array(this.length);
    forEachChunk(this.length, 24, (chunk) => {
      core().intervalSizes(chunk.rows(this.lower), chunk.rows(this.upper), chunk.out(sizes));
    });
    this.#sizes = sizes;
    return sizes;
  }

  contains(y: Vector): Uint8Array {
    const outcomes = readVector(y, "y", this.rows);
    const contained = new Uint8Array(this.length);
    forEachChunk(this.length, 26, (chunk) => {
      core().intervalsContain(
        chunk.rows(this.lower),
        chunk.rows(this.upper),
        chunk.rows(this.#empty),
        chunk.input(outcomes),
        chunk.out(contained),
      );
    });
    return contained;
  }

  /** A flat object for each interval, for a chart or a table. */
  toRows(): IntervalRow[] {
    return listRows(this, ({ lower, upper, empty }, row) => [
      empty ? intervalRow(row) : intervalRow(row, lower, upper),
    ]);
  }

  /** @internal */
  protected item(row: number): Interval {
    return { lower: this.lower[row], upper: this.upper[row], empty: this.#empty?.[row] === 1 };
  }
}
