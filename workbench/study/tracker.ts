import { level, plural } from "../base/format";
import { literal } from "../table/write";
import type { Feed } from "./feeds";
import { type Followed, sizeOf, stepAt, Trackers } from "./follow";
import type { Inputs } from "./inputs";
import { basisCode, OPEN_BASIS } from "./overlap";
import { ROW_ORDERS } from "./row-order";
import {
  type Context,
  judgeHits,
  type Method,
  type Predicted,
  snippetHead,
  type Trained,
} from "./trained";
import { allowForWaiting } from "./waiting";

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
  const lastTime = context.heldOut.numbers("time").at(-1) ?? 0;
  // Another file counts its rows from 1 again.
  const isComparable =
    given.rows.table === context.heldOut.rows.table ||
    !ROW_ORDERS.includes(given.mapping.columns.time[0]);
  const earlier = (isComparable && times?.filter((time) => time < lastTime).length) || 0;
  const remarks = [
    lastKnown >= 0 &&
      "Each row's set was made before the tracker saw that row's outcome, and it then learnt from it.",
    allowForWaiting(followed, lastKnown, feed, context),
    earlier > 0 &&
      `The tracker is made for later rows, but these include ${plural(earlier, "row")} from before your file's last date. To fill gaps in the past, set “Date or time” to (none).`,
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
  const { basis } = row.rows.conventions;
  const findGroup =
    basis &&
    `${OPEN_BASIS}
// Each combination of groups has a tracker of its own.
const { data } = ${basisCode(row).code};
const group = basis.names.filter((_, k) => data[k]).join(", ");
`;
  const tracker =
    group !== undefined
      ? `saved.trackers[${basis ? "group" : literal(group)}]`
      : through
        ? "saved.tracker"
        : "saved";
  const step = through
    ? `const model = ${through.model.className}.restore(saved.model);\nconst row = ${through.model.inputCode(row)};\n${through.code}`
    : `const step = ${literal(stepAt(history(row), 0))};`;
  const names = `AdaptiveConformal${basis ? ", Basis" : ""}${through ? `, ${through.model.className}` : ""}`;
  return `${snippetHead(names)}
${findGroup ?? ""}// It continues from the last date in your file.
const tracker = AdaptiveConformal.restore(${tracker});
${step}
const set = tracker.predict(step);
console.log(set);

// When the outcome is known, call tracker.update(set, outcome),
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
  const { basis } = past.rows.conventions;
  const grouped = past.has("group");
  return {
    predict: (rows) => (rows === heldOut ? tested : predictNew(rows, feed, context, saves)),
    tracks: true,
    promise: `If you give the tracker each outcome as it arrives, its sets hold the truth ${level(1 - alpha)} of the time in the long run${grouped ? " within each group" : ""}, however your data change. Without outcomes, it goes stale as a fixed calibration does.`,
    saved: grouped
      ? { basis, model, trackers: saves }
      : model
        ? { model, tracker: saves[""] }
        : saves[""],
    snippet: (rows) => writeSnippet(rows, feed),
    dispose() {},
  };
}

export const trackerOn = (feedFor: (context: Context) => Feed): Method => ({
  name: "Tracker",
  about: "Follows drift, if you give it each outcome",
  train: (rows, context) => train(rows, context, feedFor(context)),
});
