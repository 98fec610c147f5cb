import { level } from "../base/format";
import { literal } from "../table/write";
import { Continuation } from "./continuation";
import type { Feed, FeedContext } from "./feeds";
import { predictedOf, stepAt, stepsOf, Trackers } from "./follow";
import type { Inputs } from "./inputs";
import { basisCode, OPEN_BASIS } from "./overlap";
import { ROW_ORDERS } from "./row-order";
import { type Context, type Method, snippetHead, type Trained } from "./trained";
import { stalenessOf } from "./waiting";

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
  const [tested, saves] = new Trackers(alpha, feed.options).once((trackers) => {
    const followed = trackers.warmUp(past, feed).follow(stepsOf(heldOut, feed));
    return [predictedOf(followed, heldOut, alpha, trackers.warnings), trackers.save()] as const;
  });
  const model = feed.through?.model.saved;
  const { basis } = past.rows.conventions;
  const grouped = past.has("group");
  const lastTime = heldOut.numbers("time").at(-1);
  // Another file counts its rows from 1 again.
  const forOtherFiles = ROW_ORDERS.includes(past.mapping.columns.time[0]) ? undefined : lastTime;
  const waits = stalenessOf(context, feed);
  return {
    predict(rows) {
      if (rows === heldOut) return tested;
      const since = rows.rows.table === heldOut.rows.table ? lastTime : forOtherFiles;
      return new Continuation({ feed, alpha, saves, lastTime: since, waits }).predict(rows);
    },
    memory: () => ({
      lastTime: forOtherFiles,
      // Sets of labels are never widened, so they need none.
      waits: feed.options?.classes ? undefined : waits.map(({ read }) => read()),
    }),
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

export const trackerOn = (feedFor: (context: FeedContext) => Feed): Method => ({
  name: "Tracker",
  about: "Follows drift, if you give it each outcome",
  train: (rows, context) => train(rows, context, feedFor(context)),
  open(content, context) {
    const { alpha, classes, tracker } = context;
    const first = content.model ? context.first.open(content, context) : undefined;
    return new Continuation({
      feed: feedFor({ classes, first }),
      alpha,
      saves: (content.trackers ?? { "": content.tracker ?? content }) as Record<string, object>,
      lastTime: tracker?.lastTime,
      waits: (tracker?.waits ?? []).map((known) => ({ wait: known.wait, read: () => known })),
    });
  },
});
