export { CTI, type DensityForecasts } from "./cti.js";
export { DistributionalConformal, type PitForecasts, type PitOutcomes } from "./distributional.js";
export type { CTIOptions, DensityOutcomes } from "./forecast-cti.js";
export { type Distribution, logDensity } from "./forecasts.js";
export {
  type CdfOptions,
  PredictiveSystem,
  type PredictiveSystemOptions,
} from "./predictive-system.js";
export { type BinEdgeOptions, binEdges, R2CConformal, type R2COptions } from "./r2c.js";
