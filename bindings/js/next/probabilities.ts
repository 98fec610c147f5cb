export { Probabilities, type ProbabilityBounds } from "../classification/probabilities.js";
export {
  VennAbers,
  type VennAbersData,
  type VennAbersOptions,
} from "../classification/venn-abers.js";
export {
  brierScore,
  expectedCalibrationError,
  type Reliability,
  type ReliabilityBin,
  type ReliabilityData,
  type ReliabilityOptions,
  reliabilityCurve,
} from "../diagnostics/reliability.js";
export {
  type ObservedRates,
  type Rate,
  ThresholdControl,
  type ThresholdControlData,
  type ThresholdControlOptions,
} from "../risk/threshold-control.js";
