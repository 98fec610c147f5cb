import type {
  ClassMatrix,
  Label,
  Labels,
  NumericArray,
  Range,
  Vector,
} from "../base/inputs/types.js";
import type { ClassScoreOptions } from "../classification/class-score.js";
import type { Sides } from "../sets/band.js";

export type TrackerMethod = "auto" | "aci" | "dtaci" | "pid" | "decay";

export interface TrackerOptions extends ClassScoreOptions {
  /** The long-run miss rate. Default 0.1. */
  alpha?: number;
  /** Default "auto", which handles sudden change and has nothing to tune; "aci" if `gamma` is given. */
  method?: TrackerMethod;
  /**
   * The step size of "aci" (default 0.005), "pid" (a share of the scores' range, default 0.1) or
   * "decay" (in the scores' units; by default the range of the first scores, doubled as needed).
   */
  gamma?: number;
  /** How many recent scores to keep. Default 500 (100 for "pid"), or more for a small alpha. */
  window?: number;
  /** For intervals. Default "symmetric". "equal-tailed" tracks each side at alpha / 2. */
  sides?: Sides;
  /** For intervals: the values that y can take. */
  range?: Range;
  /** For label sets: the label of each column. */
  classes?: readonly Label[];
  /** Past this many predictions without feedback, the oldest is dropped. Default 100,000. */
  maxPending?: number;
}

export type BandStep = ({ prediction: number } | { lower: number; upper: number }) & {
  /** How large an error to expect. The interval widens in proportion. */
  scale?: number;
};

type Row = readonly number[] | NumericArray;
export type ClassStep = { probabilities: Row } | { logits: Row };

export type BandHistory = ({ predictions: Vector } | { lower: Vector; upper: Vector }) & {
  scales?: Vector;
  y: Vector;
};
export type ClassHistory = ClassMatrix & { y: Labels };
export interface ScoreHistory {
  /** The score of each true outcome. Higher is worse. */
  scores: Vector;
}

export interface Issued {
  /** Counts from 1 in every tracker. */
  id: number;
  /** Tells this prediction from another tracker's. Keep it with the id, and give `update` both. */
  stamp: number;
}

/** What `predict` returned, a copy of it, or only its id, which any tracker would take. */
export type IssuedOrId = number | { id: number; stamp?: number };

export interface IssuedInterval extends Issued {
  lower: number;
  upper: number;
  empty: boolean;
}

export interface IssuedLabels extends Issued {
  /** Most likely first. */
  labels: Label[];
  empty: boolean;
}

export interface IssuedThreshold extends Issued {
  /** The set is every outcome whose score is at most this. It may be infinite. */
  threshold: number;
}

export interface TrackerStatus {
  /** Predictions that have had feedback. */
  steps: number;
  misses: number;
  /** The share of those steps that covered. Undefined before the first. */
  coverage: number | undefined;
  /** Predictions that await feedback. */
  pending: number;
}
