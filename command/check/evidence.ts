// How surprising some misses are, if the promise holds.
import { coverageLaw } from "coverset";
import { min, sum } from "d3-array";

/** Separate cases, and how many of them went wrong. */
export interface Tally {
  count: number;
  misses: number;
  /**
   * For a promise that is an average over calibration sets: how many cases this one had. Without it,
   * the promise is a limit on the rate itself.
   */
  calibrated?: number;
}

/**
 * The chance of each number of misses. Coverage varies with the calibration set, by a Beta law. A
 * rank is rounded up, which promises more than was asked for at most sizes, so this takes the
 * smallest calibration set that allows as many misses as this one.
 */
function missLaw({ count, calibrated = 0 }: Tally, alpha: number): Float64Array {
  const allowed = Math.max(1, calibrated + 1 - coverageLaw(calibrated, { alpha }).rank);
  let size = Math.max(1, Math.floor(allowed / alpha) - 2);
  while (size + 1 - coverageLaw(size, { alpha }).rank < allowed) size++;
  return coverageLaw(size, { alpha }).coveredCounts(count).reverse();
}

/** The chance of so many misses or more. */
export function pValueOf(tally: Tally, alpha: number): number {
  const { count, misses } = tally;
  if (misses === 0) return 1;
  if (tally.calibrated !== undefined)
    return Math.min(1, sum(missLaw(tally, alpha).subarray(misses)));
  // The kth of n uniform draws is below alpha exactly when k or more of them are.
  return coverageLaw(count, { alpha: 1 - (misses - 0.5) / (count + 1) }).cdf(alpha);
}

/** The same for the total of parts that were calibrated apart, and so vary apart. */
export function pooledPValue(parts: Tally[], alpha: number): number {
  const misses = sum(parts, (part) => part.misses);
  if (misses === 0) return 1;
  // Entry j is the chance of j misses so far, and the last is that of as many as were seen, or more.
  let law = new Float64Array(misses + 1);
  law[0] = 1;
  for (const part of parts) {
    const own = missLaw(part, alpha);
    const next = new Float64Array(misses + 1);
    law.forEach((chance, before) => {
      if (chance === 0) return;
      for (let more = 0; more < own.length; more++)
        next[Math.min(misses, before + more)] += chance * own[more];
    });
    law = next;
  }
  return Math.min(1, law[misses]);
}

/** One p-value for all the tests: half the risk goes to the whole, and half is shared by the parts. */
export const combine = (whole: number, parts: number[]): number =>
  parts.length === 0 ? whole : Math.min(1, 2 * whole, 2 * parts.length * (min(parts) ?? 1));
