// How the errors of several targets vary together. It must be fixed before the scores are.

import { refuse } from "../base/error.js";
import { type Block, call, type Frame, forEachChunk } from "../base/frame.js";
import { withObject } from "../base/handle.js";
import { Held, type NativeKind } from "../base/held.js";
import { checkColumns, type Numbers, readMatrix } from "../base/inputs/arrays.js";
import { type Fields, readSeed } from "../base/inputs/fields.js";
import type { Matrix } from "../base/inputs/types.js";
import { deletingOnError } from "../base/state.js";
import { Calibration } from "../calibration/calibration.js";
import { RowConditions } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import type { LevelOptions } from "../calibration/types.js";
import core from "../generated/joint/shape_learning.js";
import type { Calibrated as NativeCalibrated } from "../generated/types.js";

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

/** @internal A matrix with a column for each target. */
export function readTargets(
  value: unknown,
  field: string,
  targets?: number,
  like?: Numbers,
): Numbers {
  const matrix = readMatrix(value, field, like);
  const most = core().mostTargets;
  if (targets !== undefined) checkColumns(matrix, targets, "one for each target");
  else if (matrix.columns < 1 || matrix.columns > most) {
    refuse(field, `must have from 1 to ${most} columns, one for each target`, matrix.columns);
  }
  return matrix;
}

/** @internal The `covariance` option, whose values C++ checks. */
export function readCovariance(options: Fields, targets: number): Float64Array {
  const given = readTargets(options.covariance, "covariance", targets);
  if (given.length !== targets)
    refuse("covariance", `must have ${targets} rows`, given.length, "shape-mismatch");
  return given.toFloat64();
}

/** @internal Rows whose outcomes are known, and how a method scores a chunk of them. */
export interface Outcomes<Native> {
  readonly y: Numbers;
  readonly bytesPerRow: number;
  score(native: Native, chunk: Frame, out: Block<Float64Array>): void;
}

/** @internal The scores, as they are compared, of new rows. */
export function scoreAll<Native extends NativeCalibrated>(
  calibration: Calibration<Native>,
  { y, bytesPerRow, score }: Outcomes<Native>,
): Float64Array {
  const scores = new Float64Array(y.length);
  forEachChunk(y.length, bytesPerRow, (chunk) =>
    score(calibration.native, chunk, chunk.out(scores)),
  );
  return scores;
}

/** @internal Calibrates on all rows. `create` makes the C++ method, once the options are read. */
export function calibrateAll<Native extends NativeCalibrated>(
  kind: NativeKind<Native>,
  create: (frame: Frame) => Native,
  { y, bytesPerRow, score }: Outcomes<Native>,
  data: Fields,
  options: Fields,
): Calibration<Native> {
  readSeed(options.seed);
  const level = readLevel(options);
  const native = call(create);
  return Calibration.scored(kind, native, data, level, {
    rows: y,
    bytesPerRow,
    score: (chunk, [out]) => score(native, chunk, out),
  });
}

/** Reads only these rows of the user's matrix, which may be too large to copy whole. */
function readRows(matrix: Numbers, rows: Int32Array): Float64Array {
  const picked = new Float64Array(rows.length * matrix.columns);
  for (let i = 0; i < rows.length; i++)
    matrix.copyRows(rows[i], rows[i] + 1, picked, i * matrix.columns);
  return picked;
}

/** @internal Takes the steps of ShapeLearning in C++, whose memory need not hold every row at once. */
export function calibrateLearning<Native extends NativeCalibrated>(
  kind: NativeKind<Native>,
  create: (shape: Block<Float64Array>) => Native,
  shape: "scales" | "covariance",
  predictions: Numbers,
  { y, bytesPerRow, score }: Outcomes<Native>,
  data: Fields,
  options: Fields,
): Calibration<Native> {
  const { length, columns: targets } = predictions;
  const { alpha, delta = 0 } = readLevel(options);
  const conditions = new RowConditions(data, y);
  const { LearntShape, ShapeLearning, requireJointRows } = core();
  // Checked in the caller's order, so that an error names the caller's row.
  forEachChunk(length, 2 * y.bytesPerRow, (chunk) =>
    requireJointRows(chunk.input(predictions), chunk.input(y)),
  );
  const seed = readSeed(options.seed);
  const made = call((f) =>
    ShapeLearning.create(LearntShape[shape], length, targets, f.all(conditions.clusters), seed),
  );
  const calibrated = withObject(made, (learning) => {
    const rows = learning.sampledRows();
    const [centres, outcomes] = [readRows(predictions, rows), readRows(y, rows)];
    const learnt = call((f) =>
      learning.learn(f.all(centres, targets), f.all(outcomes, targets), alpha),
    );
    const native = call((frame) => create(frame.all(learnt)));
    const scored = learning.needsScores() ? length : 0;
    deletingOnError(native, () =>
      call((frame) => {
        const scores = frame.scratch(Float64Array, scored);
        forEachChunk(scored, bytesPerRow, (chunk) => score(native, chunk, chunk.part(scores)));
        const basis = frame.input(conditions.basis);
        learning.calibrate(native, scores, ...conditions.load(frame), basis, alpha, delta);
      }),
    );
    return native;
  });
  const { groups } = conditions;
  return new Calibration(new Held(kind, calibrated, { groups: groups?.labels }), groups);
}
