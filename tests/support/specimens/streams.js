import { seeded, times } from "../random.js";
import { METHODS } from "../streams.js";

const random = seeded(1);
const numbers = (count) => times(count, random.normal);
const rows = (count) => times(count, () => numbers(3));
const labels = (count) => times(count, (i) => "xyz"[i % 3]);
const points = (count) => ({ predictions: numbers(count), y: numbers(count) });

/** A tracker in mid-stream, with one prediction outstanding. */
const tracker = (name, options, history, step, use, useArgs) => ({
  name: `AdaptiveConformal ${name}`,
  make(api, settings, past) {
    const made = new api.AdaptiveConformal(settings);
    try {
      made.warmStart(past).predict(step);
      return made;
    } catch (error) {
      made.dispose();
      throw error;
    }
  },
  makeArgs: [{ alpha: 0.3, window: 12, ...options }, history],
  use: (_, made, ...args) => use(made, ...args),
  useArgs,
});

const replay = (made, data) => made.replay(data);
const step = (made, data, y) => {
  const issued = made.predict(data);
  return [issued, made.update(issued, y)];
};
const classes = { classes: ["x", "y", "z"], score: "aps" };
const labelled = (count) => ({ logits: rows(count), y: labels(count) });
const bands = { lower: numbers(20), upper: numbers(20), y: numbers(20) };

const detector = (name, makeArgs, call, useArgs) => ({
  name: `AnomalyDetector ${name}`,
  make: (api, ...args) => api.AnomalyDetector.calibrate(...args),
  makeArgs,
  use: (_, made, ...args) => made[call](...args),
  outlivesDispose: name !== "knn",
  useArgs,
});

const alarm = (call, scores) => ({
  name: `DriftAlarm ${call}`,
  make: (api, options) => new api.DriftAlarm(options),
  makeArgs: [{ delta: 0.05, reference: numbers(20), direction: "up", memory: 16, seed: 2 }],
  use: (_, made, data) => made[call](data),
  useArgs: [scores],
});

export const specimens = [
  ...METHODS.map((method) =>
    tracker(method, { method }, points(20), { prediction: 0 }, replay, [points(5)]),
  ),
  tracker("bands", { sides: "equal-tailed", range: [-9, 9] }, bands, { lower: 0, upper: 1 }, step, [
    { lower: -1, upper: 1, scale: 2 },
    0.5,
  ]),
  tracker("labels", classes, labelled(20), { logits: [1, 2, 3] }, step, [
    { logits: numbers(3) },
    "y",
  ]),
  tracker("label replay", classes, labelled(20), { logits: [1, 2, 3] }, replay, [labelled(4)]),
  tracker("scores", {}, { scores: numbers(20) }, undefined, replay, [{ scores: numbers(4) }]),
  alarm("observe", 0.5),
  alarm("replay", numbers(8)),
  detector("scores", [{ scores: numbers(24), groups: labels(24) }, { alpha: 0.2 }], "detect", [
    { scores: numbers(3), groups: labels(3) },
    { fdr: 0.5 },
  ]),
  detector("knn", [{ features: rows(24) }, { score: "knn", neighbors: 3, seed: 1 }], "detect", [
    { features: rows(3) },
    { alpha: 0.3 },
  ]),
  detector("mahalanobis", [{ features: rows(12), training: rows(12) }, {}], "pValues", [
    { features: rows(3) },
  ]),
  {
    name: "AdaptiveConformal, a copied ticket",
    use(api, _, ticket) {
      const made = new api.AdaptiveConformal();
      try {
        made.predict();
        return made.update(ticket, 1);
      } finally {
        made.dispose();
      }
    },
    useArgs: [{ id: 1, stamp: 722911577 }],
  },
  {
    name: "backtest",
    use: (api, _, ...args) =>
      api.backtest(api.Intervals.from({ lower: [0, 0, 0], upper: [1, 1, 1] }), ...args),
    useArgs: [[0.5, 2, 1], { alpha: 0.2 }],
  },
];
