export { GateLabeller } from "../llm/gate.js";
export type {
  GateLabel,
  GradedAnswer,
  GradedDecision,
  GradedExample,
  LabellerOptions,
  PoolQuestion,
  Signals,
} from "../llm/gate-types.js";
export {
  type AuditedAnswer,
  ErrorMonitor,
  type ErrorMonitorOptions,
  type MonitorStatus,
} from "../streams/error-monitor.js";
