import type { Block } from "../base/frame.js";
import { core } from "../base/module.js";

/** bindings/embind/llm.cpp */
export const llmCore = core<{
  certifyErrorRate(
    confidences: Block,
    wrong: Block,
    maxError: number,
    delta: number,
    groups: number,
    seed: number,
    likelyNeeded: Block,
  ): number;
  errorCurve(confidences: Block, wrong: Block, out: Block): number;
  examplesForBoundedSets(size: number, missed: number, alpha: number, delta: number): number;
  claimScores(confidences: Block, correct: Block, starts: Block, scores: Block): void;
}>;
