// Reads a gate's examples, and matches each truth with its candidates.
import { place, refuse } from "../base/error.js";
import type { Fields } from "../base/inputs/fields.js";
import { LabelIndex, readLabel } from "../base/inputs/labels.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { Label } from "../base/inputs/types.js";
import { answerText } from "./answer-text.js";
import { readArray, readCandidates, readRow } from "./candidates.js";
import { confidenceOf, type Rule, rivalOf, samplesOf } from "./gate-rule.js";
import { readSignals, signalNamesOf } from "./gate-signals.js";
import { isRecord, withLabel } from "./records.js";

const IN_POOL = ["candidates", "truth", "group", "cluster", "confidence", "correct"];
const FIELDS = [...IN_POOL, "signals", "labelProbability"];
/** kUnknownTruth and kRandomSample in C++. */
const UNKNOWN_TRUTH = -1;
const RANDOM_SAMPLE = -1;

/** The arrays are a GateRows of cpp/llm/gate_rows.h. */
export interface Examples {
  readonly graded: boolean;
  readonly confidences: Float64Array;
  readonly rivals: Float64Array | undefined;
  readonly samples: Float64Array | undefined;
  /** These two are missing if the examples have no labels. */
  readonly truthProbabilities: Float64Array | undefined;
  readonly wrong: Uint8Array | undefined;
  readonly signalNames: string[];
  readonly signals: Float64Array;
  readonly chances: Float64Array | undefined;
  /** Of a pool: each top answer, as it is compared. */
  readonly answers: string[];
  /** Unchecked, and missing if no example has one. */
  groups: unknown[] | undefined;
  clusters: unknown[] | undefined;
}

function truthKey(truth: unknown, row: number): string {
  return (
    answerText(truth, typeof truth === "string" ? "truth" : place("truth", row)) ||
    refuse(place("truth", row), "must be an answer that is not blank", truth)
  );
}

/** The rank of the likeliest right candidate, or -1. Of `correct: false` no more is known. */
export function findTruth(ranked: readonly { key: string }[], label: Fields, row: number): number {
  const { truth, correct } = label;
  if (correct !== undefined) return readGrade(label, row) && ranked.length > 0 ? 0 : -1;
  if (!Array.isArray(truth)) {
    const key = truthKey(truth, row);
    let rank = ranked.length - 1;
    while (rank >= 0 && ranked[rank].key !== key) rank--;
    return rank;
  }
  const keys = new Set<string>();
  for (const one of readArray(truth, "truth", "answers")) keys.add(truthKey(one, row));
  return ranked.findIndex((candidate) => keys.has(candidate.key));
}

/** Whether the answer was judged right. */
export function readGrade({ correct, truth }: Fields, row: number): boolean {
  if (typeof correct !== "boolean") refuse(place("correct", row), "must be true or false", correct);
  if (truth !== undefined) refuse(place("truth", row), "must be left out beside correct", truth);
  return correct;
}

export function readConfidence(confidence: unknown, row = -1): number {
  return Number.isFinite(confidence)
    ? (confidence as number)
    : refuse(place("confidence", row), "must be a finite number", confidence);
}

function readChance(chance: unknown, row: number): number {
  if (chance === "random") return RANDOM_SAMPLE;
  if (typeof chance === "number" && chance > 0 && chance <= 1) return chance;
  const rule = 'must be a number above 0 and at most 1, or "random", in every example or in none';
  return refuse(place("labelProbability", row), rule, chance);
}

function requireAbsent(value: unknown, field: string, row: number): void {
  if (value !== undefined) refuse(place(field, row), "must be left out, as in row 0", value);
}

/**
 * The first example decides what all of them have. Scores need no labels, and those of a pool are
 * not read.
 */
export function readExamples(
  value: unknown,
  rule: Rule,
  use: "calibrate" | "score" | "pool",
): Examples {
  const field = use === "pool" ? use : "examples";
  const shape = use === "pool" ? "{ candidates }" : "{ candidates, truth }";
  const list = readArray(value, field, shape);
  const first = isRecord(list[0]) ? list[0] : {};
  const graded = first.candidates === undefined && first.confidence !== undefined;
  const labelled =
    use === "calibrate" || (use === "score" && (first.truth ?? first.correct) !== undefined);
  const { length } = list;
  const column = (wanted: boolean) => (wanted ? new Float64Array(length) : undefined);
  const signalNames = signalNamesOf(first.signals);
  checkLimit("signals", "values", length * signalNames.length);
  const examples: Examples = {
    graded,
    confidences: new Float64Array(length),
    rivals: column(!graded),
    samples: column(!graded),
    truthProbabilities: column(labelled && !graded),
    wrong: labelled ? new Uint8Array(length) : undefined,
    signalNames,
    signals: new Float64Array(length * signalNames.length),
    chances: column(first.labelProbability !== undefined),
    answers: [],
    groups: undefined,
    clusters: undefined,
  };
  const { confidences, rivals, samples, truthProbabilities, wrong, chances } = examples;
  for (let row = 0; row < length; row++) {
    const example = readRow(list[row], field, row, use === "pool" ? IN_POOL : FIELDS);
    const { candidates, confidence, signals, labelProbability, group, cluster } = example;
    if (use === "score" && !labelled) {
      requireAbsent(example.truth, "truth", row);
      requireAbsent(example.correct, "correct", row);
    }
    if (rivals && samples) {
      const ranked = readCandidates(candidates, row);
      if (confidence !== undefined)
        refuse(place("confidence", row), "must be left out beside candidates", confidence);
      confidences[row] = confidenceOf(ranked);
      rivals[row] = rivalOf(ranked, rule);
      samples[row] = samplesOf(ranked);
      if (use === "pool") examples.answers.push(ranked[0]?.key ?? "");
      if (wrong && truthProbabilities) {
        const right = findTruth(ranked, example, row);
        wrong[row] = Number(right !== 0);
        if (right >= 0) truthProbabilities[row] = ranked[right].probability;
        else if (example.correct === false) truthProbabilities[row] = UNKNOWN_TRUTH;
      }
    } else {
      requireAbsent(candidates, "candidates", row);
      confidences[row] = readConfidence(confidence, row);
      if (wrong) wrong[row] = Number(!readGrade(example, row));
    }
    if (signals !== undefined || signalNames.length > 0)
      readSignals(signals, signalNames, examples.signals, row);
    if (chances) chances[row] = readChance(labelProbability, row);
    else requireAbsent(labelProbability, "labelProbability", row);
    examples.groups = withLabel(examples.groups, group, row, length);
    examples.clusters = withLabel(examples.clusters, cluster, row, length);
  }
  return examples;
}

export function readLabels(given: unknown[] | undefined, field: string): Label[] | undefined {
  return given && Array.from(given, (label, row) => readLabel(label, field, row));
}

/** The examples' groups and clusters as codes, and the label of each group's code. */
export function encodeLabels(examples: Examples) {
  const [groups, clusters] = [
    readLabels(examples.groups, "group"),
    readLabels(examples.clusters, "cluster"),
  ];
  const index = new LabelIndex();
  return {
    groups,
    groupCodes: groups && index.encode(groups, "groups"),
    distinct: index.labels,
    clusterCodes: clusters && new LabelIndex("clusters").encode(clusters, "clusters"),
  };
}
