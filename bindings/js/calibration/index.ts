export { Calibrated } from "./calibrated.js";
export type * from "./types.js";
