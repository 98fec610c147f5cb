// The method for dated rows: a tracker, which learns from each outcome as it arrives.
import { SplitConformal } from "coverset";
import { mean } from "d3-array";
import { level, percent, plural, whole } from "../base/format";
import { literal } from "../table/write";
import type { Feed } from "./feeds";
import { shownInterval } from "./fixed";
import { type Followed, stepAt, Trackers } from "./follow";
import type { Inputs } from "./inputs";
import {
  type Context,
  judgeHits,
  type Method,
  type Predicted,
  type Shown,
  snippetHead,
  type Trained,
} from "./trained";

/** So few rows after its last outcome, a tracker is as good as fresh. */
const FRESH_ROWS = 10;

function sizeOf(shown: Shown): number {
  if ("labels" in shown) return shown.labels.length + Number(shown.other === true);
  const [lower, upper] = ("pieces" in shown && shown.pieces[0]) || [0, 0];
  return upper - lower;
}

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
function allowForWaiting(
  followed: Followed,
  unheard: number[],
  feed: Feed,
  context: Context,
): string {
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

/** Continues from the end of the file, in date order if every new row has a date. */
function predictNew(
  given: Inputs,
  feed: Feed,
  context: Context,
  saved: Record<string, object>,
): Predicted {
  const times = given.has("time") ? given.numbers("time") : undefined;
  const order = Int32Array.from(given.chosen.keys());
  if (times && !times.includes(Number.NaN)) order.sort((a, b) => times[a] - times[b] || a - b);
  const rows = given.with(order.map((k) => given.chosen[k]));
  const trackers = new Trackers(feed, context).open(saved);
  const outcomes = trackers.outcomesOf(rows);
  const [followed, warnings] = trackers.once(
    () => [trackers.follow(rows), trackers.warnings] as const,
  );
  const lastKnown = outcomes.findLastIndex((outcome) => outcome !== undefined);
  const unheard = staleRows(followed).filter((k) => k > lastKnown);
  const remarks = [
    lastKnown >= 0 &&
      "Each row's set was made before the tracker saw that row's outcome, and it then learnt from it.",
    unheard.length > 0 && allowForWaiting(followed, unheard, feed, context),
  ];
  const places = new Int32Array(order.length);
  for (const [place, k] of order.entries()) places[k] = place;
  return {
    ...predictedOf(followed, rows, context, warnings),
    at: (k) => followed.shown[places[k]],
    remark: remarks.filter(Boolean).join(" "),
  };
}

function predictedOf(
  { shown, hits }: Followed,
  rows: Inputs,
  { alpha }: Context,
  warnings: Predicted["warnings"],
): Predicted {
  return {
    at: (k) => shown[k],
    judge: () => judgeHits(hits, shown.map(sizeOf), rows.chosen, alpha),
    warnings,
  };
}

function writeSnippet(all: Inputs, { history, through }: Feed): string {
  const row = all.with(all.chosen.subarray(0, 1));
  const group = row.groups.groups?.[0];
  const tracker =
    group !== undefined ? `saved.trackers[${literal(group)}]` : through ? "saved.tracker" : "saved";
  const step = through
    ? `const model = restore(saved.model);\nconst row = ${literal(through.model.input(row))};\n${through.code}`
    : `const step = ${literal(stepAt(history(row), 0))};`;
  return `${snippetHead("restore")}
// It continues from the last date in your file.
const tracker = restore(${tracker});
${step}
const set = tracker.predict(step);
console.log(set);

// When the outcome is known, call tracker.update(set.id, outcome),
// and keep JSON.stringify(tracker) for the next run.
`;
}

function train(past: Inputs, context: Context, feed: Feed): Trained {
  const { heldOut, alpha } = context;
  const [tested, saves] = new Trackers(feed, context).once((trackers) => {
    const followed = trackers.warmUp(past).follow(heldOut);
    return [predictedOf(followed, heldOut, context, trackers.warnings), trackers.save()] as const;
  });
  const model = feed.through?.model.saved;
  const grouped = past.has("group");
  return {
    predict: (rows) => (rows === heldOut ? tested : predictNew(rows, feed, context, saves)),
    tracks: true,
    promise: `If you give the tracker each outcome as it arrives, its sets hold the truth ${level(1 - alpha)} of the time in the long run${grouped ? " within each group" : ""}, however your data change. Without outcomes, it goes stale as a fixed calibration does.`,
    saved: grouped ? { model, trackers: saves } : model ? { model, tracker: saves[""] } : saves[""],
    snippet: (rows) => writeSnippet(rows, feed),
    dispose() {},
  };
}

export const trackerOn = (feedFor: (context: Context) => Feed): Method => ({
  name: "Tracker",
  about: "Follows drift, if you give it each outcome",
  train: (rows, context) => train(rows, context, feedFor(context)),
});
