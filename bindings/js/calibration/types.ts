import type { Label, Labels, Matrix, Vector } from "../base/inputs/types.js";

export interface LevelOptions {
  /** The miss rate: sets hold the truth with probability at least 1 - alpha. Default 0.1. */
  alpha?: number;
  /** If given, the promise holds for this very calibration set, except with this probability. */
  delta?: number;
}

export interface PredictOptions {
  /** Another miss rate, without calibrating again. */
  alpha?: number;
}

export interface ThresholdOptions extends PredictOptions {
  /** Needed if calibration had groups. With `byClass` and no groups, the class. */
  group?: Label;
  /** The test point's weight. Needed if calibration had weights. */
  weight?: number;
  /** The test point's row of the basis. Needed if calibration had one. */
  basis?: Vector | Matrix;
  /** With `byClass`, the class. */
  label?: Label;
  /** Which of an equal-tailed calibration's two thresholds. Default "upper". */
  side?: "lower" | "upper";
}

export interface Clustered {
  /**
   * The patient, customer or document that each row belongs to. The promise is then for a row of a
   * new one. `predict` does not need it.
   */
  clusters?: Labels;
}

/** `groups`, `weights` and `basis` each go in both `calibrate` and `predict`, or in neither. */
export interface Conditions extends Clustered {
  /** A group for each row. The promise then holds within each group. */
  groups?: Labels;
  /** Each row's likelihood ratio of test to calibration inputs, for covariate shift. */
  weights?: Vector;
  /**
   * A row of numbers for each row, such as `Basis` makes. The promise then holds in every group that
   * a column marks with 1, even if the groups overlap. A constant column is added.
   */
  basis?: Matrix;
}
