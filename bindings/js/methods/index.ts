export type { BandOptions, Sides } from "./band.js";
export type { ClassMatrix, ScoredLabel } from "./class-matrix.js";
export type { ClassScoreName, ClassScoreOptions } from "./class-score.js";
export {
  type ClassifierData,
  type ClassifierOptions,
  ConformalClassifier,
} from "./classifier.js";
export { CQR, type CQRData, type CQROptions } from "./cqr.js";
export { ScoreConformal, type ScoreData } from "./score.js";
export { SplitConformal, type SplitData } from "./split.js";
