// What CV+ around points and around bands share.
import type { Warning } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { Held } from "../base/held.js";
import { checkColumns, readVector } from "../base/inputs/arrays.js";
import { type Fields, readOptions, readRange, readShare } from "../base/inputs/fields.js";
import type { Range } from "../base/inputs/types.js";
import { Restorable, type Saved, save } from "../base/saving.js";
import { readClusters } from "../calibration/conditions.js";
import { readFolds, refuseCompact } from "../calibration/folds.js";
import { readAlpha } from "../calibration/level.js";
import core from "../generated/regression/cross_conformal.js";
import type { CrossConformal as Native } from "../generated/types.js";
import { type Band, loadBand } from "../sets/band.js";
import { Intervals, newBounds } from "../sets/intervals.js";
import { tooFewRows } from "./too-few-rows.js";

export interface CrossOptions {
  /** Coverage is usually near 1 - alpha, and the promise is about 1 - 2 alpha. Default 0.1. */
  alpha?: number;
  /** The values that y can take. Intervals are cut to it. */
  range?: Range;
}

/** @internal */
export function calibrateFolds(band: Band, fields: Fields, options: unknown): Held<Native> {
  const settings = readOptions(options, ["alpha", "range"]);
  const range = readRange(settings.range);
  const y = readVector(fields.y, "y", band.lower);
  const kind = core().CrossConformal;
  const native = call((frame) => {
    const residuals = frame.scratch(Float64Array, y.length);
    forEachChunk(y.length, 24, (chunk) => {
      const [lower, upper] = loadBand(chunk, band);
      kind.score(lower, upper, chunk.input(y), range, chunk.part(residuals));
    });
    const clusters = frame.all(readClusters(fields.clusters, band.lower));
    const folds = frame.all(readFolds(fields.folds, band.lower));
    const alpha = readShare(settings.alpha, "alpha", 0.1);
    return kind.ofResiduals(residuals, folds, clusters, alpha, range);
  });
  return new Held(kind, native);
}

/** @internal */
export function restoreFolds(state: Fields, version: number): Held<Native> {
  return Held.restore(core().CrossConformal, state, version);
}

/** Intervals for which every row both trains and calibrates. It is plain data, with nothing to free. */
export abstract class CrossMethod extends Restorable {
  readonly alpha: number;
  /** The number of folds. */
  readonly folds: number;
  readonly #held: Held<Native>;
  readonly #residuals: Float64Array;
  readonly #points: number;

  /** @internal */
  protected constructor(held: Held<Native>) {
    super();
    this.#held = held;
    this.#residuals = held.state.residuals as Float64Array;
    this.alpha = held.state.alpha as number;
    [this.folds, this.#points] = call(() => [held.native.folds(), held.native.points()]);
  }

  /** The number of calibration rows. */
  get size(): number {
    return this.#residuals.length;
  }

  /** A copy of each calibration row's score. */
  get scores(): Float64Array {
    return this.#residuals.slice();
  }

  get warnings(): Warning[] {
    return this.#warningsAt(this.alpha);
  }

  #warningsAt(alpha: number): Warning[] {
    return tooFewRows(alpha, this.#points, this.#held.state.clusters !== undefined);
  }

  /** Throws: a cross-conformal method has no threshold, and needs all its scores to predict. */
  compact(): never {
    return refuseCompact();
  }

  toJSON(): Saved {
    const { kind } = this.constructor as unknown as { kind: string };
    return save(kind, this.#held.state);
  }

  /** @internal The band has a column for each fold. */
  protected predictBands(band: Band, options: unknown): Intervals {
    for (const matrix of [band.lower, band.upper])
      checkColumns(matrix, this.folds, "one for each fold");
    const alpha = readAlpha(options, this.alpha);
    const { length, bytesPerRow } = band.lower;
    const bounds = newBounds(length);
    forEachChunk(length, bytesPerRow, (chunk) => {
      const [lower, upper] = loadBand(chunk, band);
      this.#held.native.predict(
        lower,
        upper,
        alpha,
        chunk.out(bounds.lower),
        chunk.out(bounds.upper),
        chunk.out(bounds.empty),
      );
    });
    return new Intervals(bounds, { alpha, warnings: () => this.#warningsAt(alpha) });
  }
}
