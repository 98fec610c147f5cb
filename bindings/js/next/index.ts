export * from "./gate.js";
export * from "./agents.js";
export * from "./forecasts.js";
export * from "./trackers.js";
export * from "./basis.js";
export * from "./probabilities.js";
export * from "./cross.js";
