export { AdaptiveConformal } from "./adaptive.js";
export { type Backtest, backtest, type LikelihoodRatioTest } from "./backtest.js";
export { DriftAlarm, type DriftAlarmOptions, type DriftStatus } from "./drift-alarm.js";
export type * from "./tracker-types.js";
