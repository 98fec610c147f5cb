import { seeded, softmax, times } from "../random.js";

const random = seeded(17);
const numbers = (count) => times(count, random.normal);
const matrix = (rows, columns) => times(rows, () => numbers(columns));
const labels = (count) => times(count, (i) => "xyz"[i % 3]);
const flags = (count) => times(count, (i) => i % 2);
const records = (count) => times(count, (i) => ({ size: random.normal(), kind: "ab"[i % 2] }));
const classes = ["x", "y", "z"];

const specimen = (name, make, makeArgs, ...useArgs) => ({
  name,
  make,
  makeArgs,
  use: (_, model, ...args) => model.predict(...args),
  useArgs,
});
const calibrated = (name, ...rest) =>
  specimen(name, (api, ...args) => api[name].calibrate(...args), ...rest);
const fitted = (fit, name, ...rest) =>
  specimen(`${fit} ${name}`, (api, ...args) => api[fit](...args), ...rest);

export const specimens = [
  calibrated(
    "ClusteredClassifier",
    [
      {
        logits: times(36, (i) => numbers(3).map((z, k) => z + (k ? 0 : 3 * (i % 3 ? -1 : 1)))),
        y: labels(36),
      },
      { alpha: 0.5, classes, maxClusters: 2, calibrationShare: 0.6 },
    ],
    { logits: matrix(3, 3) },
  ),
  calibrated(
    "CrossClassifier",
    [
      { probabilities: matrix(24, 3).map(softmax), y: labels(24), folds: flags(24) },
      { alpha: 0.3, classes, byClass: true },
    ],
    { folds: times(2, () => ({ probabilities: matrix(3, 3).map(softmax) })) },
    { alpha: 0.4 },
  ),
  calibrated(
    "CrossCQR",
    [
      { lower: numbers(24), upper: numbers(24), y: numbers(24), folds: flags(24) },
      { alpha: 0.2, range: [-9, 9] },
    ],
    { lower: matrix(3, 2), upper: matrix(3, 2) },
  ),
  fitted(
    "fitRegression",
    "named basis",
    [
      { features: records(40), y: numbers(40) },
      { basis: { columns: ["kind", "size"], bands: { size: [0] } }, alpha: 0.4, model: "ridge" },
    ],
    { features: records(3) },
  ),
  fitted(
    "fitClassification",
    "basis matrix",
    [
      { features: records(24), y: labels(24), basis: matrix(24, 1) },
      { alpha: 0.4, model: "forest", trees: 3 },
    ],
    { features: records(3), basis: matrix(3, 1) },
  ),
  fitted(
    "fitRegression",
    "cross-cqr",
    [
      { features: records(24), y: numbers(24) },
      { method: "cross-cqr", folds: 2, alpha: 0.3, trees: 3 },
    ],
    { features: records(3) },
  ),
  fitted(
    "fitClassification",
    "cv+",
    [
      { features: records(24), y: [...labels(23), "once"] },
      { method: "cv+", folds: 2, alpha: 0.3, trees: 3, model: "forest" },
    ],
    { features: records(3) },
  ),
];
