export type { CrossClassificationOptions } from "./classification.js";
export {
  ClassificationModel,
  type ClassificationOptions,
  fitClassification,
} from "./classification.js";
export { ClassificationForest, RegressionForest } from "./forests.js";
export {
  fitRegression,
  type IntervalMethod,
  type NumericTargets,
  type RegionMethod,
  type RegressionMethod,
  RegressionModel,
  type RegressionOptions,
} from "./regression.js";
