export { type Box, Boxes } from "../results/boxes.js";
export { type Ellipsoid, Ellipsoids } from "../results/ellipsoids.js";
export { type PlaneRegion, type Polygon, Polygons } from "../results/polygons.js";
export { Regions } from "../results/regions.js";
export { CTI, type CTIOptions, type DensityForecasts, type DensityOutcomes } from "./cti.js";
export { DistributionalConformal, type PitForecasts, type PitOutcomes } from "./distributional.js";
export { type Distribution, logDensity } from "./forecasts.js";
export { type BoxData, JointBoxes } from "./joint-boxes.js";
export { JointDensity } from "./joint-density.js";
export { type EllipsoidData, JointEllipsoids } from "./joint-ellipsoids.js";
export type { JointOptions } from "./joint-shape.js";
export type { LineCallback, LineSearch } from "./line-search.js";
export type { PlaneCallback, PlaneSearch } from "./plane-search.js";
export {
  type CdfOptions,
  PredictiveSystem,
  type PredictiveSystemOptions,
} from "./predictive-system.js";
export { type BinEdgeOptions, binEdges, R2CConformal, type R2COptions } from "./r2c.js";
export type { DensityScale } from "./search-query.js";
