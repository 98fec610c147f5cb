export type { Normalize } from "./answer-text.js";
export type { Candidate } from "./candidates.js";
export { Cascade } from "./cascade.js";
export type {
  AskStage,
  CascadeDecision,
  CascadeExample,
  CascadeOptions,
  CascadeOutcome,
  CascadeReason,
  CascadeSummary,
} from "./cascade-types.js";
export {
  type Claim,
  type ClaimData,
  ClaimFilter,
  type Filtered,
  type FilterOptions,
} from "./claims.js";
export { AnswerGate, GateLabeller } from "./gate.js";
export type * from "./gate-types.js";
export {
  type FieldCandidates,
  type FieldChoices,
  fromJsonLogprobs,
  type JsonLogprobOptions,
} from "./json-logprobs.js";
export { fromLogits, type LogitOptions, type Logits } from "./logits.js";
export { fromLogprobs, type LogprobOptions } from "./logprobs.js";
export type { GradedReply, ModelReply } from "./model-reply.js";
export {
  type Passage,
  PassageFilter,
  type RetrievalExample,
  type Retrieved,
} from "./passage-filter.js";
export {
  type Completion,
  type CompletionOptions,
  fromCompletions,
  fromConfidence,
  fromSamples,
  type SampleOptions,
} from "./samples.js";
export {
  type LogitsProcessor,
  type ProcessorOptions,
  type TokenCollector,
  type TokenSetOptions,
  TokenSets,
  type TokenStep,
} from "./token-sets.js";
export {
  type CheckedStep,
  type StepDecision,
  type TrajectoryExample,
  TrajectoryGate,
} from "./trajectory-gate.js";
