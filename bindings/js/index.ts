/// <reference lib="esnext.disposable" preserve="true" />
export * from "./anomalies/index.js";
export * from "./base/index.js";
export * from "./calibration/index.js";
export * from "./causal/index.js";
export * from "./classification/index.js";
export * from "./diagnostics/index.js";
export * from "./distributions/index.js";
export * from "./fit/index.js";
export * from "./forecasts/index.js";
export * from "./joint/index.js";
export * from "./learners/index.js";
export * from "./llm/index.js";
export * from "./regression/index.js";
export { type Restored, restore } from "./restore.js";
export * from "./risk/index.js";
export * from "./sets/index.js";
export * from "./streams/index.js";
export * from "./tables/index.js";
