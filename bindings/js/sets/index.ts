export type { BandOptions, Sides, SplitData } from "./band.js";
export type { IntervalBuffers, IntervalOptions } from "./buffers.js";
export {
  type EvaluateOptions,
  type Evaluation,
  evaluate,
  type Summary,
} from "./evaluate.js";
export { type Interval, Intervals } from "./intervals.js";
export { type LabelRow, LabelSets } from "./label-sets.js";
export type { LineCallback, LineSearch } from "./line-search.js";
export type { PlaneCallback, PlaneSearch } from "./plane-search.js";
export { type OutlineRow, type PlaneRegion, type Polygon, Polygons } from "./polygons.js";
export { Regions } from "./regions.js";
export type { DensityScale } from "./row-search.js";
export type { IntervalRow, SetRow } from "./rows.js";
export { ScoreConformal, type ScoreData } from "./score.js";
export { Sets } from "./sets.js";
