import { refuse } from "../base/error.js";
import { type Block, call, type Frame, forEachChunk, NONE } from "../base/frame.js";
import { readVector } from "../base/inputs/arrays.js";
import { readOptions, readShare } from "../base/inputs/fields.js";
import { LabelIndex, readLabelList } from "../base/inputs/labels.js";
import type { Labels } from "../base/inputs/types.js";
import core from "../generated/sets/evaluate.js";
import intervalCore from "../generated/sets/intervals.js";
import { Intervals } from "./intervals.js";
import { LabelSets } from "./label-sets.js";
import { Sets } from "./sets.js";

export interface Summary {
  count: number;
  /** The share of sets that hold their outcome. */
  coverage: number;
  /** The exact (Clopper-Pearson) confidence interval of the coverage. */
  coverageInterval: [number, number];
  /** `Infinity` if any set is unbounded. */
  meanSize: number;
  emptyRate: number;
  unboundedRate: number;
  /** For label sets: the share with exactly one label. */
  singletonRate?: number;
  /** For intervals: mean width, plus 2 / alpha times the distance of each miss. Lower is better. */
  intervalScore?: number;
}

export interface Evaluation extends Summary {
  /** The same for each group, if groups were given. */
  groups?: Record<string, Summary>;
}

export interface EvaluateOptions {
  groups?: Labels;
  /** The level of `coverageInterval`. Default 0.95. */
  confidence?: number;
}

function summarize(sets: object, totals: Float64Array, confidence: number): Summary {
  const all = call((frame) => core().summarize(frame.all(totals, core().totalColumns), confidence));
  const { count, coverage, coverageInterval, meanSize, emptyRate, unboundedRate } = all;
  const summary: Summary = {
    count,
    coverage,
    coverageInterval,
    meanSize,
    emptyRate,
    unboundedRate,
  };
  if (sets instanceof LabelSets) summary.singletonRate = all.singletonRate;
  if (sets instanceof Intervals) summary.intervalScore = all.intervalScore;
  return summary;
}

type Flags = Block<Uint8Array>;
type Doubles = Block<Float64Array>;
type Loader = (chunk: Frame) => [covered: Flags, sizes: Doubles, empty: Flags, scores: Doubles];

function loadSets<Truth>(sets: Sets<unknown, Truth>, y: Truth): Loader {
  const covered = sets.contains(y);
  const { sizes, empty } = sets;
  return (chunk) => [chunk.rows(covered), chunk.rows(sizes), chunk.rows(empty), NONE];
}

/** Intervals also have an interval score, and need no array of their own length. */
function loadIntervals(sets: Intervals, y: unknown): Loader {
  const given = readVector(y, "y", { field: "the sets", length: sets.length });
  return (chunk) => {
    const [lower, upper] = [chunk.rows(sets.lower), chunk.rows(sets.upper)];
    const empty = chunk.rows(sets.empty);
    const covered = chunk.scratch(Uint8Array, chunk.count);
    const sizes = chunk.scratch(Float64Array, chunk.count);
    const scores = chunk.scratch(Float64Array, chunk.count);
    const outcomes = chunk.input(given);
    intervalCore().intervalsContain(lower, upper, empty, outcomes, covered);
    intervalCore().intervalSizes(lower, upper, sizes);
    core().intervalScores(lower, upper, outcomes, sets.alpha, scores);
    return [covered, sizes, empty, scores];
  };
}

/** Measures prediction sets against outcomes that calibration has not seen. */
export function evaluate<Truth>(
  sets: Sets<unknown, Truth>,
  y: Truth,
  options?: EvaluateOptions,
): Evaluation {
  if (!(sets instanceof Sets)) refuse("sets", "must be a result of predict", sets);
  if (sets.length === 0) refuse("sets", "must have at least 1 row", 0);
  const fields = readOptions(options, ["groups", "confidence"]);
  const confidence = readShare(fields.confidence, "confidence", 0.95);
  const like = { field: "the sets", length: sets.length };
  const index = fields.groups === undefined ? undefined : new LabelIndex();
  const groups = index?.encode(readLabelList(fields.groups, "groups", like), "groups");
  const load = sets instanceof Intervals ? loadIntervals(sets, y) : loadSets(sets, y);

  const columns = core().totalColumns;
  const totals = new Float64Array((index?.labels.length ?? 1) * columns);
  call((frame) => {
    const running = frame.copyBack(frame.all(totals, columns), totals);
    forEachChunk(sets.length, 48, (chunk) => {
      core().addOutcomes(...load(chunk), chunk.rows(groups), running);
    });
  });

  const overall = summarize(sets, totals, confidence);
  if (!index) return overall;
  const byGroup = index.labels.map((label, code) => {
    return [
      label,
      summarize(sets, totals.subarray(code * columns, (code + 1) * columns), confidence),
    ];
  });
  return { ...overall, groups: Object.fromEntries(byGroup) };
}
