export { CoversetError, type ErrorCode, type Warning } from "./error.js";
export { limits } from "./inputs/limits.js";
export type * from "./inputs/types.js";
export { memoryUsage } from "./memory.js";
export type { Saved } from "./saving.js";
