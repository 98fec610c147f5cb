import type { Label } from "../base/inputs/types.js";
import type { Candidate } from "./candidates.js";
import type { GateNote, GateSummary, Truth } from "./gate-types.js";
import type { GradedReply, ModelReply } from "./model-reply.js";

export interface CascadeExample {
  /** What every stage said, in order: its candidates, or a reply that was judged on its own. */
  stages: readonly (
    | readonly Candidate[]
    | ((GradedReply | { candidates: readonly Candidate[] }) & { correct: boolean })
  )[];
  /** The right answer, or an array of them. Needed for plain candidates. */
  truth?: Truth | readonly Truth[];
  /** As for a gate: one example is drawn from each user, document or conversation. */
  cluster?: Label;
}

export interface CascadeOptions extends GateNote {
  /** What one call to each stage costs, in any unit. */
  costs: readonly number[];
  /** What it costs to hand a question to a person, in the same unit. */
  deferCost: number;
  /** The largest share of all answers given that may be wrong. Default 0.1. */
  maxError?: number;
  /** The chance that unlucky examples break that promise. Default 0.05. */
  delta?: number;
  /** Divides the examples. Choose it before you see a result. Default 0. */
  seed?: number;
}

export type CascadeReason =
  | "confident"
  | "low-confidence"
  | "not-certified"
  | "no-answer"
  | "too-few-samples"
  | "stage-failed";

export type CascadeOutcome<Answer = string> = {
  reason: CascadeReason;
  /** The reason as a sentence. */
  message: string;
  /** What the calls cost, without `deferCost`. */
  cost: number;
  /** For the person who takes over: the last stage's three likeliest candidates. */
  shortlist: Candidate[];
} & (
  | { action: "answer"; stage: number; answer: Answer; error?: undefined }
  /** `stage` is the last one asked, if any was. `error` is what a failed stage threw. */
  | { action: "defer"; stage: number | undefined; answer?: undefined; error?: unknown }
);

export type CascadeDecision<Answer = string> =
  CascadeOutcome<Answer> | { action: "escalate"; stage: number; answer?: undefined };

/** Asks one stage's model. Pass the signal on to the request. */
export type AskStage<Answer = string> = (context: {
  signal: AbortSignal | undefined;
}) => ModelReply<Answer> | PromiseLike<ModelReply<Answer>>;

export interface CascadeSummary extends GateSummary {
  /** Of a question, deferrals included. */
  meanCost: number;
  /** The shares of all questions that each stage is asked, and that it answers. */
  stages: { cost: number; askRate: number; answerRate: number }[];
}
