export { Cascade } from "../llm/cascade.js";
export type {
  AskStage,
  CascadeDecision,
  CascadeExample,
  CascadeOptions,
  CascadeOutcome,
  CascadeReason,
  CascadeSummary,
} from "../llm/cascade-types.js";
export type { GradedReply, ModelReply } from "../llm/model-reply.js";
export {
  type Passage,
  PassageFilter,
  type RetrievalExample,
  type Retrieved,
} from "../llm/passage-filter.js";
export {
  type CheckedStep,
  type StepDecision,
  type TrajectoryExample,
  TrajectoryGate,
} from "../llm/trajectory-gate.js";
