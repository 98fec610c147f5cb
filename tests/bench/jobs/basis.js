import { average, matrix, vector } from "../inputs.js";

const job = (name, columns, cell) => ({
  name: `Basis, ${columns} ${name}`,
  peers: "conditional",
  large: 2000,
  target: 20,
  // Timing one row over and over would time only the cache of answers.
  sizes: ["thousand", "large"],
  data(rows, random) {
    const basis = matrix(rows, columns, () => cell(random));
    const predictions = vector(rows, () => 10 * random.normal());
    const spread = (row) => 1 + Math.abs(basis.data[row * columns]);
    const y = predictions.map((prediction, row) => prediction + spread(row) * random.normal());
    return { predictions, y, basis };
  },
  calibrate: (api, data) => api.SplitConformal.calibrate(data),
  predict: (_, model, data) => model.predict(data),
  answer: ({ sizes }) => [average(sizes)],
  // MAPIE steps over any row within 1e-5 of its plane, which moves a few thresholds. With small
  // groups, a tenth of its thresholds differ from the linear programme's, which ours equal.
  tolerance: { large: 1e-3, thousand: 5e-3 },
});

export const jobs = [
  job("numeric columns", 10, (random) => random.normal()),
  job("overlapping groups", 10, (random) => Number(random.uniform() < 0.3)),
];
