import { average, classData, intervalDigest, matrix, vector } from "../inputs.js";

function pointData(rows, random) {
  const predictions = vector(rows, () => 10 * random.normal());
  return { predictions, y: predictions.map((prediction) => prediction + random.normal()) };
}

function bandData(rows, random) {
  const { predictions, y } = pointData(rows, random);
  return {
    lower: predictions.map((x) => x - 1),
    upper: predictions.map((x) => x + random.uniform()),
    y,
  };
}

const method = (name, options) => ({
  calibrate: (api, data) => api[name].calibrate(data, options),
  predict: (_, model, data) => model.predict(data),
});

const split = (name, peers, extra, target) => ({
  name,
  peers,
  target,
  large: 1_000_000,
  data: (rows, random) => ({ ...pointData(rows, random), ...extra?.(rows, random) }),
  ...method("SplitConformal"),
  answer: intervalDigest,
});

function total(values) {
  let sum = 0;
  for (let row = 0; row < values.length; row++) sum += values[row];
  return sum;
}

let buffers;

/** As a caller who predicts batch after batch would keep them. */
function buffersOf(rows) {
  if (buffers?.lower.length !== rows)
    buffers = { lower: new Float64Array(rows), upper: new Float64Array(rows) };
  return buffers;
}

const positives = (rows, random) => vector(rows, () => 0.5 + random.uniform());

const classifier = (name, peers, large, columns, options, more) => ({
  name: `${name}, ${columns.toLocaleString("en")} classes`,
  peers,
  large,
  data: (rows, random) => classData(rows, columns, random),
  ...method("ConformalClassifier", options),
  answer: (sets) => [average(sets.sizes)],
  // Peers hold scores in float32, which moves a few labels.
  tolerance: 1e-3,
  ...more,
});

// Each library makes its own draws, so set sizes agree only on average.
const randomized = { tolerance: { large: 0.03, thousand: 0.15, one: 1 } };

export const jobs = [
  split("Split", "split"),
  {
    ...split("Split, every bound read", "split_read"),
    large: 700_000,
    sizes: ["large"],
    predict(_, model, data) {
      const { lower, upper } = model.predict(data);
      return [total(lower), total(upper)];
    },
    answer: (totals) => totals,
  },
  {
    ...split("Split, into the caller's arrays", "split"),
    sizes: ["large"],
    predict: (_, model, data) => model.predict(data, { out: buffersOf(data.predictions.length) }),
  },
  split(
    "Split, 100 groups",
    "split_groups",
    // A small run has fewer groups, so that each has enough rows for a finite interval.
    (rows, random) => ({
      groups: vector(rows, () => random.below(rows < 1e5 ? 4 : 100), Int32Array),
    }),
    10,
  ),
  classifier("LAC", "lac", 10_000, 1000),
  classifier("LAC", "lac", 100_000, 10),
  classifier("APS", "aps", 10_000, 1000, { score: "aps" }, { target: 20, ...randomized }),
  classifier("APS", "aps", 100_000, 10, { score: "aps" }, { target: 5, ...randomized }),
  split("Split, scaled", "split_scaled", (rows, random) => ({
    scales: positives(rows, random),
  })),
  split("Split, weighted", "split_weighted", (rows, random) => ({
    weights: positives(rows, random),
  })),
  {
    name: "CQR",
    peers: "cqr",
    large: 1_000_000,
    data: bandData,
    ...method("CQR"),
    answer: intervalDigest,
  },
  classifier("RAPS", "raps", 20_000, 100, { score: "raps", randomized: false }),
  classifier("SAPS", "saps", 20_000, 100, { score: "saps", randomized: false }),
  classifier("Top-k", "topk", 20_000, 100, { score: "topk" }),
  classifier("Margin", "margin", 20_000, 100, { score: "margin" }),
  classifier("LAC, by class", "lac_by_class", 100_000, 10, { byClass: true }),
  classifier("LAC, from logits", "lac_logits", 10_000, 1000, undefined, {
    data(rows, random) {
      const { probabilities, y } = classData(rows, 1000, random);
      return { logits: { ...probabilities, data: probabilities.data.map(Math.log) }, y };
    },
  }),
  {
    name: "ScoreConformal, 10 candidates",
    peers: "candidates",
    large: 100_000,
    data: (rows, random) => ({
      truths: vector(rows, random.normal),
      scores: matrix(rows, 10, () => 2 + random.normal()),
    }),
    calibrate: (api, data) => api.ScoreConformal.calibrate({ scores: data.truths }),
    predict: (_, model, data) => model.predict({ scores: data.scores }),
    answer: (sets) => [average(sets.sizes)],
  },
  {
    name: "p-values",
    peers: "p_values",
    large: 20_000,
    data: (rows, random) => ({ scores: vector(rows, random.normal) }),
    calibrate: (api, data) => api.ScoreConformal.calibrate(data),
    predict: (_, model, data) => model.pValues(data),
    answer: (values) => [average(values)],
  },
  {
    name: "evaluate",
    peers: "evaluation",
    large: 1_000_000,
    data: bandData,
    calibrate: () => true,
    predict: (api, _, { lower, upper, y }) => api.evaluate(api.Intervals.from({ lower, upper }), y),
    answer: (summary) => [summary.coverage, summary.meanSize, summary.intervalScore],
  },
];
