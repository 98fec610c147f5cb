import type {
  ClassMatrix,
  Label,
  Labels,
  Matrix,
  NumericArray,
  Range,
  Vector,
} from "../base/inputs/types.js";
import type { ClassScoreOptions } from "../classification/class-score.js";
import type { Sides } from "../sets/band.js";

export type TrackerMethod = "auto" | "aci" | "dtaci" | "pid" | "decay";

/**
 * One value, or a list with an entry for each level if `alpha` is a list. `instanceof` leaves Alpha
 * unknown to the compiler, which then counts as one level.
 */
export type PerLevel<Alpha, Value> = 0 extends 1 & Alpha
  ? Value
  : Alpha extends readonly number[]
    ? Value[]
    : Value;

export interface TrackerOptions<Alpha = number> extends ClassScoreOptions {
  /** The long-run miss rate. Default 0.1. A list gives nested sets, one for each rate. */
  alpha?: Alpha & (number | readonly number[]);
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
  /**
   * Past this many predictions without feedback, the oldest is dropped. Default 100,000, and more
   * as series and steps are added.
   */
  maxPending?: number;
}

/** Each step ahead of each series has its own promise. */
export interface TrackerStream {
  /** A new label starts a new series. */
  series?: Label;
  /** How far ahead the prediction is. Default 1. */
  step?: number;
}

export type BandStep = ({ prediction: number } | { lower: number; upper: number }) &
  TrackerStream & {
    /** How large an error to expect. The interval widens in proportion. */
    scale?: number;
  };

type Row = readonly number[] | NumericArray;
/** A value for each step ahead, from 1. */
export type BandPath = ({ prediction: Row } | { lower: Row; upper: Row }) & {
  scale?: number | Row;
  series?: Label;
};
export type ClassStep = ({ probabilities: Row } | { logits: Row }) & TrackerStream;

/** Null, undefined and NaN are outcomes that have not arrived. */
export type PathOutcomes = readonly (number | null | undefined)[] | NumericArray;

/** The rows of each series and step are oldest first. */
export interface HistoryStreams {
  /** A label for each row, or one for all. */
  series?: Label | Labels;
  /** How far ahead each prediction was. Its outcome is held back as long. */
  steps?: Vector;
}

export type BandHistory =
  | (({ predictions: Vector } | { lower: Vector; upper: Vector }) &
      HistoryStreams & { scales?: Vector; y: Vector | PathOutcomes })
  | PathHistory;
/** A row is one forecast, and a column one step ahead. */
export type PathHistory = ({ predictions: Matrix } | { lower: Matrix; upper: Matrix }) & {
  scales?: Matrix;
  y: Matrix | readonly PathOutcomes[];
  series?: Label | Labels;
};
export type ClassHistory = ClassMatrix & HistoryStreams & { y: Labels };
export interface ScoreHistory extends HistoryStreams {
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

export interface IssuedInterval<Alpha = number> extends Issued {
  lower: PerLevel<Alpha, number>;
  upper: PerLevel<Alpha, number>;
  empty: PerLevel<Alpha, boolean>;
}

/** An interval for each step ahead. */
export interface IssuedPath<Alpha = number> extends Issued {
  lower: PerLevel<Alpha, number[]>;
  upper: PerLevel<Alpha, number[]>;
  empty: PerLevel<Alpha, boolean[]>;
}

export interface IssuedLabels<Alpha = number> extends Issued {
  /** Most likely first. */
  labels: PerLevel<Alpha, Label[]>;
  empty: PerLevel<Alpha, boolean>;
}

export interface IssuedThreshold<Alpha = number> extends Issued {
  /** The set is every outcome whose score is at most this. It may be infinite. */
  threshold: PerLevel<Alpha, number>;
}

export interface TrackerStatus<Alpha = number> {
  /** Predictions that have had feedback. Each step of a path is one. */
  steps: number;
  misses: PerLevel<Alpha, number>;
  /** The share of those steps that covered. Undefined before the first. */
  coverage: PerLevel<Alpha, number | undefined>;
  /** Predictions that await feedback. */
  pending: number;
}
