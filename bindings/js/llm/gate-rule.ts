// A gate's rule, and what it does with one question's candidates.
import { CoversetError } from "../base/error.js";
import { type Fields, readSeed, readShare, readWhole } from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import { isUsable, type Ranked } from "./candidates.js";
import type { Reason } from "./gate-types.js";

export type Rule =
  | { maxError: number; delta: number; seed: number; alpha?: undefined; maxSetSize?: undefined }
  | { alpha: number; delta: number | undefined; maxSetSize: number; maxError?: undefined };

export const RULE_OPTIONS = ["maxError", "delta", "alpha", "maxSetSize", "seed"];

export function readRule({ maxError, delta, alpha, maxSetSize, seed }: Fields): Rule {
  if (alpha === undefined && maxSetSize === undefined) {
    return {
      maxError: readShare(maxError, "maxError", 0.1),
      delta: readShare(delta, "delta", 0.05),
      seed: readSeed(seed),
    };
  }
  if (maxError !== undefined || seed !== undefined) {
    throw new CoversetError(
      "invalid-option",
      "options: maxError and seed belong to the error rule, alpha and maxSetSize to the set rule. Choose one rule. To limit the share of wrong answers, use maxError.",
    );
  }
  return {
    alpha: readShare(alpha, "alpha", 0.1),
    delta: delta === undefined ? undefined : readShare(delta, "delta"),
    maxSetSize: readWhole(maxSetSize, "maxSetSize", 1, limits.columns, 1),
  };
}

/** One group's thresholds, and its counts among the calibration examples. */
export interface Cell {
  /** Under the error rule, the least confidence that is answered. Infinity if none is. */
  minConfidence: number;
  /** The least probability in a set. At 0 the set could be anything. */
  minProbability: number;
  size: number;
  answered: number;
  wrong: number;
  /** Examples whose truth had no probability. */
  missed: number;
  /** If the group never answers, the examples that would change that; else 0. */
  needed: number;
  /** The fewest samples that are answered, or 0 if the examples did not come from samples. */
  minSamples: number;
}

/** How many of the ranked candidates are in the set. */
export function setSize(ranked: readonly Ranked[], cell: Cell | undefined): number {
  const least = cell?.minProbability ?? 0;
  let size = 0;
  while (size < ranked.length && ranked[size].probability >= least) size++;
  return size;
}

/** What a decision rests on. */
export interface Standing {
  /** Of the most likely candidate, or 0 if that is no usable answer. */
  confidence: number;
  /** Of the first candidate that would make the set too large. */
  rival: number;
  /** The number of samples behind the confidence, or 0. */
  samples: number;
}

export function standing(rule: Rule, ranked: readonly Ranked[]): Standing {
  const room = rule.maxSetSize ?? 1;
  return {
    confidence: ranked.length > 0 && isUsable(ranked[0]) ? ranked[0].probability : 0,
    rival: ranked.length > room ? ranked[room].probability : 0,
    samples: ranked.length > 0 ? ranked[0].samples : 0,
  };
}

export function judge(
  rule: Rule,
  cell: Cell | undefined,
  { confidence, rival, samples }: Standing,
): Reason {
  if (!cell) return "unseen-group";
  if (confidence === 0) return "no-answer";
  if (samples < cell.minSamples) return "too-few-samples";
  if (rule.alpha === undefined) {
    if (cell.minConfidence === Infinity) return "not-certified";
    return confidence >= cell.minConfidence ? "confident" : "low-confidence";
  }
  if (cell.minProbability === 0) return "unbounded-set";
  if (confidence < cell.minProbability) return "empty-set";
  return rival < cell.minProbability ? "small-set" : "large-set";
}

export function answers(reason: Reason): boolean {
  return reason === "confident" || reason === "small-set";
}
