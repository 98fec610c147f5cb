// The choice of classification score.
import {
  type Fields,
  namesOf,
  readBoolean,
  readChoice,
  readNumber,
  readSeed,
  readWhole,
} from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import core from "../generated/classification/class_score.js";
import type { ClassScore } from "../generated/types.js";

export type ClassScoreName = "lac" | "aps" | "raps" | "saps" | "topk" | "margin";

export interface ClassScoreOptions {
  /** Default "lac", which gives the smallest sets on average. */
  score?: ClassScoreName;
  /** Break ties by a draw made from the seed and the row. Default true for APS, RAPS and SAPS. */
  randomized?: boolean;
  seed?: number;
  /** What each further rank costs. Default 0.01 for RAPS and 0.2 for SAPS. */
  penalty?: number;
  /** The ranks that RAPS does not penalise. Default 1. */
  freeRanks?: number;
}

/** @internal */
export const CLASS_SCORE_OPTIONS = ["score", "randomized", "seed", "penalty", "freeRanks"];

const usualScores: Partial<Record<ClassScoreName, ClassScore>> = {};
let allNames: ClassScoreName[] | undefined;

/** @internal */
export function readClassScore(options: Fields): ClassScore {
  allNames ??= namesOf(core().ClassMethod);
  const name = readChoice(options.score, "score", allNames);
  usualScores[name] ??= core().usualClassScore(core().ClassMethod[name]);
  const usual = usualScores[name];
  const isPenalty = (value: number) => value >= 0 && value <= 1e6;
  return {
    ...usual,
    randomized: readBoolean(options.randomized, "randomized", usual.randomized),
    seed: readSeed(options.seed),
    penalty: readNumber(
      options.penalty,
      "penalty",
      "must be a number from 0 to 1e6",
      isPenalty,
      usual.penalty,
    ),
    freeRanks: readWhole(options.freeRanks, "freeRanks", 0, limits.columns, usual.freeRanks),
  };
}
