import { place, refuse } from "../base/error.js";
import { readVector } from "../base/inputs/arrays.js";
import { readOptions, readShare } from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import type { PredictOptions } from "../calibration/types.js";
import { evaluate, type Summary } from "../sets/evaluate.js";
import type { Sets } from "../sets/sets.js";

export interface CoveragePoint extends Summary {
  alpha: number;
}

const ALPHAS = [0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5];

/** Coverage and size at each alpha, for any calibration or fitted model. `data` is as for `predict`. */
export function coverageCurve<Data, Truth>(
  model: { predict(data: Data, options?: PredictOptions): Sets<unknown, Truth> },
  data: Data,
  y: Truth,
  options?: { alphas?: Vector },
): CoveragePoint[] {
  if (typeof model?.predict !== "function")
    refuse("model", "must be a calibration or a fitted model", model);
  const { alphas = ALPHAS } = readOptions(options, ["alphas"]);
  const levels = Array.from(readVector(alphas, "alphas").toFloat64(), (alpha, row) =>
    readShare(alpha, place("alphas", row)),
  );
  return levels.map((alpha) => ({ alpha, ...evaluate(model.predict(data, { alpha }), y) }));
}
