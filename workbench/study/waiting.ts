// New rows that a tracker must predict long after it last heard an outcome.
import { SplitConformal, type TrackerOptions } from "coverset";
import { mean, range } from "d3-array";
import { level, percent, whole } from "../base/format";
import type { Feed } from "./feeds";
import { shownInterval } from "./fixed";
import { sizeOf, sliceOf, stepsOf, Trackers } from "./follow";
import type { Context, Memory, Shown } from "./trained";

/** So few rows after its last outcome, a tracker is as good as fresh. */
export const FRESH_ROWS = 10;
/** A calibration's file holds these rows, so they are few. */
export const LONGEST_REPLAY = 5000;
const MOST_TRIALS = 20;

/** The latest held-out rows, and the trackers as they were before them. */
export type Replay = NonNullable<Memory["replay"]>;

export function replayOf({ calibration, heldOut, alpha }: Context, feed: Feed): Replay {
  const cut = Math.max(0, heldOut.chosen.length - LONGEST_REPLAY);
  const past = new Int32Array(calibration.chosen.length + cut);
  past.set(calibration.chosen);
  past.set(heldOut.chosen.subarray(0, cut), calibration.chosen.length);
  return {
    before: new Trackers(alpha, feed.options).once((trackers) =>
      trackers.warmUp(calibration.with(past), feed).save(),
    ),
    steps: stepsOf(heldOut.with(heldOut.chosen.subarray(cut)), feed),
  };
}

interface Tried {
  shown: Shown;
  hit: number;
  outcome: unknown;
}

/** At several points of the replay, a tracker that had heard everything hears nothing for a while. */
function tryWaiting(wait: number, { before, steps }: Replay, make: () => Trackers): Tried[] {
  const room = Math.max(1, steps.outcomes.length - wait);
  const stride = Math.ceil(room / MOST_TRIALS);
  return make()
    .open(before)
    .once((informed) =>
      range(0, room, stride).flatMap((start) => {
        const rows = sliceOf(steps, start, start + wait);
        const { shown, hits, waits } = make()
          .open(informed.save())
          .once((left) => left.follow(rows, { patience: wait }));
        informed.follow(sliceOf(steps, start, start + stride));
        return [...waits.keys()]
          .filter((k) => waits[k] >= FRESH_ROWS)
          .map((k) => ({ shown: shown[k], hit: hits[k], outcome: rows.outcomes[k] }));
      }),
    );
}

const isBand = (shown: Shown): boolean =>
  "pieces" in shown && sizeOf(shown) > 0 && sizeOf(shown) < Infinity;

/** Bounded intervals, as a center and a reach to each side. */
function asScaled(bands: Shown[]): { predictions: number[]; scales: number[] } {
  const ends = bands.flatMap((shown) => ("pieces" in shown ? shown.pieces : []));
  return {
    predictions: ends.map(([lower, upper]) => (lower + upper) / 2),
    scales: ends.map(([lower, upper]) => (upper - lower) / 2),
  };
}

export interface Allowance {
  /** What the replay showed, in words. */
  finding?: string;
  /** Changes the sets in place. */
  widen(sets: Shown[]): void;
}

/**
 * A tracker promises nothing for the rows after its last outcome. This widens their intervals by what
 * as long a wait took on the held-out rows.
 */
export function allowanceFor(
  wait: number,
  replay: Replay | undefined,
  alpha: number,
  options?: TrackerOptions,
): Allowance {
  const tried = replay ? tryWaiting(wait, replay, () => new Trackers(alpha, options)) : [];
  const coverage = mean(tried, ({ hit }) => hit);
  if (!replay || coverage === undefined) return { widen() {} };
  const { length } = replay.steps.outcomes;
  const span = `for ${length < LONGEST_REPLAY ? "all" : "the latest"} ${whole(length)} held-out rows`;
  const how = wait >= length ? span : "as long on the held-out rows";
  const finding = `Left without outcomes ${how}, it covered ${percent(coverage)}.`;

  const past = tried.filter(({ shown }) => isBand(shown));
  if (coverage >= 1 - alpha || past.length === 0) return { finding, widen() {} };
  const y = past.map(({ outcome }) => Number(outcome));
  const widening = SplitConformal.calibrate(
    { ...asScaled(past.map(({ shown }) => shown)), y },
    { alpha },
  );
  return {
    finding: `${finding} So all but the first ${FRESH_ROWS} of these intervals are widened by as much as it took to cover ${level(1 - alpha)} there. That is an estimate.`,
    widen(sets) {
      const bands = sets.filter(isBand);
      if (bands.length === 0) return;
      const widened = widening.predict(asScaled(bands));
      for (const [k, band] of bands.entries()) Object.assign(band, shownInterval(widened.at(k)));
    },
  };
}
