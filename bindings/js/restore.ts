import { AnomalyDetector } from "./anomalies/index.js";
import { open, type Saved, type SavedKind } from "./base/saving.js";
import type { Calibrated } from "./calibration/index.js";
import { ShiftWeights, TreatmentEffects } from "./causal/index.js";
import { ConformalClassifier } from "./classification/index.js";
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
import { JointBoxes, JointDensity, JointEllipsoids } from "./joint/index.js";
import { LinearRegression, SoftmaxRegression } from "./learners/index.js";
import { AnswerGate, ClaimFilter, TokenSets } from "./llm/index.js";
import * as next from "./next/index.js";
import { CQR, CrossConformal, SplitConformal } from "./regression/index.js";
import { FalseNegativeControl, RiskControl } from "./risk/index.js";
import { ScoreConformal } from "./sets/index.js";
import { AdaptiveConformal, DriftAlarm } from "./streams/index.js";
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

/**
 * Brings back anything saved with `JSON.stringify` or `toJSON()`. It predicts bit for bit as the
 * original did. Name the class that you expect as the type argument. An app that imports this ships
 * every method, so prefer the class's own `restore` where you know the class.
 */
export function restore<Kind extends Restored = Restored>(saved: string | Saved | object): Kind {
  return open(saved, [
    ...KINDS,
    ...(Object.values(next) as SavedKind[]).filter(({ kind }) => kind),
  ]) as Kind;
}
