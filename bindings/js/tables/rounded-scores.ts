// With a row's features, its exact score would give its target away. So a fit rounds its scores up.
import { call } from "../base/frame.js";
import type { NativeKind } from "../base/held.js";
import { VERSION } from "../base/saving.js";
import { Calibration } from "../calibration/calibration.js";
import core from "../generated/learners/regressor.js";
import type { Calibrated as Native } from "../generated/types.js";

export function roundedUp(scores: Float64Array): Float64Array {
  const rounded = new Float64Array(scores.length);
  call((frame) => core().roundUp(frame.copyBack(frame.all(scores), rounded)));
  return rounded;
}

export function withRoundedScores<Method extends Native>(
  kind: NativeKind<Method>,
  { state, shared }: Calibration<Method>,
): Calibration<Method> {
  const calibration = { ...shared, scores: shared.scores.map(roundedUp) };
  return Calibration.restore(kind, { ...state, calibration }, VERSION);
}
