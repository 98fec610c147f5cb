// The regression side of a tracker: reads points and bands, and replays them.
import { CoversetError, refuse } from "../base/error.js";
import { type Block, type Frame, forEachChunk, NONE } from "../base/frame.js";
import { readOptionalVector, readVector } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import type { Bounds } from "../sets/intervals.js";
import { streamsCore } from "./core.js";

export function readFinite(value: unknown, field: string): number {
  return Number.isFinite(value)
    ? (value as number)
    : refuse(field, "must be a finite number", value);
}

export function readScale(value: unknown): number {
  if (value === undefined) return 1;
  return readFinite(value, "scale") > 0
    ? (value as number)
    : refuse("scale", "must be above 0", value);
}

/** Refuses a field that does not go with the one that was given. */
export function refuseBeside(data: Fields, given: string, others: readonly string[]): void {
  for (const other of others) {
    if (other === given || data[other] === undefined) continue;
    throw new CoversetError("invalid-input", `data: takes ${given} or ${other}, but not both`);
  }
}

/** Our own copy of past rows, so that what was checked is what is replayed. */
export class BandRows {
  readonly length: number;
  readonly #lower: Float64Array;
  readonly #upper: Float64Array | undefined;
  readonly #scales: Float64Array | undefined;
  readonly #y: Float64Array;

  constructor(data: Fields, points: boolean) {
    const first = points
      ? readVector(data.predictions, "predictions")
      : readVector(data.lower, "lower");
    this.length = first.length;
    this.#lower = first.toFloat64();
    this.#upper = points ? undefined : readVector(data.upper, "upper", first).toFloat64();
    this.#scales = readOptionalVector(data.scales, "scales", first)?.toFloat64();
    this.#y = readVector(data.y, "y", first).toFloat64();
  }

  #load(chunk: Frame): [Block, Block, Block, Block] {
    const lower = chunk.rows(this.#lower);
    return [
      lower,
      this.#upper ? chunk.rows(this.#upper) : lower,
      chunk.rows(this.#scales),
      chunk.rows(this.#y),
    ];
  }

  /** Checks every row before it learns from any. Without bounds to fill, it is a warm start. */
  replay(tracker: number, bounds: Bounds | undefined): void {
    const { trackerCheckBands, trackerReplayBands } = streamsCore();
    forEachChunk(this.length, 48, (chunk) => trackerCheckBands(tracker, ...this.#load(chunk)));
    forEachChunk(this.length, 48, (chunk) => {
      const out = (array?: Float64Array | Uint8Array) => (array ? chunk.out(array) : NONE);
      trackerReplayBands(
        tracker,
        ...this.#load(chunk),
        out(bounds?.lower),
        out(bounds?.upper),
        out(bounds?.empty),
      );
    });
  }
}
