import { forEachChunk } from "../base/frame.js";
import type { Numbers } from "../base/inputs/arrays.js";
import { calibrationCore } from "./core.js";

export function copyScores(given: Numbers): Float64Array {
  const scores = new Float64Array(given.length);
  forEachChunk(given.length, 8, (chunk) => {
    calibrationCore().checkScores(chunk.copyBack(chunk.input(given), scores, chunk.start));
  });
  return scores;
}
