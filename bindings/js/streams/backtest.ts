import { refuse, type Warning } from "../base/error.js";
import { call } from "../base/frame.js";
import { readOptions, readShare } from "../base/inputs/fields.js";
import core from "../generated/streams/backtest.js";
import { Sets } from "../sets/sets.js";
import { part } from "./reply.js";

export interface LikelihoodRatioTest {
  statistic: number;
  /** A small value rejects the sets. */
  pValue: number;
}

export interface Backtest {
  steps: number;
  misses: number;
  expectedMisses: number;
  /** Kupiec's test that the miss rate is alpha. */
  kupiec: LikelihoodRatioTest;
  /** Christoffersen's test that misses do not cluster. */
  independence: LikelihoodRatioTest;
  /** Christoffersen's test of both at once. */
  conditionalCoverage: LikelihoodRatioTest;
  warnings: Warning[];
}

/** Tests sets in time order, such as a value-at-risk. `alpha` is by default the sets' own. */
export function backtest<Truth>(
  sets: Sets<unknown, Truth>,
  y: Truth,
  options?: { alpha?: number },
): Backtest {
  if (!(sets instanceof Sets)) {
    refuse("sets", "must be a result of predict or replay, or of Intervals.from", sets);
  }
  const alpha = readShare(readOptions(options, ["alpha"]).alpha, "alpha", sets.alpha);
  const covered = sets.contains(y);
  const steps = covered.length;
  const reply = call((frame) => core().backtest(frame.all(covered), alpha));
  const test = (at: number) => ({ statistic: part(reply, at), pValue: part(reply, at + 1) });
  const rough = part(reply, 2) === 1;
  const message = `${steps} steps at alpha ${alpha} expect fewer than 5 misses, so the p-values are rough. Test a longer stretch.`;
  return {
    steps,
    misses: part(reply, 0),
    expectedMisses: part(reply, 1),
    kupiec: test(3),
    independence: test(5),
    conditionalCoverage: test(7),
    warnings: rough ? [{ code: "too-few-points", message }] : [],
  };
}
