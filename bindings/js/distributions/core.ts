import type { Block } from "../base/frame.js";
import { core } from "../base/module.js";
import type { Ranked } from "../legacy/core.js";

/** The arguments that make a Forecasts. */
export type ForecastBlocks = [shared: Block, first: Block, second: Block, third: Block];
/** A row's threshold, and the fields of its MassCheck. */
export type Target = [threshold: number, kind: number, tolerance: number, densest: number];
type Limits = [min: number, max: number];
type BoundsOut = [lower: Block, upper: Block, empty: Block];

/** bindings/embind/distributions.cpp */
export const distributionCore = core<{
  pitScores(
    ...args: [...ForecastBlocks, y: Block, side: number, ...Limits, scale: number, out: Block]
  ): void;
  pitScoresOfCdf(
    cdf: Block,
    cdfBelow: Block,
    single: boolean,
    side: number,
    scale: number,
    out: Block,
  ): void;
  pitIntervals(
    ...args: [
      ...ForecastBlocks,
      lowerThresholds: Block,
      upperThresholds: Block,
      ...Limits,
      scale: number,
      ...BoundsOut,
    ]
  ): void;
  pitLevels(
    lowerThresholds: Block,
    upperThresholds: Block,
    scale: number,
    lower: Block,
    upper: Block,
  ): void;
  publishPit(scores: Block, scale: number, out: Block): void;
  cutIntervals(...args: [low: Block, high: Block, ...Limits, ...BoundsOut]): void;
  densityScores(...args: [...ForecastBlocks, hpd: boolean, y: Block, ...Limits, out: Block]): void;
  densityRegions(
    ...args: [...ForecastBlocks, hpd: boolean, thresholds: Block, writer: number]
  ): void;
  negateLogDensities(logDensities: Block, out: Block): void;
  logDensities(...args: [...ForecastBlocks, y: Block, out: Block]): void;
  checkEdges(edges: Block): void;
  binScores(
    ...args: [edges: Block, probabilities: Block, y: Block, ...Limits, out: Block, byTail: boolean]
  ): void;
  binRegions(
    edges: Block,
    probabilities: Block,
    thresholds: Block,
    rounded: boolean,
    writer: number,
    byTail: boolean,
  ): void;
  edgesFromTargets(targets: Block, bins: number, equalCounts: boolean, edges: Block): void;
  newRegionWriter(...range: Limits): number;
  takeRegions(writer: number, ends: Block, open: Block, starts: Block): void;
  regionSizes(ends: Block, starts: Block, out: Block): void;
  regionsContain(ends: Block, open: Block, starts: Block, y: Block, out: Block): void;
  regionHulls(...args: [ends: Block, starts: Block, ...Limits, ...BoundsOut]): void;
  newLevelSearch(...args: [from: number, to: number, gridSize: number, ...Limits]): number;
  massTolerance(alpha: number): number;
  startSearch(...args: [search: number, ...Target, probes: Block]): void;
  answerSearch(search: number, values: Block, sign: number, probes: Block): number;
  /** The mass that was found if some is missing, or else -1. */
  finishSearch(search: number, writer: number): number;
  allowForFloats(thresholds: Block): void;
  predictiveCdf(
    ...args: [
      ...Ranked,
      predictions: Block,
      scales: Block,
      y: Block,
      groups: Block,
      weights: Block,
      tau: number,
      above: boolean,
      ...Limits,
      out: Block,
    ]
  ): void;
  crpsIntegrals(...args: [...Ranked, out: Block]): void;
  predictiveCrps(
    ...args: [
      ...Ranked,
      integrals: Block,
      predictions: Block,
      scales: Block,
      y: Block,
      groups: Block,
      ...Limits,
      out: Block,
    ]
  ): void;
}>;

/** bindings/embind/joint.cpp */
export const jointCore = core<{
  checkPredictionsAndY(predictions: Block, y: Block): void;
  splitJointRows(rows: number, targets: number, correlated: boolean, out: Block): void;
  fitJointShape(
    correlated: boolean,
    predictions: Block,
    y: Block,
    aside: number,
    alpha: number,
    shape: Block,
    scores: Block,
  ): void;
  standardDeviations(covariance: Block, out: Block): void;
  factorCovariances(covariances: Block, targets: number, shared: boolean, out: Block): void;
  mahalanobisDistances(points: Block, centres: Block, factors: Block, out: Block): void;
  volumesFromLogs(logs: Block, out: Block): void;
  ellipsoidLogVolumes(factors: Block, targets: number, radii: Block, out: Block): void;
  ellipseOutline(centre: Block, factor: Block, radius: number, out: Block): void;
  takeColumn(matrix: Block, column: number, out: Block): void;
  putColumn(values: Block, column: number, matrix: Block): void;
  keepLargest(targetScores: Block, scores: Block): void;
  boxVolumes(lower: Block, upper: Block, out: Block): void;
  boxLogVolumes(lower: Block, upper: Block, out: Block): void;
  boxesContain(lower: Block, upper: Block, y: Block, out: Block): void;
  newPlaneSearch(...args: [window: Block, size: number, ...Target]): number;
  countPlaneProbes(search: number): number;
  writePlaneProbes(search: number, xs: Block, ys: Block): void;
  answerPlaneProbes(search: number, scores: Block): void;
  planeMassIfMissed(search: number): number;
  takeContours(search: number, points: Block, rings: Block): number;
}>;
