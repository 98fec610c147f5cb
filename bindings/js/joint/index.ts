export { type Box, Boxes, type TargetRow } from "./boxes.js";
export { type Ellipsoid, Ellipsoids } from "./ellipsoids.js";
export { type BoxData, JointBoxes } from "./joint-boxes.js";
export { JointDensity } from "./joint-density.js";
export { type EllipsoidData, JointEllipsoids } from "./joint-ellipsoids.js";
export type { JointOptions } from "./joint-shape.js";
