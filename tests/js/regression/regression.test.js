import { CQR, evaluate, Intervals, SplitConformal } from "coverset";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, seeded, standardError, times } from "../../support/random.js";

const oneTo = (n) => ({ predictions: times(n, () => 0), y: times(n, (i) => i + 1) });
const atZero = (data, options) =>
  SplitConformal.calibrate(data, options)
    .predict({ predictions: [0] })
    .at(0);
const interval = (lower, upper) => ({ lower, upper, empty: false });
const WHOLE_LINE = interval(-Infinity, Infinity);

describe("the rank", () => {
  test.each([
    [9, {}, interval(-9, 9)],
    [8, {}, WHOLE_LINE],
    [0, {}, WHOLE_LINE],
    [6, { alpha: 0.2 }, interval(-6, 6)],
    [99, {}, interval(-90, 90)],
    [149, { alpha: 0.18 }, interval(-123, 123)],
    [9, { alpha: 0.3 }, interval(-7, 7)],
    [9, { alpha: 0.7 }, interval(-3, 3)],
    [18, { sides: "equal-tailed" }, WHOLE_LINE],
    [19, { sides: "equal-tailed" }, interval(1, 19)],
    [19, { sides: "upper" }, interval(-Infinity, 18)],
    [19, { sides: "lower" }, interval(2, Infinity)],
    [8, { range: [0, 20] }, interval(0, 20)],
    // scipy.stats.binom.ppf(0.95, 100, 0.9) + 1
    [100, { delta: 0.05 }, interval(-96, 96)],
  ])("y = 1..%i with %j", (n, options, expected) => {
    expect(atZero(oneTo(n), options)).toEqual(expected);
  });

  test("a new alpha needs no new calibration", () => {
    const model = SplitConformal.calibrate(oneTo(99));
    expect(model.predict({ predictions: [1] }, { alpha: 0.5 }).at(0)).toEqual(interval(-49, 51));
    expect([model.threshold({ alpha: 0.2 }), model.threshold()]).toEqual([80, 90]);
  });

  test("too few points come with the number needed", () => {
    const model = SplitConformal.calibrate(oneTo(8));
    expect(model.warnings).toEqual([
      { code: "too-few-points", message: expect.stringMatching(/at least 9.*has 8/) },
    ]);
    expect(model.predict({ predictions: [0] }).warnings).toEqual(model.warnings);
    expect(model.predict({ predictions: [0] }, { alpha: 0.2 }).warnings).toEqual([]);
    expect(SplitConformal.calibrate(oneTo(8), { delta: 0.05 }).warnings[0].message).toMatch("29");
  });

  test("fresh outcomes are covered k / (n + 1) of the time", () => {
    const random = seeded(1);
    const coverages = times(4000, () => {
      const model = SplitConformal.calibrate({
        predictions: times(24, () => 0),
        y: times(24, random.uniform),
      });
      return model.threshold();
    });
    expect(Math.abs(mean(coverages) - 23 / 25)).toBeLessThan(4 * standardError(coverages));
  });
});

describe("groups", () => {
  const model = SplitConformal.calibrate({
    ...oneTo(21),
    groups: times(21, (i) => (i < 9 ? 1 : i < 18 ? "__proto__" : "rare")),
  });

  test("each has its own threshold, and 1 is the same group as '1'", () => {
    const sets = model.predict({ predictions: [0, 0, 0], groups: ["1", "__proto__", 1] });
    expect([...sets.upper]).toEqual([9, 18, 9]);
    expect(sets.warnings).toEqual([]);
    expect(model.threshold({ group: "__proto__" })).toBe(18);
  });

  test("a rare or unseen one gets the whole line and a warning", () => {
    const sets = model.predict({ predictions: [0, 0], groups: ["rare", "new"] });
    expect([...sets]).toEqual([WHOLE_LINE, WHOLE_LINE]);
    expect(sets.warnings.map((warning) => warning.code)).toEqual([
      "unseen-group",
      "too-few-points",
    ]);
  });

  test("go in both calls or in neither", () => {
    expectRefusal(() => model.predict({ predictions: [0] }), "groups");
    expectRefusal(() => model.threshold(), "group");
    expectRefusal(
      () => SplitConformal.calibrate(oneTo(9)).predict({ predictions: [0], groups: [1] }),
      "groups",
    );
  });
});

