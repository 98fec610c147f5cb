import type { Calibrated } from "../calibration/calibrated.js";
import { ModelBands } from "./band-engine.js";
import { ClassificationModel } from "./classification.js";
import { CrossConformal } from "./cross-conformal.js";
import { FalseNegativeControl } from "./false-negatives.js";
import { ClassificationForest, RegressionForest } from "./forests.js";
import { LinearRegression, SoftmaxRegression } from "./linear.js";
import { RegressionModel } from "./regression.js";
import { RiskControl } from "./risk-control.js";
import { ShiftWeights } from "./shift-weights.js";
import { TreatmentEffects } from "./treatment-effects.js";

export const kinds = [
  RegressionModel,
  ClassificationModel,
  ModelBands,
  RegressionForest,
  ClassificationForest,
  LinearRegression,
  SoftmaxRegression,
  CrossConformal,
  RiskControl,
  FalseNegativeControl,
  ShiftWeights,
  TreatmentEffects,
];
export type Restored =
  | Calibrated
  | RegressionModel<unknown>
  | ClassificationModel
  | RegressionForest
  | ClassificationForest
  | LinearRegression
  | SoftmaxRegression
  | CrossConformal
  | RiskControl
  | FalseNegativeControl
  | ShiftWeights
  | TreatmentEffects;
