export {
  type AnomalyData,
  AnomalyDetector,
  type AnomalyOptions,
  type DetectOptions,
} from "./anomaly.js";
