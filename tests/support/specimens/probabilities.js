import { seeded, softmax, times } from "../random.js";

const random = seeded(17);
const numbers = (count) => times(count, random.normal);
const groups = (count) => times(count, (i) => (i % 3 ? "a" : 7));
const y = times(12, (i) => i % 2);
const scores = y.map((label) => label + random.normal() / 3);
const classes = ["x", "y", "z"];
const labels = times(9, (i) => classes[i % 3]);

const calibrated = (name, makeArgs, useArgs) => ({
  name,
  make: (api, ...args) => api[name.split(",")[0]].calibrate(...args),
  makeArgs,
  use: (_, model, ...args) => model.predict(...args),
  useArgs,
});

export const specimens = [
  calibrated(
    "VennAbers",
    [{ scores, y, groups: groups(12), clusters: times(12, (i) => i % 10) }],
    [{ scores: numbers(3), groups: groups(3) }],
  ),
  calibrated(
    "VennAbers, logits",
    [{ logits: times(9, () => numbers(3)), y: labels }, { classes }],
    [{ logits: [numbers(3)] }],
  ),
  calibrated(
    "ThresholdControl",
    [
      { scores, y },
      { precision: 0.5, delta: 0.3 },
    ],
    [{ scores: [-1, 0.5, 2] }],
  ),
  calibrated(
    "ThresholdControl, groups",
    [
      { scores, y, groups: groups(12), clusters: times(12, (i) => i % 10) },
      { recall: 0.5, delta: 0.4 },
    ],
    [{ scores: [-1, 0.5, 2], groups: groups(3) }],
  ),
  {
    name: "reliabilityCurve",
    use: (api, _, ...args) => api.reliabilityCurve(...args),
    useArgs: [
      { probabilities: times(9, () => softmax(numbers(3))), y: labels },
      { classes, label: "y", bins: 3, binning: "count", confidence: 0.9 },
    ],
  },
  {
    name: "brierScore and expectedCalibrationError",
    use: (api, _, data) => [api.brierScore(data), api.expectedCalibrationError(data)],
    useArgs: [{ logits: scores, y }],
  },
];
