// Turns examples into each group's thresholds.

import { place, refuse } from "../base/error.js";
import { call } from "../base/frame.js";
import { type LabelIndex, readLabel } from "../base/inputs/labels.js";
import { oneRowOfEach } from "../calibration/clusters.js";
import { Calibration } from "../legacy/calibration.js";
import { Strata } from "../legacy/strata.js";
import { answerText } from "./answer-text.js";
import { type Ranked, readArray, readCandidates, readRow } from "./candidates.js";
import { llmCore } from "./core.js";
import { answers, type Cell, judge, type Rule, type Standing, standing } from "./gate-rule.js";
import { isRecord } from "./records.js";

const CURVE_POINTS = 50;
/** The share of examples that may fall short of the usual number of samples without lowering it. */
const STRAY_SHARE = 0.05;
const FIELDS = ["candidates", "truth", "group", "cluster"];

/** All that calibration needs of an example. */
export interface Example extends Standing {
  /** Of the likeliest right candidate: 0 if none is right, NaN without a truth. */
  truthProbability: number;
  /** Whether the most likely candidate is wrong. */
  wrong: boolean;
  group: unknown;
  cluster: unknown;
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
export function readExamples(value: unknown, rule: Rule, needTruth: boolean): Example[] {
  const list = readArray(value, "examples", "{ candidates, truth }");
  const labelled = needTruth || (isRecord(list[0]) && list[0].truth !== undefined);
  const examples: Example[] = [];
  for (let row = 0, { length } = list; row < length; row++) {
    const { candidates, truth, group, cluster } = readRow(list[row], "examples", row, FIELDS);
    const ranked = readCandidates(candidates, row);
    if (!labelled && truth !== undefined) {
      refuse(place("truth", row), "must be left out, as in row 0", truth);
    }
    const right = labelled ? findTruth(ranked, truth, row) : -1;
    const truthProbability = right >= 0 ? ranked[right].probability : labelled ? 0 : Number.NaN;
    const { confidence, rival, samples } = standing(rule, ranked);
    examples.push({
      confidence,
      rival,
      samples,
      truthProbability,
      wrong: right !== 0,
      group,
      cluster,
    });
  }
  return examples;
}

/** The number of samples that nearly all the examples reach. It does not depend on their truths. */
function usualSamples(examples: readonly Example[]): number {
  if (!examples.some(({ samples }) => samples > 0)) return 0;
  const answered = examples.filter(({ confidence }) => confidence > 0);
  const counts = Float64Array.from(answered, ({ samples }) => samples).sort();
  return counts[Math.floor(STRAY_SHARE * counts.length)] ?? 0;
}

/** The examples that a gate could answer, as C++ takes them. */
function topAnswers(examples: readonly Example[], minSamples = 0): [Float64Array, Uint8Array] {
  const confidences = new Float64Array(examples.length);
  const wrong = new Uint8Array(examples.length);
  let count = 0;
  for (const example of examples) {
    if (example.confidence === 0 || example.samples < minSamples) continue;
    confidences[count] = example.confidence;
    wrong[count++] = Number(example.wrong);
  }
  return [confidences.subarray(0, count), wrong.subarray(0, count)];
}

function fitCell(
  examples: readonly Example[],
  rule: Rule,
  minProbability: number,
  groups: number,
): Cell {
  const size = examples.length;
  const cell = {
    minConfidence: Infinity,
    minProbability,
    size,
    answered: 0,
    wrong: 0,
    missed: 0,
    needed: 0,
    minSamples: usualSamples(examples),
  };
  if (rule.alpha === undefined) {
    const [confidences, wrong] = topAnswers(examples, cell.minSamples);
    const needed = new Float64Array(1);
    cell.minConfidence = call((frame) =>
      llmCore().certifyErrorRate(
        frame.all(confidences),
        frame.all(wrong),
        rule.maxError,
        rule.delta,
        groups,
        rule.seed,
        frame.out(needed),
      ),
    );
    // Only the examples with an answer count towards it.
    cell.needed = size === 0 ? needed[0] : Math.ceil((needed[0] * size) / confidences.length);
  }
  for (const example of examples) {
    const answered = answers(judge(rule, cell, example));
    cell.answered += Number(answered);
    cell.wrong += Number(answered && example.wrong);
    cell.missed += Number(example.truthProbability === 0);
  }
  if (rule.alpha !== undefined && minProbability === 0) {
    cell.needed = llmCore().examplesForBoundedSets(size, cell.missed, rule.alpha, rule.delta ?? 0);
  }
  return cell;
}

export interface Fit {
  groups: LabelIndex | undefined;
  cells: Cell[];
  /** The confidence, answers and wrong answers of each point in turn. */
  curve: Float64Array;
}

export function fitGate(examples: readonly Example[], rule: Rule): Fit {
  const labelsOf = (field: "group" | "cluster") =>
    examples.some((example) => example[field] !== undefined)
      ? examples.map((example, row) => readLabel(example[field], field, row))
      : undefined;
  const conditions = { groups: labelsOf("group"), clusters: labelsOf("cluster") };
  const strata = Strata.read(conditions, { field: "examples", length: examples.length });
  const { cells: codes, clusters } = strata;
  if (clusters) {
    // The exact tests need independent examples.
    const drawn = Array.from(oneRowOfEach(codes, clusters), (row) => ({
      ...examples[row],
      cluster: undefined,
    }));
    return fitGate(drawn, rule);
  }
  const members = strata.groups?.labels.map((): Example[] => []);
  const scores = new Float64Array(examples.length);
  for (let row = 0; row < examples.length; row++) {
    if (members && codes) members[codes[row]].push(examples[row]);
    // A truth that is not a candidate has probability 0: the worst score.
    scores[row] = -examples[row].truthProbability;
  }
  // The error rule's sets only advise whoever takes over.
  const level = rule.alpha === undefined ? { alpha: rule.maxError, delta: undefined } : rule;
  const thresholds = new Calibration([scores], strata, level).thresholds(level.alpha, 0);
  const cells = (members ?? [examples]).map((own, i, all) =>
    fitCell(own, rule, Math.max(-thresholds[i], 0), all.length),
  );
  const [confidences, wrong] = topAnswers(examples);
  const curve = call((frame) => {
    const out = frame.scratch(Float64Array, 3 * CURVE_POINTS);
    return frame.read(out, llmCore().errorCurve(frame.all(confidences), frame.all(wrong), out));
  });
  return { groups: strata.groups, cells, curve };
}
