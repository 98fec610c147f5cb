export {
  FalseNegativeControl,
  type FalseNegativeOptions,
  type FalseNegatives,
  type MultiLabelData,
  MultiLabelSets,
  type TrueLabels,
} from "./false-negatives.js";
export { RiskControl, type RiskData, type RiskOptions } from "./risk-control.js";
export {
  type ObservedRates,
  type Rate,
  ThresholdControl,
  type ThresholdControlData,
  type ThresholdControlOptions,
} from "./threshold-control.js";
