// The built-in anomaly scores: how far a row of features is from the training rows.

import { refuse } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { checkColumns, Numbers } from "../base/inputs/arrays.js";
import {
  type Fields,
  readChoice,
  readSeed,
  readWhole,
  refuseOption,
} from "../base/inputs/fields.js";
import { checkLimit, limits } from "../base/inputs/limits.js";
import { savedArray } from "../base/saving.js";
import { shuffledRows } from "../base/shuffle.js";
import { type Holdout, holdOutClusters } from "../calibration/clusters.js";
import { jointCore } from "../distributions/core.js";
import { factorOf } from "../joint/joint-shape.js";
import { calibrationCore } from "../legacy/core.js";
import { Handle } from "../legacy/handle.js";
import type { Strata } from "../legacy/strata.js";
import { streamsCore } from "../streams/core.js";

export interface FeatureScore {
  of(features: Numbers): Float64Array;
  state(): object;
  dispose?(): void;
}

const SCORES = ["mahalanobis", "knn"] as const;
/** A covariance takes the square of this in memory, and the cube in time. */
const MOST_CORRELATED = 4096;
const AS_TRAINING = "as the training rows have";

class MahalanobisScore implements FeatureScore {
  readonly #mean: Float64Array;
  readonly #covariance: Float64Array;
  readonly #factor: Float64Array;

  constructor(mean: Float64Array, covariance: Float64Array) {
    call((frame) => streamsCore().checkAnomalyFeatures(frame.all(mean), false));
    this.#mean = mean;
    this.#covariance = covariance;
    this.#factor = factorOf(covariance, mean.length);
  }

  static fit(training: Numbers): MahalanobisScore {
    const { field, columns } = training;
    if (columns > MOST_CORRELATED) {
      const rule = `must have at most ${MOST_CORRELATED} columns for "mahalanobis"; "knn" takes more`;
      refuse(field, rule, columns, "too-large");
    }
    const [mean, covariance] = [new Float64Array(columns), new Float64Array(columns ** 2)];
    call((frame) => {
      const rows = frame.input(training);
      streamsCore().checkAnomalyFeatures(rows, field === "training");
      streamsCore().fitCovariance(rows, true, frame.out(mean), frame.out(covariance));
    });
    return new MahalanobisScore(mean, covariance);
  }

  static fromState(state: Fields): MahalanobisScore {
    const mean = savedArray(state.mean, "mean", Float64Array);
    const columns = readWhole(mean.length, "columns", 1, MOST_CORRELATED);
    return new MahalanobisScore(
      mean,
      savedArray(state.covariance, "covariance", Float64Array, columns ** 2),
    );
  }

