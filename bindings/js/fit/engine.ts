// What a fitted model runs on: a learner, with the way that one method turns it into sets.

import type { Warning } from "../base/error.js";
import type { Fields } from "../base/inputs/fields.js";
import type { Calibrated } from "../calibration/calibrated.js";
import type { Conditions } from "../calibration/types.js";
import type { RawTable, Sample } from "../learners/raw-table.js";
import type { Regressor, RegressorName } from "../learners/regressor.js";
import type { Tuning } from "../learners/tuning.js";
import type { AnySets } from "../tables/gather.js";
import type { Gauge } from "../tables/lanes.js";
import type { Trained } from "../tables/routed.js";

export const METHODS = [
  "auto",
  "split",
  "scaled",
  "cqr",
  "cv+",
  "cross-cqr",
  "jackknife+",
  "distributional",
  "cti",
  "r2c",
] as const;
export type Method = (typeof METHODS)[number];

/** What CV+ and jackknife+ have in place of a calibration on held-out rows. */
export interface OwnCalibration extends Gauge {
  readonly alpha: number;
  readonly scores: Float64Array;
  readonly warnings: Warning[];
}

export interface Engine<Own extends Calibrated = Calibrated, Result extends AnySets = AnySets>
  extends Trained<Own> {
  readonly ownGauge?: OwnCalibration;
  /** What the fit chose, in words. */
  readonly model: string;
  /** The sets of each calibration. Undefined stands for the engine's own. */
  predict(
    table: RawTable,
    calibrations: readonly (Own | undefined)[],
    conditions: Conditions,
    alpha: number,
  ): Result[];
}

export interface RegressionEngine extends Engine {
  readonly method: Exclude<Method, "auto">;
  /** The learner that a backtest's must be like. */
  readonly learner?: Regressor;
  calibrate(sample: Sample, conditions: Conditions, options: Fields): Calibrated;
  score(table: RawTable, y: Float64Array, calibration: Calibrated | undefined): Float64Array;
  centers(table: RawTable): Float64Array;
}

/** A checked request to fit. */
export interface Job {
  readonly options: Fields;
  readonly model: RegressorName;
  readonly method: Method;
}

export interface EngineKind {
  /** The options that only this engine's methods take. */
  readonly options: readonly string[];
  readonly holdsOut: boolean;
  /** Refuses a bad option before the long fit. */
  check(job: Job, data: Fields, rows: number): void;
  train(job: Job, sample: Sample, tuning: Tuning, like?: RegressionEngine): RegressionEngine;
  fromState(state: Fields): RegressionEngine;
}

export function describeRidge(degree: number): string {
  return degree > 1 ? `ridge of degree ${degree}` : "ridge";
}

export function describe(learner: Pick<Regressor, "choice">, model: unknown): string {
  if (model === "linear-quantile") return model;
  const { degree, corrected } = learner.choice();
  return (degree === 0 ? "forest" : describeRidge(degree)) + (corrected ? " + forest" : "");
}
