import { seeded, times } from "../random.js";

const random = seeded(1);
const numbers = (count) => times(count, random.normal);
const rows = (count) => times(count, () => numbers(2));
const series = (count) => times(count, (i) => "ab"[i % 2]);

/** A tracker in mid-stream, with a dropped series and one prediction outstanding. */
const tracker = (name, options, history, step, use, useArgs) => ({
  name: `AdaptiveConformal ${name}`,
  make(api, settings, past, data) {
    const made = new api.AdaptiveConformal(settings);
    try {
      made.predict({ ...step, series: "gone" });
      made.warmStart(past).predict(data);
      made.drop("gone");
      return made;
    } catch (error) {
      made.dispose();
      throw error;
    }
  },
  makeArgs: [{ alpha: [0.5, 0.3], window: 4, ...options }, history, step],
  use: (_, made, ...args) => use(made, ...args),
  useArgs,
  // An outcome of a path may be missing.
  lenient: /\.y\.\d+\.\d+$|useArgs\.1\.\d+$/,
});

const paths = (count) => ({ series: series(count), predictions: rows(count), y: rows(count) });
const path = { series: "a", prediction: [0, 1] };
const replay = (made, data) => made.replay(data);

export const specimens = [
  tracker(
    "paths",
    {},
    paths(8),
    path,
    (made, data, y, options, stream) => {
      const issued = made.predict(data);
      const covered = [made.update(issued, y), made.update(issued, 0.5, options)];
      return [issued, covered, made.statusOf(stream), made.series];
    },
    [
      { series: "b", prediction: [1, 2], scale: [1, 2] },
      [0.5],
      { step: 2 },
      { series: "b", step: 1 },
    ],
  ),
  tracker("path replay", { alpha: 0.4, sides: "equal-tailed" }, paths(8), path, replay, [paths(3)]),
  tracker(
    "levels of labels",
    { score: "aps" },
    { series: series(8), logits: rows(8), y: times(8, () => 1) },
    { series: "a", logits: [1, 2] },
    replay,
    [{ series: series(2), logits: rows(2), y: [0, 1] }],
  ),
  tracker(
    "levels of scores",
    { method: "aci" },
    { series: series(8), scores: numbers(8) },
    { series: "a", step: 2 },
    replay,
    [{ series: series(3), steps: [1, 1, 2], scores: numbers(3) }],
  ),
];
