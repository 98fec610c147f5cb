import type { Block } from "../base/frame.js";
import { core } from "../base/module.js";

/** bindings/embind/metrics.cpp */
export const metricsCore = core<{
  checkIntervals(lower: Block, upper: Block): void;
  intervalSizes(lower: Block, upper: Block, out: Block): void;
  intervalsContain(lower: Block, upper: Block, empty: Block, y: Block, out: Block): void;
  intervalScores(lower: Block, upper: Block, y: Block, alpha: number, out: Block): void;
  addOutcomes(
    covered: Block,
    sizes: Block,
    empty: Block,
    scores: Block,
    groups: Block,
    totals: Block,
  ): void;
  summarize(totals: Block, confidence: number, out: Block): void;
}>;
