// How the errors of several targets vary together. It must be fixed before the scores are.

import { refuse } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { checkColumns, type Numbers, readMatrix } from "../base/inputs/arrays.js";
import { type Fields, readSeed } from "../base/inputs/fields.js";
import type { Matrix } from "../base/inputs/types.js";
import { shuffledRows } from "../base/shuffle.js";
import { holdOutClusters } from "../calibration/clusters.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import type { LevelOptions } from "../calibration/types.js";
import { jointCore } from "../distributions/core.js";
import { Calibration } from "../legacy/calibration.js";
import { Strata } from "../legacy/strata.js";

export interface JointOptions extends LevelOptions {
  /**
   * The covariance of the errors, from training data. Without it, the calibration rows give each
   * target's scale, and some may be set aside to learn the sets' shape.
   */
  covariance?: Matrix;
  /** Chooses the rows that are set aside. */
  seed?: number;
}

/** @internal */
export const JOINT_OPTIONS = [...LEVEL_OPTIONS, "covariance", "seed"];
/** @internal */
export const MOST_TARGETS = 1000;

/** @internal A matrix with a column for each target. */
export function readTargets(
  value: unknown,
  field: string,
  targets?: number,
  like?: Numbers,
): Numbers {
  const matrix = readMatrix(value, field, like);
  if (targets !== undefined) checkColumns(matrix, targets, "one for each target");
  else if (matrix.columns < 1 || matrix.columns > MOST_TARGETS) {
    refuse(
      field,
      `must have from 1 to ${MOST_TARGETS} columns, one for each target`,
      matrix.columns,
    );
  }
  return matrix;
}

/** @internal The Cholesky factor of one covariance, which is checked on the way. */
export function factorOf(covariance: Float64Array, targets: number): Float64Array {
  const size = targets ** 2;
  const factor = new Float64Array(size);
  call((f) =>
    jointCore().factorCovariances(f.all(covariance, size), targets, true, f.out(factor, size)),
  );
  return factor;
}

/** @internal The `covariance` option, checked. */
export function readCovariance(options: Fields, targets: number): Float64Array {
  const given = readTargets(options.covariance, "covariance", targets);
  if (given.length !== targets)
    refuse("covariance", `must have ${targets} rows`, given.length, "shape-mismatch");
  const covariance = given.toFloat64();
  factorOf(covariance, targets);
  return covariance;
}

/** @internal The calibration on all rows. */
export function calibrateAll(scores: Float64Array, data: Fields, options: Fields): Calibration {
  readSeed(options.seed);
  const strata = Strata.read(data, { field: "y", length: scores.length });
  return new Calibration([scores], strata, readLevel(options));
}

/**
 * @internal Learns the covariance, or if not `correlated` the scales, and calibrates on the rows
 * that this leaves. `scoreAll` scores every row against that shape.
 */
export function calibrateWithShape(
  correlated: boolean,
  [predictions, y]: [Numbers, Numbers],
  scoreAll: (shape: Float64Array) => Float64Array,
  data: Fields,
  options: Fields,
): [Float64Array, Calibration] {
  const { length, columns: targets } = predictions;
  const level = readLevel(options);
  const strata = Strata.read(data, y);
  const native = jointCore();
  // Checked in the caller's order, so that an error names the caller's row.
  forEachChunk(length, 2 * y.bytesPerRow, (chunk) =>
    native.checkPredictionsAndY(chunk.input(predictions), chunk.input(y)),
  );
  const split = new Float64Array(2);
  call((frame) => native.splitJointRows(length, targets, correlated, frame.out(split)));
  let [aside, sampled] = split;
  const seed = readSeed(options.seed);
  let rows = aside > 0 ? shuffledRows(length, seed) : new Int32Array(length).map((_, i) => i);
  let kept = rows.subarray(aside);
  if (strata.clusters) {
    // A row's scale must owe nothing to its own cluster, so whole ones are set aside.
    ({ kept, heldOut: rows } = holdOutClusters(
      length,
      strata.clusters,
      (count) => count >> 2,
      seed,
    ));
    sampled = aside = Math.min(rows.length, sampled);
  }
  const [centres, outcomes] = [predictions, y].map((matrix) => {
    const sample = new Float64Array(sampled * targets);
    for (let i = 0; i < sampled; i++) matrix.copyRows(rows[i], rows[i] + 1, sample, i * targets);
    return sample;
  });
  const shape = new Float64Array(correlated ? targets ** 2 : targets);
  const scores = new Float64Array(kept.length);
  call((f) => {
    const sample = [f.all(centres, targets), f.all(outcomes, targets), aside, level.alpha] as const;
    const sampleScores = f.out(scores.subarray(0, sampled - aside));
    native.fitJointShape(correlated, ...sample, f.out(shape), sampleScores);
  });
  if (sampled < length) {
    const all = scoreAll(shape);
    for (let i = 0; i < kept.length; i++) scores[i] = all[kept[i]];
  }
  return [shape, new Calibration([scores], strata.subset(kept), level)];
}
