export type { ClassScoreName, ClassScoreOptions } from "./class-score.js";
export {
  type ClassifierData,
  type ClassifierOptions,
  ConformalClassifier,
} from "./classifier.js";
export {
  ClusteredClassifier,
  type ClusteredOptions,
} from "./clustered-classifier.js";
export {
  CrossClassifier,
  type CrossClassifierData,
  type CrossClassifierOptions,
  type FoldOutputs,
} from "./cross-classifier.js";
export { Probabilities, type ProbabilityBounds, type ProbabilityRow } from "./probabilities.js";
export {
  VennAbers,
  type VennAbersData,
  type VennAbersOptions,
} from "./venn-abers.js";
