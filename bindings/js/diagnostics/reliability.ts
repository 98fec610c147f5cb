// Whether probabilities mean what they say. Use rows that neither training nor calibration has seen.
import { call } from "../base/frame.js";
import {
  readChoice,
  readFields,
  readOptions,
  readShare,
  readWhole,
} from "../base/inputs/fields.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { ClassMatrix, Label, Labels } from "../base/inputs/types.js";
import { findClasses, readClassMatrix } from "../classification/class-matrix.js";
import core from "../generated/diagnostics/reliability.js";

export type ReliabilityData = ClassMatrix & { y: Labels };

export interface ReliabilityOptions {
  /** The label of each column. Without it, labels are column indices. */
  classes?: readonly Label[];
  /** The class to look at. By default the second of two, or each row's likeliest among more. */
  label?: Label;
  /** The most bins to make. Default 10. */
  bins?: number;
  /** Bins of equal width, which is the default, or with about equal numbers of rows. */
  binning?: "width" | "count";
  /** The level of each bin's `interval`. Default 0.95. */
  confidence?: number;
}

/** The rows whose probability lies from `min` to `max`. */
export interface ReliabilityBin {
  min: number;
  max: number;
  count: number;
  /** Their mean probability. */
  predicted: number;
  /** The share of them in which the class occurred. */
  observed: number;
  /** A Clopper-Pearson interval around `observed`. */
  interval: [number, number];
}

export interface Reliability {
  /** Those that have rows, in rising order. */
  bins: ReliabilityBin[];
  expectedCalibrationError: number;
  brierScore: number;
}

/** How often a class occurs, among the rows that give it each probability. */
export function reliabilityCurve(data: ReliabilityData, options?: ReliabilityOptions): Reliability {
  const fields = readFields(data, "data", ["probabilities", "y", "logits"]);
  const settings = readOptions(options, ["bins", "binning", "classes", "label", "confidence"]);
  const [classes, flatRows] = findClasses(fields, settings.classes, false);
  const matrix = readClassMatrix(fields, classes, flatRows, "one for each of the classes");
  checkLimit(matrix.field, "heldValues", matrix.length * matrix.columns);
  const y = classes.encode(fields.y, "y", matrix);
  const flat = call((frame) =>
    core().reliability(
      frame.input(matrix),
      matrix.field === "logits",
      frame.all(y),
      readWhole(settings.bins, "bins", 1, 10_000, 10),
      readChoice(settings.binning, "binning", ["width", "count"]) === "count",
      settings.label === undefined ? -1 : classes.encode([settings.label], "label")[0],
      readShare(settings.confidence, "confidence", 0.95),
    ),
  );
  const bins: ReliabilityBin[] = [];
  for (let at = 2; at < flat.length; at += 7) {
    const [min, max, count, predicted, observed, low, high] = flat.subarray(at);
    bins.push({ min, max, count, predicted, observed, interval: [low, high] });
  }
  return { bins, expectedCalibrationError: flat[0], brierScore: flat[1] };
}

/** The mean distance of the reliability curve from the diagonal, over rows. */
export function expectedCalibrationError(
  data: ReliabilityData,
  options?: ReliabilityOptions,
): number {
  return reliabilityCurve(data, options).expectedCalibrationError;
}

/** The mean squared error of the probabilities: of one class, or summed over more than two. */
export function brierScore(data: ReliabilityData, options?: ReliabilityOptions): number {
  return reliabilityCurve(data, options).brierScore;
}
