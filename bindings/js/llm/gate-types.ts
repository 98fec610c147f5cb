import type { Label } from "../base/inputs/types.js";
import type { Candidate } from "./candidates.js";

/** A right answer: text, a number, or JSON data such as a tool call. */
export type Truth = string | number | boolean | object;

/** Other evidence on an answer, such as the agreement of samples. Any scale and direction will do. */
export type Signals = Readonly<Record<string, number | boolean>>;

/** What is known of a question: its right answer, or only whether the model's top answer is right. */
export type GateLabel =
  | {
      /** The right answer, or an array of them. An empty array says that no answer is right. */
      truth: Truth | readonly Truth[];
      correct?: undefined;
    }
  | { correct: boolean; truth?: undefined };

interface Origin {
  /** Such as a topic, a language or a tool. Give it in every example or in none. */
  group?: Label;
  /**
   * The user, document or conversation that the question comes from, in every example or in none.
   * One example is drawn from each, and the promise is for questions from new ones.
   */
  cluster?: Label;
}

interface Evidence extends Origin {
  /** Every example has the same names, and so has each call of `decide`. */
  signals?: Signals;
  /**
   * The known chance that this question was labelled, in every example or in none. "random" marks
   * one from a separate random sample.
   */
  labelProbability?: number | "random";
}

export interface GateExample extends Evidence {
  /** May be empty, as after a refusal. Keep such examples: they happen in use too. */
  candidates: readonly Candidate[];
  /** The right answer, or an array of them. An empty array says that no answer is right. */
  truth: Truth | readonly Truth[];
}

/** An answer that a person or a test has judged. It has a `confidence`, or else `candidates`. */
export type GradedExample = Evidence & PoolQuestion & { correct: boolean };

/** A question without a label. A confidence is any finite number that is higher for surer answers. */
export type PoolQuestion = Origin & ({ candidates: readonly Candidate[] } | { confidence: number });

export interface GradedAnswer<Answer = undefined> {
  confidence: number;
  answer?: Answer;
  signals?: Signals;
}

/** What a gate was calibrated for. Its promise holds for no other model or prompt. */
export interface GateNote {
  model?: string;
  /** Only a fingerprint of it is saved. */
  prompt?: string;
}

interface SamplingOptions extends GateNote {
  /** The least `labelProbability` that any question had. By default, the least among the examples. */
  minLabelProbability?: number;
}

export interface ErrorRuleOptions extends SamplingOptions {
  /** The largest share of the answers given that may be wrong. Default 0.1. */
  maxError?: number;
  /** The chance that unlucky examples break that promise. Default 0.05. */
  delta?: number;
  /** Settles borderline tests. Choose it before you see a result. Default 0. */
  seed?: number;
  alpha?: undefined;
  maxSetSize?: undefined;
}

export interface SetRuleOptions extends SamplingOptions {
  /** The set holds the truth with probability at least 1 - alpha. */
  alpha: number;
  /** Answer when the set has from 1 to this many candidates. Default 1. */
  maxSetSize?: number;
  /** If given, the promise holds for these very examples, except with this probability. */
  delta?: number;
  maxError?: undefined;
  seed?: undefined;
}

export type GateOptions = ErrorRuleOptions | SetRuleOptions;

export interface LabellerOptions extends Omit<ErrorRuleOptions, "minLabelProbability"> {
  /** The most labels to ask for. */
  budget: number;
}

export interface DecideOptions extends GateNote {
  /** Needed if the examples had signals. */
  signals?: Signals;
  /** Needed if the examples had groups. */
  group?: Label;
}

export type Reason =
  | "confident"
  | "small-set"
  | "low-confidence"
  | "not-certified"
  | "large-set"
  | "empty-set"
  | "unbounded-set"
  | "unseen-group"
  | "too-few-samples"
  | "no-answer";

interface DecisionDetails<Answer extends string> {
  /** The conformal set, most likely first. Under the error rule, an answer given is its own set. */
  set: Answer[];
  /** The truth may be something that is not among the candidates. */
  unbounded: boolean;
  reason: Reason;
  /** The reason as a sentence. */
  message: string;
  /**
   * The probability of the most likely candidate, or 0 if that is no usable answer. With signals,
   * the estimated chance that the answer is right.
   */
  confidence: number;
  /** For the person who takes over: the set, or the three likeliest candidates if that is more. */
  shortlist: Candidate<Answer>[];
}

export type Decision<Answer extends string = string> = DecisionDetails<Answer> &
  ({ action: "answer"; answer: Answer } | { action: "defer"; answer?: undefined });

/** Its `set` and `shortlist` are empty. */
export type GradedDecision<Answer = undefined> = DecisionDetails<string> &
  ({ action: "answer"; answer: Answer } | { action: "defer"; answer?: undefined });

/** How a gate does on its calibration examples: an estimate, and no part of the promise. */
export interface GateSummary {
  /** The number of examples. */
  size: number;
  /** The share of them that it answers. */
  answerRate: number;
  /** The share of those answers that are wrong, or 0 without any. */
  errorRate: number;
  /** If it never answers: about how many examples would change that, or Infinity if none would. */
  examplesNeeded: number | undefined;
}

export interface CurvePoint {
  /** Answering at this confidence or above... */
  confidence: number;
  /** ...answers this share of the examples... */
  answerRate: number;
  /** ...and this share of those answers is wrong. */
  errorRate: number;
}
