export { AdaptiveConformal } from "./adaptive.js";
export { type Backtest, backtest, type LikelihoodRatioTest } from "./backtest.js";
export {
  DriftAlarm,
  type DriftAlarmOptions,
  type DriftStatus,
  type ObserveOptions,
} from "./drift-alarm.js";
export {
  type AuditedAnswer,
  ErrorMonitor,
  type ErrorMonitorOptions,
  type MonitorStatus,
} from "./error-monitor.js";
export type * from "./tracker-types.js";
