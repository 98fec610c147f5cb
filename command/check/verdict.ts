// Whether a trial's misses are too many for a promise that holds.
import { range, sum } from "d3-array";
import { combine, pooledPValue, pValueOf, type Tally } from "./evidence";
import { shuffled, type Trial } from "./trial";

/** Pooling takes time by the square of its cases, and more would add little to the tests of the parts. */
const MOST_POOLED = 20_000;

export interface Verdict extends Tally {
  holds: boolean;
  /** The least false-alarm rate at which these cases would fail. */
  pValue: number;
  /** Not even a miss in every case would have failed. */
  tooFew: boolean;
  /** The least likely first. */
  parts: (Tally & { name: string; pValue: number; holds: boolean })[];
}

type Cases = Pick<Trial, "hits" | "calibrated" | "parts" | "overlapping">;

function weigh({ hits, calibrated, parts: given, overlapping }: Cases, alpha: number) {
  const tally = (cases: number[], size?: number): Tally => ({
    count: cases.length,
    misses: cases.length - sum(cases, (k) => hits[k]),
    calibrated: size,
  });
  const all = tally(range(hits.length), calibrated);
  const parts = (given.length > 1 ? given : []).map(({ name, cases, calibrated: size }) => {
    const own = tally(cases, size);
    return { name, ...own, pValue: pValueOf(own, alpha) };
  });
  const pool = (): number => {
    const kept = hits.length > MOST_POOLED && new Set(shuffled(hits.length).slice(0, MOST_POOLED));
    const some = given.map((part) =>
      tally(
        kept && given.length > 1 ? part.cases.filter((k) => kept.has(k)) : part.cases,
        part.calibrated,
      ),
    );
    return some.length === 1 ? pValueOf(some[0], alpha) : pooledPValue(some, alpha);
  };
  const isApart = calibrated !== undefined && given.length > 0 && !overlapping;
  const whole = isApart ? pool() : pValueOf(all, alpha);
  return {
    ...all,
    parts,
    pValue: combine(
      whole,
      parts.map(({ pValue }) => pValue),
    ),
  };
}

/** If the promise holds, this says otherwise with a chance of at most `falseAlarm`. */
export function judge(cases: Cases, alpha: number, falseAlarm: number): Verdict {
  const { parts, ...all } = weigh(cases, alpha);
  const worst = (): number =>
    weigh({ ...cases, hits: new Uint8Array(cases.hits.length) }, alpha).pValue;
  const holds = all.pValue > falseAlarm;
  return {
    holds,
    ...all,
    tooFew: holds && worst() > falseAlarm,
    parts: parts
      .map((part) => ({ ...part, holds: 2 * parts.length * part.pValue > falseAlarm }))
      .sort((a, b) => a.pValue - b.pValue),
  };
}
