import { refuse } from "../base/error.js";
import { type Block, call, type Frame, forEachChunk, NONE } from "../base/frame.js";
import { readVector } from "../base/inputs/arrays.js";
import { readOptions, readShare } from "../base/inputs/fields.js";
import { LabelIndex, readLabelList } from "../base/inputs/labels.js";
import type { Labels } from "../base/inputs/types.js";
import { metricsCore } from "./core.js";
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

/** kTotalColumns */
const COLUMNS = 7;

function summarize(sets: object, totals: Float64Array, confidence: number): Summary {
  const fields = new Float64Array(9);
  call((f) => metricsCore().summarize(f.all(totals, COLUMNS), confidence, f.out(fields)));
  const [
    count,
    coverage,
    low,
    high,
    meanSize,
    emptyRate,
    singletonRate,
    unboundedRate,
    intervalScore,
  ] = fields;
  return {
    count,
    coverage,
    coverageInterval: [low, high],
    meanSize,
    emptyRate,
    unboundedRate,
    ...(sets instanceof LabelSets && { singletonRate }),
    ...(sets instanceof Intervals && { intervalScore }),
  };
}

type Loader = (chunk: Frame) => [covered: Block, sizes: Block, empty: Block, scores: Block];

function loadSets<Truth>(sets: Sets<unknown, Truth>, y: Truth): Loader {
  const covered = sets.contains(y);
  const { sizes, empty } = sets;
  return (chunk) => [chunk.rows(covered), chunk.rows(sizes), chunk.rows(empty), NONE];
}

/** Intervals also have an interval score, and need no array of their own length. */
function loadIntervals(sets: Intervals, y: unknown): Loader {
  const given = readVector(y, "y", { field: "the sets", length: sets.length });
  return (chunk) => {
    const [lower, upper, empty] = [sets.lower, sets.upper, sets.empty].map((part) =>
      chunk.rows(part),
    );
    const [covered, sizes, scores] = [Uint8Array, Float64Array, Float64Array].map((kind) =>
      chunk.scratch(kind, chunk.count),
    );
    const outcomes = chunk.input(given);
    metricsCore().intervalsContain(lower, upper, empty, outcomes, covered);
    metricsCore().intervalSizes(lower, upper, sizes);
    metricsCore().intervalScores(lower, upper, outcomes, sets.alpha, scores);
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

  const totals = new Float64Array((index?.labels.length ?? 1) * COLUMNS);
  call((frame) => {
    const running = frame.copyBack(frame.all(totals, COLUMNS), totals);
    forEachChunk(sets.length, 48, (chunk) => {
      metricsCore().addOutcomes(...load(chunk), chunk.rows(groups), running);
    });
  });

  const overall = summarize(sets, totals, confidence);
  if (!index) return overall;
  const byGroup = index.labels.map((label, code) => {
    return [
      label,
      summarize(sets, totals.subarray(code * COLUMNS, (code + 1) * COLUMNS), confidence),
    ];
  });
  return { ...overall, groups: Object.fromEntries(byGroup) };
}
