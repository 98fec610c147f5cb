// New rows that a tracker must predict long after it last heard an outcome.
import { SplitConformal } from "coverset";
import { mean, range } from "d3-array";
import { level, percent, plural, whole } from "../base/format";
import type { Feed } from "./feeds";
import { shownInterval } from "./fixed";
import { type Followed, sizeOf, Trackers } from "./follow";
import type { Context, Shown } from "./trained";

/** So few rows after its last outcome, a tracker is as good as fresh. */
const FRESH_ROWS = 10;
const MOST_TRIALS = 20;
const MOST_ROWS_TRIED = 100_000;

interface Tried {
  shown: Shown;
  hit: number;
  outcome: number | string;
}

const staleRows = ({ waits }: Followed): number[] =>
  [...waits.keys()].filter((k) => waits[k] >= FRESH_ROWS);

/** At several points of the held-out rows, a tracker that had heard everything hears nothing for a while. */
function tryWaiting(wait: number, feed: Feed, context: Context): Tried[] {
  const { calibration, heldOut } = context;
  const rowsFrom = (start: number, count: number) =>
    heldOut.with(heldOut.chosen.subarray(start, start + count));
  const room = Math.max(1, heldOut.chosen.length - wait);
  const stride = Math.ceil(room / Math.min(MOST_TRIALS, Math.ceil(MOST_ROWS_TRIED / wait)));
  return new Trackers(feed, context).once((informed) => {
    informed.warmUp(calibration);
    return range(0, room, stride).flatMap((start) => {
      const rows = rowsFrom(start, wait);
      const trial = new Trackers(feed, context)
        .open(informed.save())
        .once((left) => left.follow(rows, wait));
      informed.follow(rowsFrom(start, stride));
      const { outcomes } = rows;
      return staleRows(trial).map((k) => ({
        shown: trial.shown[k],
        hit: trial.hits[k],
        outcome: outcomes[k],
      }));
    });
  });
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

/**
 * A tracker promises nothing for the rows after its last outcome. If there are many, this widens their
 * intervals by what as long a wait took on the held-out rows, and says what it found.
 */
export function allowForWaiting(
  followed: Followed,
  lastKnown: number,
  feed: Feed,
  context: Context,
): string {
  const unheard = staleRows(followed).filter((k) => k > lastKnown);
  if (unheard.length === 0) return "";
  const { alpha, heldOut } = context;
  const wait = followed.waits[unheard[unheard.length - 1]] + 1;
  const tried = tryWaiting(wait, feed, context);
  const lacking = `The last ${plural(wait, "row")} have no outcomes for the tracker to learn from, so it promises nothing for them.`;
  const coverage = mean(tried, ({ hit }) => hit);
  if (coverage === undefined) return lacking;
  const { length } = heldOut.chosen;
  const how =
    wait > length ? `for all ${whole(length)} held-out rows` : "as long on the held-out rows";
  const found = `${lacking} Left without outcomes ${how}, it covered ${percent(coverage)}.`;

  const past = tried.filter(({ shown }) => isBand(shown));
  const waiting = unheard.filter((k) => isBand(followed.shown[k]));
  if (coverage >= 1 - alpha || past.length === 0 || waiting.length === 0) return found;
  const y = past.map(({ outcome }) => Number(outcome));
  const widening = SplitConformal.calibrate(
    { ...asScaled(past.map(({ shown }) => shown)), y },
    { alpha },
  );
  const widened = widening.predict(asScaled(waiting.map((k) => followed.shown[k])));
  for (const [at, k] of waiting.entries()) followed.shown[k] = shownInterval(widened.at(at));
  return `${found} So all but the first ${FRESH_ROWS} of these intervals are widened by as much as it took to cover ${level(1 - alpha)} there. That is an estimate.`;
}
