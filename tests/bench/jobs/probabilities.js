import { average, classData, vector } from "../inputs.js";

function scoredRows(rows, random) {
  const scores = vector(rows, () => random.uniform());
  return { scores, y: vector(rows, (i) => Number(random.uniform() < scores[i]), Int32Array) };
}

const method = (name, options) => ({
  calibrate: (api, data) => api[name].calibrate(data, options),
  predict: (_, model, data) => model.predict(data),
});

const threshold = (rate, target) => ({
  name: `ThresholdControl, ${rate}`,
  peers: rate,
  large: 100_000,
  data: scoredRows,
  ...method("ThresholdControl", { [rate]: target }),
  answer: (flags) => [average(flags)],
  // MAPIE tries only a hundred thresholds, and divides delta among them.
  tolerance: { large: 0.05, thousand: 0.4, one: 1 },
});

export const jobs = [
  {
    name: "VennAbers",
    peers: "two_classes",
    large: 100_000,
    target: 10,
    data: scoredRows,
    ...method("VennAbers"),
    answer: ({ lower, upper, probability }) => [lower, upper, probability].map(average),
  },
  {
    name: "VennAbers, 10 classes",
    peers: "many_classes",
    large: 10_000,
    target: 10,
    data: (rows, random) => classData(rows, 10, random),
    ...method("VennAbers"),
    answer: (result) => [...result.at(0).probability, ...result.at(-1).probability],
  },
  threshold("precision", 0.7),
  threshold("recall", 0.9),
  {
    name: "Reliability curve",
    peers: "reliability",
    large: 1_000_000,
    sizes: ["thousand", "large"],
    data: scoredRows,
    calibrate: () => undefined,
    predict: (api, _, { scores, y }) => api.reliabilityCurve({ probabilities: scores, y }),
    answer: ({ bins }) => bins.map((bin) => bin.observed),
  },
];
