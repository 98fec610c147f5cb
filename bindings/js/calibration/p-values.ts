import { forEachChunk } from "../base/frame.js";
import type { Numbers } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import type { Calibration } from "./calibration.js";
import { Query } from "./query.js";

/** The p-value of one score a row, under the groups and weights that `data` has. */
export function pValuesOf(calibration: Calibration, data: Fields, scores: Numbers): Float64Array {
  const query = new Query(calibration, data, scores);
  const values = new Float64Array(scores.length);
  forEachChunk(scores.length, 16, (chunk) =>
    calibration.native.pValuesOfScores(chunk.input(scores), query.load(chunk), chunk.out(values)),
  );
  return values;
}
