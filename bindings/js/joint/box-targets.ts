// Scores and bounds each target of a box, from point predictions or from distributions.
import { refuse } from "../base/error.js";
import { type Block, type Frame, forEachChunk, NONE } from "../base/frame.js";
import { checkLength, type Numbers, type Sized } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import { distributionCore, jointCore } from "../distributions/core.js";
import { Forecasts } from "../distributions/forecasts.js";
import { bandCore } from "../legacy/band.js";
import { MOST_TARGETS, readTargets } from "./joint-shape.js";

const WHOLE_LINE = [-Infinity, Infinity] as const;

/** The rows of a call, as a way to score and to bound each target of a chunk. */
export interface Targets extends Sized {
  readonly count: number;
  readonly bytesPerRow: number;
  load(chunk: Frame): {
    score(target: number, y: Block, out: Block): void;
    bound(target: number, thresholds: Block, out: [lower: Block, upper: Block, empty: Block]): void;
  };
}

/** `scales` has a row for each row, or is the one row that all share. */
export function pointTargets(predictions: Numbers, scales: Numbers | Float64Array): Targets {
  const { field, length, columns: count } = predictions;
  const load: Targets["load"] = (chunk) => {
    const centres = chunk.input(predictions);
    jointCore().checkPredictionsAndY(centres, NONE);
    const spreads = scales instanceof Float64Array ? chunk.all(scales, count) : chunk.input(scales);
    const [centre, spread] = [0, 1].map(() => chunk.scratch(Float64Array, chunk.count));
    const band = (target: number) => {
      jointCore().takeColumn(centres, target, centre);
      jointCore().takeColumn(spreads, target, spread);
      return [centre, centre, spread] as const;
    };
    return {
      score: (target, y, out) => bandCore().bandScores(...band(target), y, 0, ...WHOLE_LINE, out),
      bound: (target, thresholds, out) =>
        bandCore().bandIntervals(...band(target), thresholds, thresholds, ...WHOLE_LINE, ...out),
    };
  };
  return { field, length, count, bytesPerRow: 24 * count + 32, load };
}

export function forecastTargets(list: unknown): Targets {
  if (!Array.isArray(list) || list.length < 1 || list.length > MOST_TARGETS) {
    refuse(
      "distributions",
      `must be an array of 1 to ${MOST_TARGETS} distributions, one for each target`,
      list,
    );
  }
  const all = Array.from(list, (entry, target) => new Forecasts(entry, `distributions[${target}]`));
  for (const forecasts of all) checkLength(forecasts.field, forecasts.length, all[0]);
  const native = distributionCore();
  return {
    field: all[0].field,
    length: all[0].length,
    count: all.length,
    bytesPerRow: all.reduce((total, forecasts) => total + forecasts.bytesPerRow, 32),
    load: (chunk) => ({
      score: (target, y, out) =>
        native.pitScores(...all[target].load(chunk), y, 0, ...WHOLE_LINE, 0, out),
      bound: (target, thresholds, out) =>
        native.pitIntervals(
          ...all[target].load(chunk),
          thresholds,
          thresholds,
          ...WHOLE_LINE,
          0,
          ...out,
        ),
    }),
  };
}

export function largestScores(data: Fields, targets: Targets): Float64Array {
  const y = readTargets(data.y, "y", targets.count);
  checkLength("y", y.length, targets);
  const scores = new Float64Array(y.length);
  forEachChunk(y.length, targets.bytesPerRow, (chunk) => {
    const { score } = targets.load(chunk);
    const [outcomes, largest] = [chunk.input(y), chunk.out(scores)];
    const [outcome, own] = [0, 1].map(() => chunk.scratch(Float64Array, chunk.count));
    jointCore().checkPredictionsAndY(NONE, outcomes);
    for (let target = 0; target < targets.count; target++) {
      jointCore().takeColumn(outcomes, target, outcome);
      score(target, outcome, target === 0 ? largest : own);
      if (target > 0) jointCore().keepLargest(own, largest);
    }
  });
  return scores;
}
