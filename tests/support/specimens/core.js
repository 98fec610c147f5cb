// One good call of each public entry point, for the tests that damage arguments, fuzz saves and
// look for leaks. `make(api, ...makeArgs)` gives the object, if there is one, and
// `use(api, object, ...useArgs)` gives a result that JSON can hold. `lenient` matches the paths of
// numbers that may rightly be something else, and `outlivesDispose` marks an object with nothing
// to free.
import { seeded, softmax, times } from "../random.js";

const random = seeded(1);
const numbers = (count) => times(count, random.normal);
const positives = (count) => times(count, () => 0.5 + random.uniform());
const logits = (count) => times(count, () => numbers(3));
const groups = (count) => times(count, (i) => (i % 2 ? "a" : 7));

const calibrated = (name, method, makeArgs, call, useArgs) => ({
  name,
  make: (api, ...args) => api[method].calibrate(...args),
  makeArgs,
  use: (_, model, ...args) => model[call](...args),
  useArgs,
});

const split = [
  { predictions: numbers(24), y: numbers(24), scales: positives(24), groups: groups(24) },
  { alpha: 0.4, delta: 0.5, sides: "equal-tailed", range: [-9, Infinity] },
];
const classifier = [
  { logits: logits(24), y: times(24, (i) => "xyz"[i % 3]), weights: positives(24) },
  { alpha: 0.3, classes: ["x", "y", "z"], score: "raps", seed: 3, penalty: 0.1, byClass: true },
];
const scores = [{ scores: numbers(24), groups: groups(24) }, { alpha: 0.2 }];
const candidates = { scores: [numbers(3), [], numbers(9)], groups: groups(3) };

export const specimens = [
  calibrated("SplitConformal", "SplitConformal", split, "predict", [
    { predictions: numbers(3), scales: positives(3), groups: groups(3) },
    { alpha: 0.5 },
  ]),
  {
    name: "SplitConformal compact",
    make: (api, ...args) => api.SplitConformal.calibrate(...args).compact(),
    makeArgs: split,
    use: (_, model, ...args) => model.predict(...args),
    useArgs: [{ predictions: [0.5, -1, 2], scales: [1, 0.5, 2], groups: groups(3) }],
  },
  calibrated("SplitConformal threshold", "SplitConformal", split, "threshold", [
    { group: "a", side: "lower" },
  ]),
  calibrated("SplitConformal score", "SplitConformal", split, "score", [
    { predictions: numbers(3), y: numbers(3), scales: positives(3) },
  ]),
  calibrated(
    "CQR",
    "CQR",
    [
      { lower: numbers(24), upper: numbers(24), y: numbers(24), weights: positives(24) },
      { alpha: 0.2, scaled: true, minWidth: 0.1 },
    ],
    "predict",
    [{ lower: numbers(3), upper: numbers(3), weights: positives(3) }],
  ),
  calibrated(
    "ConformalClassifier",
    "ConformalClassifier",
    [
      { probabilities: logits(24).map(softmax), y: times(24, (i) => i % 3) },
      { score: "aps", nonEmpty: true },
    ],
    "predict",
    [{ probabilities: { data: Float32Array.from(logits(3).flatMap(softmax)), dims: [3, 3] } }],
  ),
  calibrated("ConformalClassifier pValues", "ConformalClassifier", classifier, "pValues", [
    { logits: logits(2), weights: [1, 2] },
  ]),
  calibrated("ScoreConformal", "ScoreConformal", scores, "predict", [candidates]),
  calibrated("ScoreConformal pValues", "ScoreConformal", scores, "pValues", [candidates]),
  calibrated(
    "ScoreConformal clusters",
    "ScoreConformal",
    [{ ...scores[0], clusters: times(24, (i) => i >> 2) }, { alpha: 0.3 }],
    "pValues",
    [candidates],
  ),
  calibrated(
    "ConformalClassifier pipeline",
    "ConformalClassifier",
    [
      {
        probabilities: times(12, (i) => [{ label: "xyz"[i % 3], score: 0.5 + i / 30 }]),
        y: times(12, (i) => "xyzw"[i % 4]),
      },
      { alpha: 0.5 },
    ],
    "predict",
    [{ probabilities: [[{ label: "y", score: 0.6 }]] }],
  ),
  {
    name: "evaluate intervals",
    use: (api, _, bounds, y, options) => api.evaluate(api.Intervals.from(bounds), y, options),
    useArgs: [
      { lower: [0, 1, -Infinity], upper: [2, 3, 4] },
      [1, 5, 0],
      { groups: groups(3), confidence: 0.9 },
    ],
  },
  {
    name: "evaluate label sets",
    make: (api, ...args) => api.ScoreConformal.calibrate(...args),
    makeArgs: scores,
    use: (api, model, y) => api.evaluate(model.predict(candidates), y),
    useArgs: [[1, -1, 8]],
  },
];
