export { type CoveragePoint, coverageCurve } from "./coverage-curve.js";
export {
  type CalibrationSizeOptions,
  type CoverageLaw,
  calibrationSize,
  coverageLaw,
  minimumCalibrationSize,
} from "./coverage-law.js";
export {
  brierScore,
  expectedCalibrationError,
  type Reliability,
  type ReliabilityBin,
  type ReliabilityData,
  type ReliabilityOptions,
  reliabilityCurve,
} from "./reliability.js";
export {
  type BinOptions,
  coverageAlong,
  coverageByClass,
  coverageByGroup,
  coverageBySize,
  type LabelStratum,
  type RangeStratum,
  type StrataOptions,
  type StratifiedCoverage,
} from "./strata.js";
export { type Slab, type SlabOptions, worstSlabCoverage } from "./worst-slab.js";
