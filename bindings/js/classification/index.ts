export type { ClassScoreName, ClassScoreOptions } from "./class-score.js";
export {
  type ClassifierData,
  type ClassifierOptions,
  ConformalClassifier,
} from "./classifier.js";
