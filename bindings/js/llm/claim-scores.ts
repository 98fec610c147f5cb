import { forEachChunk } from "../base/frame.js";
import core from "../generated/llm/claim_filter.js";

/** Writes one list's claims from `at` on, and returns where they end. It may leave some out. */
type WriteClaims = (
  row: number,
  confidences: Float64Array,
  correct: Uint8Array,
  at: number,
) => number;

/**
 * For each list, the highest confidence of a false claim. The lists have `total` claims. They are
 * read a chunk at a time, because new memory for them all would take as long as the reading.
 */
export function scoreClaims(
  lists: readonly (readonly unknown[])[],
  total: number,
  write: WriteClaims,
): Float64Array {
  const scores = new Float64Array(lists.length);
  let confidences = new Float64Array(0);
  let correct = new Uint8Array(0);
  forEachChunk(lists.length, 12 + (9 * total) / lists.length, (chunk) => {
    const { start, end } = chunk;
    let room = 0;
    for (let row = start; row < end; row++) room += lists[row].length;
    if (room > correct.length) {
      confidences = new Float64Array(room);
      correct = new Uint8Array(room);
    }
    const starts = new Int32Array(chunk.count + 1);
    let at = 0;
    for (let row = start; row < end; starts[++row - start] = at)
      at = write(row, confidences, correct, at);
    const claims = [confidences.subarray(0, at), correct.subarray(0, at)] as const;
    scores.set(
      core().ClaimFilter.score(chunk.all(claims[0]), chunk.all(claims[1]), chunk.all(starts)),
      start,
    );
  });
  return scores;
}
