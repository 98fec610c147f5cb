// Coverage within parts of the test rows. The promise is an average, and these show what it hides.
import { place, refuse } from "../base/error.js";
import { call } from "../base/frame.js";
import { checkLength, readVector, type Sized } from "../base/inputs/arrays.js";
import { type Fields, readOptions, readWhole } from "../base/inputs/fields.js";
import { compareLabels } from "../base/inputs/label-order.js";
import { LabelIndex, readLabelList } from "../base/inputs/labels.js";
import type { Label, Labels, Vector } from "../base/inputs/types.js";
import core from "../generated/diagnostics/strata.js";
import { type EvaluateOptions, evaluate, type Summary } from "../sets/evaluate.js";
import type { Sets } from "../sets/sets.js";
import { rowsOf } from "./rows.js";

/** The rows whose value lies from `min` to `max`. Both are NaN for the rows that have none. */
export interface RangeStratum extends Summary {
  min: number;
  max: number;
}

export interface LabelStratum extends Summary {
  label: Label;
}

export interface StratifiedCoverage<Stratum> {
  strata: Stratum[];
  /** The mean distance of the strata's coverages from 1 - alpha. */
  gap: number;
  /** The stratum with the lowest coverage. */
  worst: Stratum;
}

export interface StrataOptions {
  /** The level of each `coverageInterval`. Default 0.95. */
  confidence?: number;
}

export interface BinOptions extends StrataOptions {
  /** The most strata to make. They hold about equal numbers of rows. Default 10. */
  bins?: number;
}

const MAX_BINS = 10_000;

function summarize<Truth, Name>(
  sets: Sets<unknown, Truth>,
  y: Truth,
  codes: Int32Array,
  names: Name[],
  { confidence }: Fields,
): StratifiedCoverage<Name & Summary> {
  const { groups = {} } = evaluate(sets, y, { groups: codes, confidence } as EvaluateOptions);
  const strata = names.map((name, code) => ({ ...name, ...groups[code] }));
  const coverages = Float64Array.from(strata, (stratum) => stratum.coverage);
  const { gap, worst } = call((frame) => core().unevenness(frame.all(coverages), sets.alpha));
  return { strata, gap, worst: strata[worst] };
}

function readValues(values: unknown, like: Sized): Float64Array {
  if (!Array.isArray(values)) return readVector(values, "values", like).toFloat64();
  checkLength("values", values.length, like);
  return Float64Array.from(values, (value, row) => {
    if (typeof value === "number") return value;
    const rule = "must be a number or null (for text, use coverageByGroup)";
    return value === null || value === undefined ? NaN : refuse(place("values", row), rule, value);
  });
}

/** Coverage in ranges of a number, such as a feature. Rows with NaN or null come last, together. */
export function coverageAlong<Truth>(
  sets: Sets<unknown, Truth>,
  y: Truth,
  values: Vector | readonly (number | null | undefined)[],
  options?: BinOptions,
): StratifiedCoverage<RangeStratum> {
  const numbers = readValues(values, rowsOf(sets));
  const fields = readOptions(options, ["bins", "confidence"]);
  const bins = readWhole(fields.bins, "bins", 1, MAX_BINS, 10);
  const codes = new Int32Array(numbers.length);
  const ends = call((frame) => core().stratify(frame.all(numbers), bins, frame.out(codes)));
  const names = Array.from({ length: ends.length / 2 }, (_, k) => ({
    min: ends[2 * k],
    max: ends[2 * k + 1],
  }));
  return summarize(sets, y, codes, names, fields);
}

/** Coverage among small and large sets. */
export function coverageBySize<Truth>(
  sets: Sets<unknown, Truth>,
  y: Truth,
  options?: BinOptions,
): StratifiedCoverage<RangeStratum> {
  rowsOf(sets);
  return coverageAlong(sets, y, sets.sizes, options);
}

function byLabel<Truth>(
  sets: Sets<unknown, Truth>,
  y: Truth,
  labels: unknown,
  field: string,
  options: unknown,
): StratifiedCoverage<LabelStratum> {
  const index = new LabelIndex();
  const codes = index.encode(readLabelList(labels, field, rowsOf(sets)), field);
  const names = index.labels.map((label) => ({ label }));
  const result = summarize(sets, y, codes, names, readOptions(options, ["confidence"]));
  result.strata.sort((a, b) => compareLabels(a.label, b.label));
  return result;
}

/** Coverage for each value of a text or integer column, in sorted order. */
export function coverageByGroup<Truth>(
  sets: Sets<unknown, Truth>,
  y: Truth,
  groups: Labels,
  options?: StrataOptions,
): StratifiedCoverage<LabelStratum> {
  return byLabel(sets, y, groups, "groups", options);
}

/** Coverage for each true class, in sorted order. */
export function coverageByClass(
  sets: Sets<unknown, Labels>,
  y: Labels,
  options?: StrataOptions,
): StratifiedCoverage<LabelStratum> {
  return byLabel(sets, y, y, "y", options);
}
