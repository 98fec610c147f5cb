// The C++ object behind a calibration may shed its scores or go, at any time between two calls.
import {
  ConformalClassifier,
  memoryUsage,
  RiskControl,
  ScoreConformal,
  SplitConformal,
} from "coverset";
import { expect, test } from "vitest";

const oneTo = (count, times = 1) => Float64Array.from({ length: count }, (_, i) => times * (i + 1));

// First, while little memory is reserved.
test("calibrations made in a loop of restores, or in a callback, do not pile up", () => {
  const scores = oneTo(100_000);
  const saved = ScoreConformal.calibrate({ scores }).toJSON();
  const before = memoryUsage().reserved;
  for (let i = 0; i < 60; i++) ScoreConformal.restore(saved);
  let calls = 0;
  const loss = () => {
    calls++;
    return ScoreConformal.calibrate({ scores }).warnings.length;
  };
  RiskControl.calibrate({ lambdas: [0, 1], length: 50, loss });
  expect(calls).toBe(100);
  expect(memoryUsage().reserved - before).toBeLessThan(16e6);
});

test.each([
  [99, 3000],
  [999_999, 6],
])(
  "with %d rows in each of %d calibrations, each answers every question in turn",
  (rows, count) => {
    const models = Array.from({ length: count }, (_, i) => {
      const model = ScoreConformal.calibrate({ scores: oneTo(rows, i + 1) });
      model.threshold();
      return model;
    });
    const ask = (question) => models.map((model, i) => question(model, i + 1));
    const each = (value) => Array(count).fill(value);
    expect(ask((model, times) => model.threshold() / times)).toEqual(each(0.9 * (rows + 1)));
    expect(ask((model) => model.warnings)).toEqual(each([]));
    expect(ask((model, times) => model.threshold({ alpha: 0.5 }) / times)).toEqual(
      each((rows + 1) / 2),
    );
    const pValue = (model, times) => model.pValues({ scores: [rows * times] })[0];
    expect(ask(pValue)).toEqual(each(2 / (rows + 1)));
  },
);

test("groups and weights survive being pushed out", () => {
  const data = { predictions: new Float64Array(20), y: oneTo(20) };
  const groups = Array.from({ length: 20 }, (_, row) => (row < 9 ? "low" : "high"));
  const grouped = SplitConformal.calibrate({ ...data, groups });
  const weighted = SplitConformal.calibrate({ ...data, weights: oneTo(20) });
  const ask = () => [
    grouped.predict({ predictions: [0, 0, 0], groups: ["low", "high", "new"] }).toJSON(),
    weighted.predict({ predictions: [0, 0], weights: [1, 1000] }).toJSON(),
  ];
  const before = ask();
  expect(before.map(({ sets }) => sets.map(({ upper }) => upper))).toEqual([
    [9, 20, "Infinity"],
    [19, "Infinity"],
  ]);
  for (const others of [1200, 3000]) {
    for (let i = 0; i < others; i++) SplitConformal.calibrate(data);
    expect(ask()).toEqual(before);
  }
});

test("an input whose getter pushes the calibration out still gets its intervals", () => {
  const model = SplitConformal.calibrate({ predictions: new Float64Array(99), y: oneTo(99) });
  const predictions = Array(20_000).fill(0);
  Object.defineProperty(predictions, 10_000, {
    get() {
      for (let i = 0; i < 3000; i++) ScoreConformal.calibrate({ scores: [1] });
      return 0;
    },
  });
  expect(new Set(model.predict({ predictions }).upper)).toEqual(new Set([90]));
});

test("a calibration that has shed its scores may be asked for them in the middle of a call", () => {
  const data = { probabilities: new Float64Array(30_000).fill(0.25), y: new Int32Array(30_000) };
  const models = Array.from({ length: 14 }, () => ConformalClassifier.calibrate(data));
  for (const model of models) model.threshold();
  const row = Object.defineProperty([0, 0.25], 0, {
    get: () => 0.75 * models[0].pValues({ probabilities: [0.25] })[0][0],
  });
  expect(models[0].predict({ probabilities: [[0.5, 0.5], row] }).at(1)).toEqual([0]);
});
