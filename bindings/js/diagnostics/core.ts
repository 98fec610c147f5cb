import type { Block } from "../base/frame.js";
import { core } from "../base/module.js";

/** bindings/embind/diagnostics.cpp */
export const diagnosticsCore = core<{
  coverageLawSummary(n: number, alpha: number, delta: number, out: Block): void;
  coverageLawDensity(n: number, rank: number, coverage: number): number;
  coverageLawCdf(n: number, rank: number, coverage: number): number;
  coverageLawQuantile(n: number, rank: number, level: number): number;
  coverageLawCounts(n: number, rank: number, masses: Block): void;
  calibrationSize(alpha: number, tolerance: number, confidence: number): number;
  stratify(values: Block, count: number, strata: Block, ranges: Block): void;
  coverageGap(coverages: Block, alpha: number): number;
  worstSlab(
    features: Block,
    covered: Block,
    share: number,
    directions: number,
    seed: number,
    direction: Block,
    out: Block,
  ): void;
}>;
