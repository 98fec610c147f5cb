export type { Cell, Features } from "./cells.js";
export {
  ClassificationModel,
  type ClassificationOptions,
  fitClassification,
} from "./classification.js";
export { CrossConformal, type CrossData, type CrossOptions } from "./cross-conformal.js";
export { type DateOrder, parseDate } from "./dates.js";
export {
  FalseNegativeControl,
  type FalseNegativeOptions,
  type FalseNegatives,
  type MultiLabelData,
  MultiLabelSets,
  type TrueLabels,
} from "./false-negatives.js";
export type { ColumnOptions, FitOptions, ForestOptions, TableData } from "./fit-options.js";
export { ClassificationForest, RegressionForest } from "./forests.js";
export { holdOut, inspectTable, type TableFindings } from "./inspect.js";
export { type LinearOptions, LinearRegression, SoftmaxRegression } from "./linear.js";
export {
  fitRegression,
  type IntervalMethod,
  type NumericTargets,
  type RegionMethod,
  type RegressionMethod,
  RegressionModel,
  type RegressionOptions,
} from "./regression.js";
export { RiskControl, type RiskData, type RiskOptions } from "./risk-control.js";
export { effectiveSampleSize, type ShiftOptions, ShiftWeights } from "./shift-weights.js";
export {
  type Counterfactuals,
  type ObservedUnits,
  type PotentialOutcomes,
  TreatmentEffects,
  type TreatmentOptions,
  type Units,
} from "./treatment-effects.js";
