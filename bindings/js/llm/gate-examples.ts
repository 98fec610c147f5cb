// Reads a gate's examples, and matches each truth with its candidates.
import { place, refuse } from "../base/error.js";
import { readLabel } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import { answerText } from "./answer-text.js";
import { type Ranked, readArray, readCandidates, readRow } from "./candidates.js";
import { confidenceOf, type Rule, rivalOf, samplesOf } from "./gate-rule.js";
import { isRecord } from "./records.js";

const FIELDS = ["candidates", "truth", "group", "cluster"];

/** The arrays are a GateRows of cpp/llm/gate_fit.h. */
export interface Examples {
  readonly labelled: boolean;
  readonly confidences: Float64Array;
  readonly rivals: Float64Array;
  readonly samples: Float64Array;
  readonly truthProbabilities: Float64Array;
  readonly wrong: Uint8Array;
  /** Unchecked, and missing if no example has one. */
  groups?: unknown[];
  clusters?: unknown[];
}

function truthKey(truth: unknown, row: number): string {
  return (
    answerText(truth, typeof truth === "string" ? "truth" : place("truth", row)) ||
    refuse(place("truth", row), "must be an answer that is not blank", truth)
  );
}

/** The rank of the likeliest right candidate, or -1. */
function findTruth(ranked: readonly Ranked[], truth: unknown, row: number): number {
  if (!Array.isArray(truth)) {
    const key = truthKey(truth, row);
    return ranked.findIndex((candidate) => candidate.key === key);
  }
  const keys = new Set<string>();
  for (const one of readArray(truth, "truth", "answers")) keys.add(truthKey(one, row));
  return ranked.findIndex((candidate) => keys.has(candidate.key));
}

/** With `needTruth` false, the first example decides whether all of them have one. */
export function readExamples(value: unknown, rule: Rule, needTruth: boolean): Examples {
  const list = readArray(value, "examples", "{ candidates, truth }");
  const labelled = needTruth || (isRecord(list[0]) && list[0].truth !== undefined);
  const { length } = list;
  const examples: Examples = {
    labelled,
    confidences: new Float64Array(length),
    rivals: new Float64Array(length),
    samples: new Float64Array(length),
    truthProbabilities: new Float64Array(length),
    wrong: new Uint8Array(length),
  };
  for (let row = 0; row < length; row++) {
    const { candidates, truth, group, cluster } = readRow(list[row], "examples", row, FIELDS);
    const ranked = readCandidates(candidates, row);
    if (!labelled && truth !== undefined) {
      refuse(place("truth", row), "must be left out, as in row 0", truth);
    }
    const right = labelled ? findTruth(ranked, truth, row) : -1;
    examples.confidences[row] = confidenceOf(ranked);
    examples.rivals[row] = rivalOf(ranked, rule);
    examples.samples[row] = samplesOf(ranked);
    if (right >= 0) examples.truthProbabilities[row] = ranked[right].probability;
    examples.wrong[row] = Number(right !== 0);
    if (group !== undefined) {
      examples.groups ??= new Array(length);
      examples.groups[row] = group;
    }
    if (cluster !== undefined) {
      examples.clusters ??= new Array(length);
      examples.clusters[row] = cluster;
    }
  }
  return examples;
}

export function readLabels(given: unknown[] | undefined, field: string): Label[] | undefined {
  return given && Array.from(given, (label, row) => readLabel(label, field, row));
}
