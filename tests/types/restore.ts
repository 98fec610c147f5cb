// Compiles only while each class's `restore` gives that very class, with no `any` in its place or
// among its type arguments.
import * as api from "coverset";

/** Unlike assignability, identity tells `any` from every other type. */
type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;

declare function typeOf<Actual>(value: Actual): {
  is<Expected>(...mismatch: Same<Actual, Expected> extends true ? [] : [never]): void;
};
declare const saved: string | api.Saved;

typeOf(api.AdaptiveConformal.restore(saved)).is<api.AdaptiveConformal>();
typeOf(api.AnomalyDetector.restore(saved)).is<api.AnomalyDetector>();
typeOf(api.AnswerGate.restore(saved)).is<api.AnswerGate>();
typeOf(api.Basis.restore(saved)).is<api.Basis>();
typeOf(api.CQR.restore(saved)).is<api.CQR>();
typeOf(api.CTI.restore(saved)).is<api.CTI>();
typeOf(api.Cascade.restore(saved)).is<api.Cascade>();
typeOf(api.ClaimFilter.restore(saved)).is<api.ClaimFilter>();
typeOf(api.ClassificationForest.restore(saved)).is<api.ClassificationForest>();
typeOf(api.ClassificationModel.restore(saved)).is<api.ClassificationModel>();
typeOf(api.ClusteredClassifier.restore(saved)).is<api.ClusteredClassifier>();
typeOf(api.ConformalClassifier.restore(saved)).is<api.ConformalClassifier>();
typeOf(api.CrossCQR.restore(saved)).is<api.CrossCQR>();
typeOf(api.CrossClassifier.restore(saved)).is<api.CrossClassifier>();
typeOf(api.CrossConformal.restore(saved)).is<api.CrossConformal>();
typeOf(api.DistributionalConformal.restore(saved)).is<api.DistributionalConformal>();
typeOf(api.DriftAlarm.restore(saved)).is<api.DriftAlarm>();
typeOf(api.ErrorMonitor.restore(saved)).is<api.ErrorMonitor>();
typeOf(api.FalseNegativeControl.restore(saved)).is<api.FalseNegativeControl>();
typeOf(api.ForecastConformal.restore(saved)).is<api.ForecastConformal>();
typeOf(api.ForecastModel.restore(saved)).is<api.ForecastModel>();
typeOf(api.GateLabeller.restore(saved)).is<api.GateLabeller>();
typeOf(api.JointBoxes.restore(saved)).is<api.JointBoxes>();
typeOf(api.JointDensity.restore(saved)).is<api.JointDensity>();
typeOf(api.JointEllipsoids.restore(saved)).is<api.JointEllipsoids>();
typeOf(api.LinearRegression.restore(saved)).is<api.LinearRegression>();
typeOf(api.PassageFilter.restore(saved)).is<api.PassageFilter>();
typeOf(api.PredictiveSystem.restore(saved)).is<api.PredictiveSystem>();
typeOf(api.R2CConformal.restore(saved)).is<api.R2CConformal>();
typeOf(api.RegressionForest.restore(saved)).is<api.RegressionForest>();
typeOf(api.RegressionModel.restore(saved)).is<api.RegressionModel>();
typeOf(api.RiskControl.restore(saved)).is<api.RiskControl>();
typeOf(api.ScoreConformal.restore(saved)).is<api.ScoreConformal>();
typeOf(api.ShiftWeights.restore(saved)).is<api.ShiftWeights>();
typeOf(api.SoftmaxRegression.restore(saved)).is<api.SoftmaxRegression>();
typeOf(api.SplitConformal.restore(saved)).is<api.SplitConformal>();
typeOf(api.ThresholdControl.restore(saved)).is<api.ThresholdControl>();
typeOf(api.TokenSets.restore(saved)).is<api.TokenSets>();
typeOf(api.TrajectoryGate.restore(saved)).is<api.TrajectoryGate>();
typeOf(api.TreatmentEffects.restore(saved)).is<api.TreatmentEffects>();
typeOf(api.VennAbers.restore(saved)).is<api.VennAbers>();

// @ts-expect-error Another class is not the same.
typeOf(api.CQR.restore(saved)).is<api.SplitConformal>();
// @ts-expect-error Nor is `any`, which a generic class's prototype has for its type argument.
typeOf(api.ConformalClassifier.prototype).is<api.ConformalClassifier>();
