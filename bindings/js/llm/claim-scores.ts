import { call } from "../base/frame.js";
import core from "../generated/llm/claim_filter.js";

/** For each run of claims from one of `starts` to the next, the highest confidence of a false one. */
export function scoreClaims(
  confidences: Float64Array,
  correct: Uint8Array,
  starts: Int32Array,
): Float64Array {
  return call((frame) =>
    core().ClaimFilter.score(frame.all(confidences), frame.all(correct), frame.all(starts)),
  );
}
