// New rows that a tracker must predict long after it last heard an outcome.
import { SplitConformal, type TrackerOptions } from "coverset";
import { mean, range } from "d3-array";
import { level, percent, whole } from "../base/format";
import type { Feed } from "./feeds";
import { sizeOf, sliceOf, stepsOf, Trackers } from "./follow";
import type { Context, Shown, Staleness, Steps } from "./trained";

/** So few rows after its last outcome, a tracker is as good as fresh. */
export const FRESH_ROWS = 10;
export const LONGEST_REPLAY = 5000;
const MOST_TRIALS = 20;

/** The latest held-out rows, and the trackers as they were before them. */
interface Replay {
  before: Record<string, object>;
  steps: Steps;
}

function replayOf({ calibration, heldOut, alpha }: Context, feed: Feed): Replay {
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

function measure(wait: number, replay: Replay, alpha: number, options?: TrackerOptions): Staleness {
  const tried = tryWaiting(wait, replay, () => new Trackers(alpha, options));
  const coverage = mean(tried, ({ hit }) => hit) ?? 1;
  const past = tried.filter(({ shown }) => isBand(shown));
  if (coverage >= 1 - alpha || past.length === 0) return { wait, coverage };
  const y = past.map(({ outcome }) => Number(outcome));
  const bands = asScaled(past.map(({ shown }) => shown));
  const factor = SplitConformal.calibrate({ ...bands, y }, { alpha }).threshold();
  return { wait, coverage, factor: factor < Infinity ? Math.max(1, factor) : null };
}

/**
 * How a tracker fared on the held-out rows after waits that double, each measured when it is first
 * read. A calibration's file keeps these few numbers, and none of the rows.
 */
export function stalenessOf(context: Context, feed: Feed): Waits {
  const most = Math.min(LONGEST_REPLAY, context.heldOut.chosen.length);
  const waits: number[] = [];
  for (let wait = 2 * FRESH_ROWS; wait < 2 * most && most > FRESH_ROWS; wait *= 2)
    waits.push(Math.min(wait, most));
  let replay: Replay | undefined;
  return waits.map((wait) => {
    let known: Staleness | undefined;
    const read = (): Staleness => {
      replay ??= replayOf(context, feed);
      known ??= measure(wait, replay, context.alpha, feed.options);
      return known;
    };
    return { wait, read };
  });
}

/** From the shortest wait to the longest. */
export type Waits = { wait: number; read(): Staleness }[];

export interface Allowance {
  /** What the replay showed, in words. */
  finding?: string;
  /** Changes the sets in place. */
  widen(sets: Shown[]): void;
}

const factorOf = ({ factor = 1 }: Staleness): number => factor ?? Infinity;

/** On a line between the factors of the waits on either side. */
function factorAt(wanted: number, longer: Staleness, shorter?: Staleness): number {
  const most = factorOf(longer);
  if (!shorter || wanted >= longer.wait || factorOf(shorter) >= most || most === Infinity)
    return most;
  const share = (wanted - shorter.wait) / (longer.wait - shorter.wait);
  return factorOf(shorter) + share * (most - factorOf(shorter));
}

/**
 * A tracker promises nothing for the rows after its last outcome. This widens their intervals by what
 * as long a wait took on the held-out rows, or else the longest.
 */
export function allowanceFor(wanted: number, waits: Waits, alpha: number): Allowance {
  const found = waits.find(({ wait }) => wait >= wanted) ?? waits.at(-1);
  if (!found) return { widen() {} };
  const { wait, coverage, factor: needed } = found.read();
  const finding = `Left without outcomes for ${whole(wait)} held-out rows, it covered ${percent(coverage)}.`;
  if (needed === undefined) return { finding, widen() {} };
  const factor = factorAt(wanted, found.read(), waits[waits.indexOf(found) - 1]?.read());
  return {
    finding: `${finding} So all but the first ${FRESH_ROWS} of these intervals are widened by about as much as a wait like theirs took to cover ${level(1 - alpha)} there. That is an estimate.`,
    widen(sets) {
      const bands = sets.filter(isBand);
      const { predictions, scales } = asScaled(bands);
      bands.forEach((band, k) => {
        const reach = scales[k] * factor;
        Object.assign(band, { pieces: [[predictions[k] - reach, predictions[k] + reach]] });
      });
    },
  };
}
