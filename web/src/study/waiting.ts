// New rows that a tracker must predict long after it last heard an outcome.
import { SplitConformal } from "coverset";
import { mean } from "d3-array";
import { level, percent, plural, whole } from "../base/format";
import type { Feed } from "./feeds";
import { shownInterval } from "./fixed";
import { type Followed, sizeOf, Trackers } from "./follow";
import type { Context } from "./trained";

/** So few rows after its last outcome, a tracker is as good as fresh. */
const FRESH_ROWS = 10;

/** Those of some rows whose sets are bounded intervals, as a center and a reach to each side. */
function bandsOf(
  { shown }: Followed,
  places: number[],
): { places: number[]; data: { predictions: number[]; scales: number[] } } {
  const bounded = places.filter(
    (k) => "pieces" in shown[k] && sizeOf(shown[k]) > 0 && sizeOf(shown[k]) < Infinity,
  );
  const scales = bounded.map((k) => sizeOf(shown[k]) / 2);
  const predictions = bounded.map(
    (k, at) => (shown[k] as { pieces: number[][] }).pieces[0][0] + scales[at],
  );
  return { places: bounded, data: { predictions, scales } };
}

const staleRows = ({ waits }: Followed): number[] =>
  [...waits.keys()].filter((k) => waits[k] >= FRESH_ROWS);

/**
 * A tracker promises nothing for rows that wait long for an outcome. This leaves one as long without
 * outcomes on the held-out rows, widens the waiting intervals by what that took, and says so.
 */
export function allowForWaiting(
  followed: Followed,
  lastKnown: number,
  feed: Feed,
  context: Context,
): string {
  const unheard = staleRows(followed).filter((k) => k > lastKnown);
  if (unheard.length === 0) return "";
  const { alpha, calibration, heldOut } = context;
  const wait = followed.waits[unheard[unheard.length - 1]] + 1;
  const { outcomes } = heldOut;
  const trial = new Trackers(feed, context).once((trackers) =>
    trackers.warmUp(calibration).follow(heldOut, wait),
  );
  const tried = staleRows(trial);
  const lacking = `The last ${plural(wait, "row")} have no outcomes for the tracker to learn from, so it promises nothing for them.`;
  const coverage = mean(tried, (k) => trial.hits[k]);
  if (coverage === undefined) return lacking;
  const how =
    wait > outcomes.length
      ? `for all ${whole(outcomes.length)} held-out rows`
      : "as long on the held-out rows";
  const found = `${lacking} Left without outcomes ${how}, it covered ${percent(coverage)}.`;
  const [past, waiting] = [bandsOf(trial, tried), bandsOf(followed, unheard)];
  if (coverage >= 1 - alpha || past.places.length === 0 || waiting.places.length === 0)
    return found;
  const widening = SplitConformal.calibrate(
    { ...past.data, y: past.places.map((k) => outcomes[k] as number) },
    { alpha },
  );
  const widened = widening.predict(waiting.data);
  for (const [at, k] of waiting.places.entries()) followed.shown[k] = shownInterval(widened.at(at));
  return `${found} So all but the first ${FRESH_ROWS} of these intervals are widened by as much as it took to cover ${level(1 - alpha)} there.`;
}
