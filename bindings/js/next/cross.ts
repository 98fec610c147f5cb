export {
  ClusteredClassifier,
  type ClusteredOptions,
} from "../classification/clustered-classifier.js";
export {
  CrossClassifier,
  type CrossClassifierData,
  type CrossClassifierOptions,
  type FoldOutputs,
} from "../classification/cross-classifier.js";
export type { CrossClassificationOptions } from "../fit/classification.js";
export { CrossCQR, type CrossCQRData } from "../regression/cross-cqr.js";
