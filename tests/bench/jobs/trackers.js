import { average, vector } from "../inputs.js";

const WINDOW = 500;

function stream(rows, random) {
  const predictions = vector(rows, () => 10 * random.normal());
  return { predictions, y: predictions.map((prediction) => prediction + random.normal()) };
}

/** Series of 1,000 rows each, which take turns. */
const manySeries = (rows, random) => ({
  ...stream(rows, random),
  series: vector(rows, (row) => row % Math.ceil(rows / 1000), Int32Array),
});

const latest = (data, rows) =>
  Object.fromEntries(Object.entries(data).map(([field, values]) => [field, values.slice(-rows)]));

const halfWidth = ({ upper }, { predictions }) =>
  average(upper.map((end, t) => end - predictions[t]));

const tracking = (name, peers, data, calibrate, run) => ({
  name,
  peers,
  large: 20_000,
  unlike: true,
  sizes: ["thousand", "large"],
  data,
  calibrate,
  predict(_, tracker, rows) {
    const levels = run(tracker, rows);
    tracker.dispose();
    return levels;
  },
  answer: (levels, rows) => levels.map((sets) => halfWidth(sets, rows)),
  // The peer adapts in another way, so only the mean widths are comparable.
  tolerance: 0.1,
});

const bySeries = (api, data) =>
  new api.AdaptiveConformal().warmStart(latest(data, data.y.length / 2));
const byLevel = (api, data) =>
  new api.AdaptiveConformal({ alpha: [0.2, 0.05] }).warmStart(latest(data, WINDOW));

function stepThrough(tracker, { predictions, y, series }) {
  const levels = [tracker.alpha].flat().map(() => ({ upper: new Float64Array(y.length) }));
  for (let t = 0; t < y.length; t++) {
    const issued = tracker.predict({ prediction: predictions[t], series: series?.[t] });
    tracker.update(issued, y[t]);
    if (levels.length === 1) levels[0].upper[t] = issued.upper;
    else for (let i = 0; i < levels.length; i++) levels[i].upper[t] = issued.upper[i];
  }
  return levels;
}

const replay = (tracker, data) => [tracker.replay(data)].flat();

export const jobs = [
  tracking("Tracker, replay, many series", "many_series", manySeries, bySeries, replay),
  tracking("Tracker, steps, many series", "many_series", manySeries, bySeries, stepThrough),
  tracking("Tracker, replay, two levels", "two_levels", stream, byLevel, replay),
  tracking("Tracker, steps, two levels", "two_levels", stream, byLevel, stepThrough),
];
