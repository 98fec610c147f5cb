import { AnomalyDetector } from "./anomalies/index.js";
import { open, type Saved, type SavedKind } from "./base/saving.js";
import type { Calibrated } from "./calibration/index.js";
import { ShiftWeights, TreatmentEffects } from "./causal/index.js";
import {
  ClusteredClassifier,
  ConformalClassifier,
  CrossClassifier,
  VennAbers,
} from "./classification/index.js";
import {
  CTI,
  DistributionalConformal,
  PredictiveSystem,
  R2CConformal,
} from "./distributions/index.js";
import {
  ClassificationForest,
  ClassificationModel,
  RegressionForest,
  RegressionModel,
} from "./fit/index.js";
import { ForecastConformal, ForecastModel } from "./forecasts/index.js";
import { JointBoxes, JointDensity, JointEllipsoids } from "./joint/index.js";
import { LinearRegression, SoftmaxRegression } from "./learners/index.js";
import {
  AnswerGate,
  Cascade,
  ClaimFilter,
  GateLabeller,
  PassageFilter,
  TokenSets,
  TrajectoryGate,
} from "./llm/index.js";
import { CQR, CrossConformal, CrossCQR, SplitConformal } from "./regression/index.js";
import { FalseNegativeControl, RiskControl, ThresholdControl } from "./risk/index.js";
import { ScoreConformal } from "./sets/index.js";
import { AdaptiveConformal, DriftAlarm, ErrorMonitor } from "./streams/index.js";
import { Basis } from "./tables/index.js";
import { ModelBands } from "./tables/model-bands.js";

const KINDS: readonly SavedKind[] = [
  SplitConformal,
  CQR,
  ConformalClassifier,
  ScoreConformal,
  DistributionalConformal,
  CTI,
  R2CConformal,
  PredictiveSystem,
  JointBoxes,
  JointEllipsoids,
  JointDensity,
  AnswerGate,
  ClaimFilter,
  TokenSets,
  AdaptiveConformal,
  AnomalyDetector,
  DriftAlarm,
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
  ClusteredClassifier,
  CrossClassifier,
  VennAbers,
  ForecastConformal,
  ForecastModel,
  GateLabeller,
  Cascade,
  TrajectoryGate,
  PassageFilter,
  CrossCQR,
  ThresholdControl,
  ErrorMonitor,
  Basis,
];

export type Restored =
  | Calibrated
  | SplitConformal
  | CQR
  | ConformalClassifier
  | ScoreConformal
  | DistributionalConformal
  | CTI
  | R2CConformal
  | PredictiveSystem
  | JointBoxes
  | JointEllipsoids
  | JointDensity
  | AnswerGate
  | ClaimFilter
  | TokenSets
  | AdaptiveConformal
  | AnomalyDetector
  | DriftAlarm
  | RegressionModel<unknown>
  | ClassificationModel<unknown>
  | RegressionForest
  | ClassificationForest
  | LinearRegression
  | SoftmaxRegression
  | CrossConformal
  | RiskControl
  | FalseNegativeControl
  | ShiftWeights
  | TreatmentEffects
  | ClusteredClassifier
  | CrossClassifier
  | VennAbers
  | ForecastConformal
  | ForecastModel
  | GateLabeller
  | Cascade
  | TrajectoryGate
  | PassageFilter
  | CrossCQR
  | ThresholdControl
  | ErrorMonitor
  | Basis;

/**
 * Brings back anything saved with `JSON.stringify` or `toJSON()`. It predicts bit for bit as the
 * original did. Name the class that you expect as the type argument. An app that imports this ships
 * every method, so prefer the class's own `restore` where you know the class.
 */
export function restore<Kind extends Restored = Restored>(saved: string | Saved | object): Kind {
  return open(saved, KINDS) as Kind;
}