  state(): object {
    return { score: "mahalanobis", mean: this.#mean, covariance: this.#covariance };
  }

  of(features: Numbers): Float64Array {
    const columns = this.#mean.length;
    checkColumns(features, columns, AS_TRAINING);
    const scores = new Float64Array(features.length);
    forEachChunk(features.length, features.bytesPerRow + 8, (chunk) => {
      const rows = chunk.input(features);
      streamsCore().checkAnomalyFeatures(rows, false);
      const factor = chunk.pinned(this.#factor, columns ** 2);
      jointCore().mahalanobisDistances(
        rows,
        chunk.all(this.#mean, columns),
        factor,
        chunk.out(scores),
      );
    });
    return scores;
  }
}

class NeighbourScore extends Handle implements FeatureScore {
  readonly #known: Float64Array;
  readonly #columns: number;
  readonly #neighbors: number;

  constructor(known: Float64Array, columns: number, wanted: unknown) {
    const rows = known.length / columns;
    const neighbors = readWhole(wanted, "neighbors", 1, Math.min(rows, 1000), Math.min(rows, 10));
    super(call((frame) => streamsCore().newNeighbours(frame.all(known, columns), neighbors)));
    this.#known = known;
    this.#columns = columns;
    this.#neighbors = neighbors;
  }

  static fromState(state: Fields): NeighbourScore {
    const known = savedArray(state.known, "known", Float64Array);
    const columns = readWhole(state.columns, "columns", 1, limits.columns);
    if (known.length % columns !== 0) refuse("known", "must hold whole rows", known.length);
    return new NeighbourScore(known, columns, state.neighbors);
  }

  state(): object {
    return { score: "knn", known: this.#known, columns: this.#columns, neighbors: this.#neighbors };
  }

  of(features: Numbers): Float64Array {
    checkColumns(features, this.#columns, AS_TRAINING);
    const scores = new Float64Array(features.length);
    forEachChunk(features.length, features.bytesPerRow + 8, (chunk) => {
      const rows = chunk.input(features);
      streamsCore().neighbourScores(this.address, rows, chunk.out(scores));
    });
    return scores;
  }
}

/** Our own copy of the rows, checked while their row numbers are still the caller's. */
function copyFinite(matrix: Numbers): Float64Array {
  const values = new Float64Array(matrix.length * matrix.columns);
  forEachChunk(matrix.length, matrix.bytesPerRow, (chunk) => {
    const rows = chunk.copyBack(chunk.input(matrix), values, chunk.start * matrix.columns);
    streamsCore().checkAnomalyFeatures(rows, matrix.field === "training");
  });
  return values;
}

export function fitFeatureScore(training: Numbers, options: Fields): FeatureScore {
  if (training.length < 2) refuse(training.field, "must have at least 2 rows", training.length);
  checkLimit("the training rows", "heldValues", training.length * training.columns);
  if (readChoice(options.score, "score", SCORES) === "knn") {
    return new NeighbourScore(copyFinite(training), training.columns, options.neighbors);
  }
  if (options.neighbors !== undefined)
    refuseOption("neighbors", 'needs score: "knn"', options.neighbors);
  return MahalanobisScore.fit(training);
}

export function restoreFeatureScore(state: Fields): FeatureScore {
  return (
    readChoice(state.score, "score", SCORES) === "knn" ? NeighbourScore : MahalanobisScore
  ).fromState(state);
}

/** About half of the rows to fit on, and the others, with its strata, to calibrate on. */
export function splitForTraining(
  features: Numbers,
  strata: Strata,
  seed: unknown,
): [Numbers, Numbers, Strata] {
  const { length, columns } = features;
  if (length < 4)
    refuse("features", "must have at least 4 rows, as half of them fit the score", length);
  const values = copyFinite(features);
  call((frame) => calibrationCore().checkWeights(frame.all(strata.weights)));
  const { kept, heldOut } = strata.clusters
    ? holdOutClusters(length, strata.clusters, (count) => (count + 1) >> 1, readSeed(seed))
    : halveByCopies(values, columns, readSeed(seed));
  const pick = (rows: Int32Array) => {
    const picked = new Float64Array(rows.length * columns);
    for (let i = 0; i < rows.length; i++) {
      for (let j = 0; j < columns; j++) picked[i * columns + j] = values[rows[i] * columns + j];
    }
    return new Numbers("features", picked, rows.length, columns, false, Float64Array);
  };
  if (kept.length < 2)
    refuse("clusters", "must leave at least 2 rows to fit the score", kept.length);
  return [pick(kept), pick(heldOut), strata.subset(heldOut)];
}

function halveByCopies(values: Float64Array, columns: number, seed: number): Holdout {
  const length = values.length / columns;
  const order = shuffledRows(length, seed);
  const keys = new Float64Array(length);
  forEachChunk(length, 8 * columns + 8, (chunk) =>
    streamsCore().rowKeys(chunk.rows(values, columns), chunk.out(keys)),
  );
  const training = call((f) =>
    streamsCore().splitForTraining(f.all(keys), f.copyBack(f.all(order), order)),
  );
  return { kept: order.subarray(0, training), heldOut: order.subarray(training) };
}
