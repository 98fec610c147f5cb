import { readNumber, readOptions, readShare, readWhole } from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import type { LevelOptions } from "../calibration/types.js";
import rankCore from "../generated/calibration/rank.js";
import core from "../generated/diagnostics/coverage_law.js";

/** How coverage varies over calibration sets: Beta(rank, n + 1 - rank), for scores without ties. */
export interface CoverageLaw {
  readonly n: number;
  /** The rank of the threshold. `n + 1` means too few points: coverage is then always 1. */
  readonly rank: number;
  readonly mean: number;
  readonly standardDeviation: number;
  density(coverage: number): number;
  /** The chance that coverage is at most this. */
  cdf(coverage: number): number;
  quantile(level: number): number;
  /** Entry `j` is the chance that exactly `j` of `testSize` new rows are covered. */
  coveredCounts(testSize: number): Float64Array;
}

export interface CalibrationSizeOptions {
  /** Default 0.1. */
  alpha?: number;
  /** How far coverage may lie from 1 - alpha, on either side. Default 0.01. */
  tolerance?: number;
  /** The chance that it stays that close. Default 0.9. */
  confidence?: number;
}

function readPoint(value: unknown, name: string): number {
  return readNumber(value, name, "must be a number", (x) => !Number.isNaN(x));
}

/** The law of coverage for `n` calibration points. */
export function coverageLaw(n: number, options?: LevelOptions): CoverageLaw {
  readWhole(n, "n", 0, limits.rows);
  const { alpha, delta = 0 } = readLevel(readOptions(options, LEVEL_OPTIONS));
  const native = core();
  const rank = native.coverageRank(n, alpha, delta);
  return {
    n,
    rank,
    mean: native.coverageMean(n, rank),
    standardDeviation: native.coverageDeviation(n, rank),
    density: (coverage) => native.coverageDensity(n, rank, readPoint(coverage, "coverage")),
    cdf: (coverage) => native.coverageCdf(n, rank, readPoint(coverage, "coverage")),
    quantile: (level) => native.coverageQuantile(n, rank, readPoint(level, "level")),
    coveredCounts: (testSize) =>
      native.coveredCounts(n, rank, readWhole(testSize, "testSize", 0, limits.rows)),
  };
}

/** How many calibration points keep coverage close to 1 - alpha. Any larger number does too. */
export function calibrationSize(options?: CalibrationSizeOptions): number {
  const fields = readOptions(options, ["alpha", "tolerance", "confidence"]);
  return core().calibrationSize(
    readShare(fields.alpha, "alpha", 0.1),
    readShare(fields.tolerance, "tolerance", 0.01),
    readShare(fields.confidence, "confidence", 0.9),
  );
}

/** The fewest calibration points that give a finite threshold. */
export function minimumCalibrationSize(options?: LevelOptions): number {
  const { alpha, delta = 0 } = readLevel(readOptions(options, LEVEL_OPTIONS));
  return rankCore().pointsNeeded({ alpha, delta });
}
