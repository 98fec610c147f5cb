import { place, refuse, type Warning } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { Held } from "../base/held.js";
import { checkColumns, readMatrix, readVector, type Sized } from "../base/inputs/arrays.js";
import {
  type Fields,
  readFields,
  readOptions,
  readRange,
  readShare,
} from "../base/inputs/fields.js";
import { asIndex, readLabel, readLabelList } from "../base/inputs/labels.js";
import type { Labels, Matrix, Range, Vector } from "../base/inputs/types.js";
import { Restorable, type Saved, save } from "../base/saving.js";
import { readClusters } from "../calibration/conditions.js";
import { readAlpha } from "../calibration/level.js";
import type { Clustered, PredictOptions } from "../calibration/types.js";
import core from "../generated/regression/cross_conformal.js";
import type { CrossConformal as Native } from "../generated/types.js";
import { Intervals, newBounds } from "../sets/intervals.js";
import { tooFewRows } from "./too-few-rows.js";

export interface CrossData extends Clustered {
  /** Each row's prediction by the model that was trained without its fold. */
  predictions: Vector;
  y: Vector;
  /** Each row's fold, from 0. Without it every row, or cluster, is its own fold: jackknife+. */
  folds?: Labels;
}

export interface CrossOptions {
  /** Coverage is usually near 1 - alpha, and the promise is about 1 - 2 alpha. Default 0.1. */
  alpha?: number;
  /** The values that y can take. Intervals are cut to it. */
  range?: Range;
}

function readFolds(value: unknown, like: Sized): Int32Array | undefined {
  if (value === undefined) return undefined;
  const folds = new Int32Array(like.length);
  const list = readLabelList(value, "folds", like);
  for (let row = 0; row < folds.length; row++) {
    const fold = asIndex(readLabel(list[row], "folds", row));
    if (!(fold >= 0 && fold < folds.length)) {
      refuse(
        place("folds", row),
        "must be a whole number from 0, below the number of rows",
        list[row],
      );
    }
    folds[row] = fold;
  }
  return folds;
}

/** CV+ and jackknife+: every row both trains and calibrates. It is plain data, with nothing to free. */
export class CrossConformal extends Restorable {
  /** @internal */
  static readonly kind = "CrossConformal";
  readonly alpha: number;
  /** The number of folds. */
  readonly folds: number;
  readonly #held: Held<Native>;
  readonly #residuals: Float64Array;
  readonly #points: number;

  private constructor(held: Held<Native>) {
    super();
    this.#held = held;
    this.#residuals = held.state.residuals as Float64Array;
    this.alpha = held.state.alpha as number;
    [this.folds, this.#points] = call(() => [held.native.folds(), held.native.points()]);
  }

  static calibrate(data: CrossData, options?: CrossOptions): CrossConformal {
    const fields = readFields(data, "data", ["predictions", "y", "folds", "clusters"]);
    const settings = readOptions(options, ["alpha", "range"]);
    const range = readRange(settings.range);
    const predictions = readVector(fields.predictions, "predictions");
    const y = readVector(fields.y, "y", predictions);
    const kind = core().CrossConformal;
    const native = call((frame) => {
      const residuals = frame.scratch(Float64Array, y.length);
      forEachChunk(y.length, 24, (chunk) =>
        kind.score(chunk.input(predictions), chunk.input(y), range, chunk.part(residuals)),
      );
      const clusters = frame.all(readClusters(fields.clusters, predictions));
      const folds = frame.all(readFolds(fields.folds, predictions));
      const alpha = readShare(settings.alpha, "alpha", 0.1);
      return kind.ofResiduals(residuals, folds, clusters, alpha, range);
    });
    return new CrossConformal(new Held(kind, native));
  }

  /** @internal */
  static fromState(state: Fields, version: number): CrossConformal {
    return new CrossConformal(Held.restore(core().CrossConformal, state, version));
  }

  /** The number of calibration rows. */
  get size(): number {
    return this.#residuals.length;
  }

  /** A copy of each calibration row's absolute error. */
  get scores(): Float64Array {
    return this.#residuals.slice();
  }

  get warnings(): Warning[] {
    return this.#warningsAt(this.alpha);
  }

  #warningsAt(alpha: number): Warning[] {
    return tooFewRows(alpha, this.#points, this.#held.state.clusters !== undefined);
  }

  /** Column `k` of `predictions` comes from the model that was trained without fold `k`. */
  predict(data: { predictions: Matrix }, options?: PredictOptions): Intervals {
    const predictions = readMatrix(
      readFields(data, "data", ["predictions"]).predictions,
      "predictions",
    );
    checkColumns(predictions, this.folds, "one for each fold");
    const alpha = readAlpha(options, this.alpha);
    const bounds = newBounds(predictions.length);
    forEachChunk(predictions.length, predictions.bytesPerRow, (chunk) => {
      this.#held.native.predict(
        chunk.input(predictions),
        alpha,
        chunk.out(bounds.lower),
        chunk.out(bounds.upper),
        chunk.out(bounds.empty),
      );
    });
    return new Intervals(bounds, { alpha, warnings: () => this.#warningsAt(alpha) });
  }

  toJSON(): Saved {
    return save(CrossConformal.kind, this.#held.state);
  }
}
