import * as api from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { seeded, softmax, times } from "../../support/random.js";
import { plain, runSpecimen, specimens } from "../../support/specimens.js";

const { ClusteredClassifier, ConformalClassifier, CQR, ScoreConformal, SplitConformal } = api;
const random = seeded(18);
const ROWS = 600;
const numbers = (count) => times(count, random.normal);
const oneTo = (count) => times(count, (i) => i + 1);

const CONDITIONS = {
  nothing: () => ({}),
  // One group is too small for a threshold, and one is new.
  groups: (count) => ({ groups: times(count, (i) => (i < 2 ? "rare" : i % (count > 50 ? 3 : 4))) }),
  clusters: (count) => (count > 50 ? { clusters: times(count, (i) => i >> 2) } : {}),
};
const points = (count) => ({ predictions: numbers(count), y: numbers(count) });
const bands = (count) => ({ lower: numbers(count), upper: numbers(count), y: numbers(count) });
const labelled = (count) => {
  const probabilities = times(count, () => softmax(numbers(5)));
  return { probabilities, y: probabilities.map(random.pick) };
};

describe.each([
  ["split", SplitConformal, points, {}],
  ["equal tails", SplitConformal, points, { sides: "equal-tailed", range: [-9, 9] }],
  ["delta", SplitConformal, points, { alpha: 0.2, delta: 0.1 }],
  ["scaled CQR", CQR, bands, { scaled: true }],
  ["randomized APS", ConformalClassifier, labelled, { score: "aps", seed: 5 }],
  ["byClass", ConformalClassifier, labelled, { byClass: true }],
  ["class clusters", ClusteredClassifier, labelled, { alpha: 0.3 }],
])("%s", (_, Method, rows, options) => {
  test.each(Object.keys(CONDITIONS))("with %s predicts and warns alike", (name) => {
    const whole = Method.calibrate({ ...rows(ROWS), ...CONDITIONS[name](ROWS) }, options);
    const data = { ...rows(40), ...CONDITIONS[name](40) };
    const facts = (model) =>
      plain([
        ...["alpha", "delta", "size", "groups", "warnings"].map((fact) => model[fact]),
        model.predict(data),
        model.predict(data, { alpha: whole.alpha }),
      ]);
    const small = whole.compact();
    for (const model of [small, reopened(small), small.compact()]) {
      expect(model).toBeInstanceOf(Method);
      expect(model.isCompact).toBe(true);
      expect(facts(model)).toEqual(facts(whole));
      expect(model.toJSON()).toEqual(small.toJSON());
    }
    expect(whole.isCompact).toBe(false);
    expect(whole.scores).toHaveLength(whole.size);
  });
});

test.each([0, 99, 299_999])("a split of %d rows saves its threshold alone, in under 1 KB", (n) => {
  const whole = SplitConformal.calibrate({ predictions: new Float64Array(n), y: oneTo(n) });
  whole.threshold({ alpha: 0.5 });
  const saved = JSON.stringify(whole.compact());
  expect(saved.length).toBeLessThan(1000);
  const threshold = n === 0 ? Infinity : 0.9 * (n + 1);
  const doubles = [...saved.matchAll(/"f64","data":"(.*?)"/g)].flatMap(([, base64]) => [
    ...new Float64Array(Uint8Array.from(Buffer.from(base64, "base64")).buffer),
  ]);
  expect(doubles).toEqual([0.1, threshold]);
  expect(SplitConformal.restore(saved).threshold()).toBe(threshold);
});

test("it refuses all that needs the scores, and then works as before", () => {
  const small = ScoreConformal.calibrate({ scores: oneTo(99) }).compact();
  for (const model of [small, reopened(small)]) {
    const otherAlpha = [/^alpha: .*compact\(\)/, "got 0.2"];
    expectRefusal(() => model.predict({ scores: [[1]] }, { alpha: 0.2 }), ...otherAlpha);
    expectRefusal(() => model.threshold({ alpha: 0.2 }), ...otherAlpha);
    expectRefusal(() => model.scores, /^scores: .*compact\(\)/);
    expectRefusal(() => model.pValues({ scores: [1] }), /^scores: .*compact\(\)/);
    expectRefusal(() => model.pValues({ scores: [[1]] }), /^scores: .*compact\(\)/);
    expect(model.predict({ scores: [[91, 90]] }).at(0)).toEqual([1]);
  }
});

test("it survives being pushed out of the cache", () => {
  const small = ScoreConformal.calibrate({ scores: oneTo(99) }).compact();
  for (const others of [1, 1200, 3000]) {
    const models = times(others, () => ScoreConformal.calibrate({ scores: [1] }));
    for (const model of models) model.threshold();
    expect([small.threshold(), small.size, small.warnings]).toEqual([90, 99, []]);
  }
});

const calibrations = specimens.filter(({ name, make, makeArgs }) => {
  const made = make?.(api, ...makeArgs);
  made?.dispose?.();
  return made instanceof api.Calibrated || name.startsWith("Cross");
});
const needsScores = ({ name, makeArgs: [data] }) =>
  data.weights ||
  data.basis ||
  /^(Cross|PredictiveSystem|AnomalyDetector (scores|mahalanobis))|pValues|ScoreConformal clusters/.test(
    name,
  );

test.each(calibrations)("$name gives the same result, unless it needs the scores", (specimen) => {
  const whole = specimen.make(api, ...specimen.makeArgs);
  const useArgs = specimen.useArgs.map((part) =>
    part?.alpha ? { ...part, alpha: undefined } : part,
  );
  const run = () => {
    const small = whole.compact();
    const object = reopened(small);
    small.dispose?.();
    return runSpecimen(api, specimen, { object, useArgs });
  };
  const { inUse } = api.memoryUsage();
  if (needsScores(specimen)) expectRefusal(run, "compact()");
  else expect(run()).toEqual(runSpecimen(api, specimen, { useArgs }));
  expect(api.memoryUsage().inUse).toBe(inUse);
});

test("weights, a basis and folds have no fixed threshold", () => {
  const data = points(30);
  const weighted = SplitConformal.calibrate({ ...data, weights: oneTo(30) });
  expectRefusal(() => weighted.compact(), /^weights: cannot be used with compact\(\)/);
  const based = SplitConformal.calibrate({ ...data, basis: times(30, (i) => [i % 2]) });
  expectRefusal(() => based.compact(), /^basis: cannot be used with compact\(\)/);
  const crossed = api.CrossConformal.calibrate(data);
  expectRefusal(() => crossed.compact(), /^folds: cannot be used with compact\(\)/);
});
