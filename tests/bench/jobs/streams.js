import { average, classData, matrix, vector } from "../inputs.js";

const WINDOW = 500;

function stream(rows, random) {
  const predictions = vector(rows, () => 10 * random.normal());
  return { predictions, y: predictions.map((prediction) => prediction + random.normal()) };
}

const latest = (data) =>
  Object.fromEntries(Object.entries(data).map(([field, values]) => [field, values.slice(-WINDOW)]));

function stepThrough(tracker, { predictions, y }) {
  const upper = new Float64Array(y.length);
  for (let t = 0; t < y.length; t++) {
    const issued = tracker.predict({ prediction: predictions[t] });
    tracker.update(issued, y[t]);
    upper[t] = issued.upper;
  }
  return { upper };
}

const tracking = (name, options, run, target) => ({
  name,
  peers: "online_intervals",
  unlike: true,
  large: 100_000,
  sizes: ["thousand", "large"],
  target,
  data: stream,
  calibrate: (api, data) => new api.AdaptiveConformal(options).warmStart(latest(data)),
  predict(_, tracker, data) {
    const result = run(tracker, data);
    tracker.dispose();
    return result;
  },
  answer: ({ upper }, { predictions }) => [average(upper.map((end, t) => end - predictions[t]))],
  // The peers adapt in other ways, so only the mean widths are comparable.
  tolerance: 0.1,
});

const replay = (tracker, data) => tracker.replay(data);

const detecting = (name, peers, large, data, options, detect) => ({
  name,
  peers,
  large,
  data,
  calibrate: (api, { features, scores, training }) =>
    api.AnomalyDetector.calibrate({ features, scores, training }, options),
  predict: (_, detector, { features, scores }) => detect(detector, { features, scores }),
  answer: (values) => [average(values)],
  // Near ties can fall either way.
  tolerance: 1e-5,
});

const scoreData = (rows, random) => ({ scores: vector(rows, random.normal) });
const featureData = (columns) => (rows, random) => ({
  features: matrix(rows, columns, random.normal),
  training: matrix(rows, columns, random.normal),
});
const pValues = (detector, data) => detector.pValues(data);

// A backtest starts from sets that exist, here as in Python.
const setsOf = new WeakMap();

export const jobs = [
  tracking("Tracker, replay, default", {}, replay, 10),
  ...["aci", "dtaci", "pid", "decay"].map((method) =>
    tracking(`Tracker, replay, ${method}`, { method }, replay, 10),
  ),
  {
    ...tracking("Tracker, replay, aci, short", { method: "aci" }, replay, 10),
    peers: "aci",
    large: 3000,
    sizes: ["large"],
  },
  tracking("Tracker, steps, default", {}, stepThrough, 2),
  tracking("Tracker, steps, aci", { method: "aci" }, stepThrough, 2),
  {
    name: "Tracker, replay, 10 classes",
    unlike: true,
    peers: "online_labels",
    large: 5000,
    sizes: ["thousand", "large"],
    data: (rows, random) => classData(rows, 10, random),
    calibrate: (api, data) => new api.AdaptiveConformal().warmStart(data),
    predict(_, tracker, data) {
      const sets = tracker.replay(data);
      tracker.dispose();
      return sets;
    },
    answer: (sets) => [average(sets.sizes)],
    tolerance: 0.15,
  },
  {
    name: "Drift alarm",
    peers: "drift_alarm",
    large: 20_000,
    sizes: ["thousand", "large"],
    data: (rows, random) => ({
      scores: vector(rows, (t) => Math.abs(random.normal()) * (t < rows * 0.8 ? 1 : 3)),
    }),
    calibrate: (api) => new api.DriftAlarm(),
    predict(_, alarm, { scores }) {
      const status = alarm.observe(scores);
      alarm.dispose();
      return status;
    },
    answer: (status) => [Number(status.alarm)],
  },
  detecting("Anomaly p-values", "anomaly_p_values", 1_000_000, scoreData, {}, pValues),
  detecting(
    "Anomaly flags at a false discovery rate",
    "discoveries",
    1_000_000,
    scoreData,
    {},
    (detector, data) => detector.detect(data, { fdr: 0.999 }),
  ),
  detecting(
    "Anomalies, nearest neighbours in 4 columns",
    "neighbours",
    50_000,
    featureData(4),
    { score: "knn" },
    pValues,
  ),
  detecting(
    "Anomalies, nearest neighbours in 20 columns",
    "neighbours",
    5000,
    featureData(20),
    { score: "knn" },
    pValues,
  ),
  detecting(
    "Anomalies, Mahalanobis in 20 columns",
    "mahalanobis",
    100_000,
    featureData(20),
    {},
    pValues,
  ),
  {
    name: "Value-at-risk backtests",
    peers: "backtests",
    large: 1_000_000,
    sizes: ["thousand", "large"],
    data: (rows, random) => ({
      lower: vector(rows, () => -1.3),
      upper: vector(rows, () => Infinity),
      y: vector(rows, random.normal),
    }),
    calibrate(api, data) {
      if (!setsOf.has(data))
        setsOf.set(data, api.Intervals.from({ lower: data.lower, upper: data.upper }));
      return setsOf.get(data);
    },
    predict: (api, sets, { y }) => api.backtest(sets, y),
    answer: ({ kupiec, independence }) => [kupiec.statistic, independence.statistic],
    tolerance: 1e-6,
  },
];
