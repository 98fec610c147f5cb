// Reads a gate's rule, and picks out of one question's candidates what the rule looks at.
import { CoversetError } from "../base/error.js";
import { type Fields, readSeed, readShare, readWhole } from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import core from "../generated/llm/answer_gate.js";
import type { AnswerGate as Native } from "../generated/types.js";
import { isUsable, type Ranked } from "./candidates.js";
import type { Note } from "./gate-note.js";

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

/** A C++ gate without examples. */
export function createGate(rule: Rule, { model, promptHash }: Note): Native {
  const note = [model !== undefined, promptHash !== undefined, promptHash ?? 0] as const;
  return rule.alpha === undefined
    ? core().AnswerGate.ofErrorRule(rule, ...note)
    : core().AnswerGate.ofSetRule({ ...rule, delta: rule.delta ?? 0 }, ...note);
}

// These three are a GateStanding of cpp/llm/gate_rule.h.

export function confidenceOf(ranked: readonly Ranked[]): number {
  return ranked.length > 0 && isUsable(ranked[0]) ? ranked[0].probability : 0;
}

export function rivalOf(ranked: readonly Ranked[], { maxSetSize = 1 }: Rule): number {
  return ranked.length > maxSetSize ? ranked[maxSetSize].probability : 0;
}

export function samplesOf(ranked: readonly Ranked[]): number {
  return ranked.length > 0 ? ranked[0].samples : 0;
}