describe("weights", () => {
  test("equal ones give the unweighted rank", () => {
    for (const [n, alpha] of [
      [9, 0.1],
      [149, 0.18],
      [8, 0.1],
      [9, 0.7],
    ]) {
      const model = SplitConformal.calibrate(
        { ...oneTo(n), weights: times(n, () => 0.1) },
        { alpha },
      );
      expect(model.threshold({ weight: 0.1 })).toBe(atZero(oneTo(n), { alpha }).upper);
    }
  });

  test("the test point's own counts", () => {
    const model = SplitConformal.calibrate({ ...oneTo(4), weights: [4, 3, 1, 1] }, { alpha: 0.2 });
    const sets = model.predict({ predictions: [0, 0, 0], weights: [1, 2, 3] });
    expect([...sets.upper]).toEqual([3, 4, Infinity]);
    expect(sets.warnings).toHaveLength(1);
  });

  test("are refused with delta, below 0, or all 0", () => {
    expectRefusal(
      () => SplitConformal.calibrate({ ...oneTo(2), weights: [1, 1] }, { delta: 0.1 }),
      "delta",
    );
    expectRefusal(
      () => SplitConformal.calibrate({ ...oneTo(2), weights: [1, -1] }),
      /weights, row 1.*-1/,
    );
    expectRefusal(() => SplitConformal.calibrate({ ...oneTo(2), weights: [0, 0] }), "weights");
  });
});

test("CQR gives an empty interval at its midpoint", () => {
  const model = CQR.calibrate({
    lower: times(9, () => -5),
    upper: times(9, () => 5),
    y: times(9, () => 0),
  });
  const sets = model.predict({ lower: [0], upper: [4] });
  expect(sets.at(0)).toEqual({ lower: 2, upper: 2, empty: true });
  expect([sets.sizes[0], sets.contains([2])[0]]).toEqual([0, 0]);
});

test("scaled CQR corrects in proportion to width, and takes crossed or flat bands", () => {
  const model = CQR.calibrate(
    { lower: times(9, () => 0), upper: times(9, () => 2), y: times(9, () => 4) },
    { scaled: true },
  );
  const sets = model.predict({ lower: [0, 3, 0], upper: [10, 1, 0] });
  expect([...sets]).toEqual([interval(-10, 20), interval(1, 3), interval(-1, 1)]);
});

test("an outcome that ties with the threshold is inside the bounds", () => {
  const number = fc.double({ noNaN: true, noDefaultInfinity: true });
  const scale = fc.double({ min: 1e-300, max: 1e300, noNaN: true });
  const property = fc.property(
    number,
    number,
    scale,
    fc.constantFrom("symmetric", "equal-tailed"),
    (prediction, y, size, sides) => {
      const data = {
        predictions: times(19, () => prediction),
        y: times(19, () => y),
        scales: times(19, () => size),
      };
      return SplitConformal.calibrate(data, { sides }).predict(data).contains(data.y)[0] === 1;
    },
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("many chunks, every array type and a save give the same bounds", () => {
  const random = seeded(2);
  const whole = () => times(30_001, () => random.below(100));
  const data = { predictions: whole(), y: whole(), groups: whole() };
  const model = SplitConformal.calibrate(Object.freeze(data));
  const { lower } = model.predict(data);
  expect(lower[30_000]).toBe(
    data.predictions[30_000] - model.threshold({ group: data.groups[30_000] }),
  );
  for (const Kind of [Float64Array, Float32Array, Int32Array, Uint8Array]) {
    const typed = Object.fromEntries(
      Object.entries(data).map(([key, values]) => [key, Kind.from(values)]),
    );
    expect(
      reopened(SplitConformal.calibrate(typed))
        .predict(typed)
        .lower.every((x, i) => x === lower[i]),
    ).toBe(true);
  }
});

test("evaluate gives coverage, its interval, size and interval score, overall and by group", () => {
  const sets = Intervals.from({ lower: times(100, () => 0), upper: times(100, () => 4) });
  const result = evaluate(
    sets,
    times(100, (i) => (i < 10 ? 5 : 4)),
    { groups: times(100, (i) => (i < 20 ? "a" : "b")) },
  );
  expect(result).toMatchObject({
    count: 100,
    coverage: 0.9,
    meanSize: 4,
    intervalScore: 6,
    emptyRate: 0,
  });
  // scipy.stats.binomtest(90, 100).proportion_ci()
  expect(result.coverageInterval[0]).toBeCloseTo(0.82377740226, 10);
  expect(result.coverageInterval[1]).toBeCloseTo(0.95099531078, 10);
  expect(result.groups).toMatchObject({
    a: { coverage: 0.5, intervalScore: 14 },
    b: { coverage: 1, count: 80 },
  });
});

test("a result's JSON keeps infinite bounds", () => {
  const sets = SplitConformal.calibrate(oneTo(1)).predict({ predictions: [0] });
  expect(JSON.parse(JSON.stringify(sets)).sets).toEqual([
    { lower: "-Infinity", upper: "Infinity", empty: false },
  ]);
});
