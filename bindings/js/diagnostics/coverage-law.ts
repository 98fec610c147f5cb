import { call } from "../base/frame.js";
import { readNumber, readOptions, readShare, readWhole } from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import type { LevelOptions } from "../calibration/types.js";
import { calibrationCore } from "../legacy/core.js";
import { diagnosticsCore } from "./core.js";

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
  const core = diagnosticsCore();
  const summary = new Float64Array(3);
  call((frame) => core.coverageLawSummary(n, alpha, delta, frame.out(summary)));
  const [rank, mean, standardDeviation] = summary;
  return {
    n,
    rank,
    mean,
    standardDeviation,
    density: (coverage) => core.coverageLawDensity(n, rank, readPoint(coverage, "coverage")),
    cdf: (coverage) => core.coverageLawCdf(n, rank, readPoint(coverage, "coverage")),
    quantile: (level) => core.coverageLawQuantile(n, rank, readPoint(level, "level")),
    coveredCounts(testSize) {
      const masses = new Float64Array(readWhole(testSize, "testSize", 0, limits.rows) + 1);
      call((frame) => core.coverageLawCounts(n, rank, frame.out(masses)));
      return masses;
    },
  };
}

/** How many calibration points keep coverage close to 1 - alpha. Any larger number does too. */
export function calibrationSize(options?: CalibrationSizeOptions): number {
  const fields = readOptions(options, ["alpha", "tolerance", "confidence"]);
  return diagnosticsCore().calibrationSize(
    readShare(fields.alpha, "alpha", 0.1),
    readShare(fields.tolerance, "tolerance", 0.01),
    readShare(fields.confidence, "confidence", 0.9),
  );
}

/** The fewest calibration points that give a finite threshold. */
export function minimumCalibrationSize(options?: LevelOptions): number {
  const { alpha, delta = 0 } = readLevel(readOptions(options, LEVEL_OPTIONS));
  return calibrationCore().pointsNeeded(alpha, delta);
}
