import { place, refuse, type Warning } from "../base/error.js";
import { call, forEachChunk, NONE } from "../base/frame.js";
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
import { type Saved, save, savedArray } from "../base/saving.js";
import { type Clusters, countClusters, readClusters } from "../calibration/clusters.js";
import type { Clustered, PredictOptions } from "../calibration/types.js";
import { bandCore } from "../legacy/band.js";
import { calibrationCore } from "../legacy/core.js";
import { loadRanked, type RankedArrays, rankScores } from "../legacy/ranked.js";
import { Intervals, newBounds } from "../sets/intervals.js";
import { tablesCore } from "../tables/core.js";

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

/** @internal */
export function tooFewRows(alpha: number, rows: number, points = "points"): Warning[] {
  const needed = calibrationCore().pointsNeeded(alpha, 0);
  const message = `alpha ${alpha} needs at least ${needed} calibration ${points}, but there are ${rows}. Sets are the whole space. Add ${points} or raise alpha.`;
  return rows < needed ? [{ code: "too-few-points", message }] : [];
}

/** @internal The alpha of one `predict` call. */
export function readAlpha(options: unknown, calibrated: number): number {
  return readShare(readOptions(options, ["alpha"]).alpha, "alpha", calibrated);
}

function readFolds(value: unknown, like: Sized, clusters: Clusters): Int32Array {
  const folds = new Int32Array(like.length);
  if (value === undefined) return clusters ?? folds.map((_, row) => row);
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
  call((frame) => calibrationCore().checkWholeClusters(frame.all(folds), frame.all(clusters)));
  return folds;
}

/** CV+ and jackknife+: every row both trains and calibrates. It is plain data, with nothing to free. */
export class CrossConformal {
  /** @internal */
  static readonly kind = "CrossConformal";
  readonly alpha: number;
  /** The number of folds. */
  readonly folds: number;
  readonly #range: Range;
  readonly #residuals: Float64Array;
  readonly #foldOfRow: Int32Array;
  readonly #clusters: Clusters;
  readonly #points: number;
  readonly #ranked: RankedArrays;

  private constructor(residuals: Float64Array, data: Fields, options: Fields) {
    const rows = { field: "predictions", length: residuals.length };
    const clusters = readClusters(data.clusters, rows);
    const folds = readFolds(data.folds, rows, clusters);
    this.alpha = readShare(options.alpha, "alpha", 0.1);
    this.#range = readRange(options.range);
    this.#residuals = residuals;
    this.#foldOfRow = folds;
    this.folds = folds.reduce((most, fold) => Math.max(most, fold), 0) + 1;
    this.#clusters = clusters;
    this.#points = countClusters(rows.length, clusters);
    this.#ranked = rankScores(residuals, { cells: folds, cellCount: this.folds, clusters });
  }

  static calibrate(data: CrossData, options?: CrossOptions): CrossConformal {
    const fields = readFields(data, "data", ["predictions", "y", "folds", "clusters"]);
    const settings = readOptions(options, ["alpha", "range"]);
    const range = readRange(settings.range);
    const predictions = readVector(fields.predictions, "predictions");
    const y = readVector(fields.y, "y", predictions);
    const residuals = new Float64Array(y.length);
    forEachChunk(y.length, 24, (chunk) => {
      const centers = chunk.input(predictions);
      bandCore().bandScores(
        centers,
        centers,
        NONE,
        chunk.input(y),
        0,
        ...range,
        chunk.out(residuals),
      );
    });
    return new CrossConformal(residuals, fields, settings);
  }

  /** @internal */
  static fromState(state: Fields): CrossConformal {
    const residuals = savedArray(state.residuals, "residuals", Float64Array);
    call((frame) => calibrationCore().checkScores(frame.all(residuals)));
    return new CrossConformal(residuals, state, state);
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

  /** @internal */
  lacksRows(alpha: number): boolean {
    return this.#warningsAt(alpha).length > 0;
  }

  #warningsAt(alpha: number): Warning[] {
    return tooFewRows(alpha, this.#points, this.#clusters && "clusters");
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
      tablesCore().crossIntervals(
        ...loadRanked(chunk, this.#ranked),
        chunk.input(predictions),
        alpha,
        ...this.#range,
        chunk.out(bounds.lower),
        chunk.out(bounds.upper),
        chunk.out(bounds.empty),
      );
    });
    return new Intervals(bounds, { alpha, warnings: () => this.#warningsAt(alpha) });
  }

  toJSON(): Saved {
    const state = {
      alpha: this.alpha,
      range: this.#range,
      residuals: this.#residuals,
      folds: this.#foldOfRow,
      clusters: this.#clusters,
    };
    return save(CrossConformal.kind, state);
  }
}
