import {
  fitClassification,
  fitRegression,
  RegressionForest,
  SplitConformal,
  TreatmentEffects,
} from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { seeded, times } from "../../support/random.js";
import { foundInSave } from "../../support/saved-numbers.js";
import { curvedRow, simulate } from "../../support/tables.js";

const lengthOf = (model) => JSON.stringify(model).length;
const table = simulate(400, 1, curvedRow);
const rows = { features: simulate(200, 2, curvedRow).features };

function expectAbsent(model, values) {
  const { doubles, singles } = foundInSave(model, values);
  expect([doubles, singles]).toEqual([[], []]);
}

describe("no row's target is in the save", () => {
  test("the search finds what is there", () => {
    const exact = SplitConformal.calibrate({ predictions: table.y.map(() => 0), y: table.y });
    expect(foundInSave({ inner: JSON.stringify(exact) }, table.y).doubles.length).toBe(400);
    const data = Buffer.from([7, ...new Uint8Array(Float32Array.from(table.y).buffer)]);
    const bytes = { $type: "u8", data: data.toString("base64") };
    expect(foundInSave(bytes, table.y).singles.length).toBe(400);
  });

  test.each(["auto", "split", "scaled", "cqr", "cv+", "cross-cqr", "distributional", "cti", "r2c"])(
    "of %s, nor its error",
    (method) => {
      const model = fitRegression(table, { method });
      const errors = model.predictPoints(table).map((point, row) => table.y[row] - point);
      expectAbsent(model, [...table.y, ...errors]);
    },
  );

  const kinds = {
    skewed: (random) => [[random.uniform()], Math.exp(3 * random.normal())],
    "whole and distinct": (random) => [[random.uniform()], 1e4 + random.below(1e6)],
    "mostly zero": (random) => [
      [random.uniform()],
      random.uniform() < 0.9 ? 0 : 1 + random.uniform(),
    ],
    "by subject and date": (random) => {
      const [subject, day] = [random.below(60), random.below(300)];
      return [
        { subject: `s${subject}`, day: new Date(864e5 * day) },
        Math.sin(subject) + day / 100 + 0.1 * random.normal(),
      ];
    },
  };
  test.each(Object.keys(kinds))("where targets are %s", (kind) => {
    const data = simulate(400, 3, kinds[kind]);
    const own = data.y.filter((y) => y !== 0);
    for (const method of ["auto", "split"]) expectAbsent(fitRegression(data, { method }), own);
  });

  test.each([1, 1 / 4])("nor the median of a small table, in units of %d", (unit) => {
    for (let seed = 0; seed < 12; seed++) {
      const data = simulate(15, seed, (random) => [
        [random.uniform()],
        unit * (1e5 + random.below(12_000)),
      ]);
      expectAbsent(RegressionForest.fit(data, { trees: 3 }), data.y);
    }
  });

  test("of jackknife+, although it keeps its errors", () => {
    for (const penalty of [undefined, 1])
      expectAbsent(fitRegression(table, { method: "jackknife+", penalty }), table.y);
  });

  test("of a forest or of treatment effects", () => {
    expectAbsent(RegressionForest.fit(table), table.y);
    const treated = table.y.map((_, row) => row % 2);
    expectAbsent(TreatmentEffects.fit({ ...table, treated }), table.y);
  });

  test("nor can a quantile give one back, even from leaves of one row", () => {
    const forest = RegressionForest.fit(table, { leafSize: 1 });
    const given = forest.quantiles(table, [1e-6, 0.5, 1 - 1e-6]).flatMap((ends) => [...ends]);
    const nearest = [...new Set(given)].map((end) =>
      Math.min(...table.y.map((y) => Math.abs(y - end))),
    );
    expect(Math.min(...nearest)).toBeGreaterThan(1e-6);
  });
});

describe("rounded leaves", () => {
  test("stay accurate in a quiet part of a noisy table", () => {
    const quiet = { features: times(21, (row) => [0.1, row / 20]) };
    const errors = times(7, (seed) => {
      const data = simulate(800, seed, (random) => {
        const [a, b] = times(2, random.uniform);
        return [[a, b], a < 0.4 ? 5 + 0.001 * random.normal() : 100 * b + 30 * random.normal()];
      });
      return Array.from(RegressionForest.fit(data).predict(quiet), (point) => Math.abs(point - 5));
    }).flat();
    expect(errors.filter((error) => error < 0.01).length).toBeGreaterThan(errors.length / 2);
  });

  test("may be of one row in a small table, which needs them", () => {
    const steep = (random) => {
      const x = random.uniform();
      return [[x], Math.exp(12 * x)];
    };
    const data = simulate(100, 8, steep);
    const fresh = simulate(500, 9, steep);
    const errorWith = (leafSize) =>
      fitRegression(data, { method: "split", model: "forest", leafSize })
        .predictPoints(fresh)
        .reduce((sum, point, row) => sum + Math.abs(point - fresh.y[row]), 0);
    expect(errorWith(undefined)).toBeLessThan(0.9 * errorWith(2));
  });

  test("give back the zero that most rows have", () => {
    const data = simulate(400, 7, (random) => {
      const x = random.uniform();
      return [[x], x < 0.7 ? 0 : 10];
    });
    expect(RegressionForest.fit(data).predict({ features: [[0.1]] })[0]).toBe(0);
  });

  test("give back a price that many rows share", () => {
    const prices = [9.99, 19.99, 49.9];
    const features = times(300, (row) => [row % 3]);
    const forest = RegressionForest.fit({ features, y: features.map(([kind]) => prices[kind]) });
    const [medians] = forest.quantiles({ features: features.slice(0, 3) }, [0.5]);
    for (const [kind, price] of prices.entries()) expect(medians[kind]).toBeCloseTo(price, 12);
  });
});

describe("scores are rounded up", () => {
  test.each(["split", "cqr", "cv+"])("for %s, and new scores alike", (method) => {
    const model = reopened(fitRegression(table, { method, trees: 9 }));
    const scores = [...model.scores, ...model.score(simulate(50, 4, curvedRow))];
    const steps = scores.map((score) => score / 2 ** (Math.floor(Math.log2(Math.abs(score))) - 10));
    expect(steps.filter((count) => !Number.isInteger(count))).toEqual([]);
  });

  test("so every held-out row within the threshold is still covered", () => {
    const model = fitRegression(table, { method: "split", trees: 9 });
    const covered = model.predict({ features: table.features }).contains(table.y);
    const threshold = model.calibration.threshold();
    const scores = model.score(table);
    expect(scores.filter((score) => score === threshold).length).toBeGreaterThan(0);
    expect([...covered]).toEqual(Array.from(scores, (score) => Number(score <= threshold)));
  });
});

describe("the size of a save", () => {
  const random = seeded(5);
  const features = times(4000, () => times(6, random.uniform));
  // Without noise, every leaf is worth keeping.
  const y = features.map(([a, b, c, d]) => Math.sin(9 * a * b) + Math.abs(c - d));

  test("keeps to the budget, unless the trees are given", () => {
    const lean = RegressionForest.fit({ features, y });
    expect(lengthOf(lean)).toBeLessThan(640_000);
    expect(lengthOf(RegressionForest.fit({ features, y }, { trees: 300 }))).toBeGreaterThan(1.2e6);
    expect(reopened(lean).predict({ features })).toEqual(lean.predict({ features }));
    expect(JSON.stringify(reopened(lean))).toBe(JSON.stringify(lean));
  });

  test("is small for a fit of numbers or of classes", () => {
    expect(lengthOf(fitRegression({ features, y }))).toBeLessThan(570_000);
    const classes = y.map((value) => Math.round(3 * value));
    expect(lengthOf(fitClassification({ features, y: classes }))).toBeLessThan(570_000);
  });
});

describe("compact()", () => {
  const dated = {
    features: table.features.map(([a, b], row) => ({ a, b, day: new Date(864e5 * (row >> 1)) })),
    y: table.y.map((y, row) => y + row / 100),
  };
  const later = {
    features: [0, 150, 220, 900].map((day) => ({ a: 0.3, b: 0.6, day: new Date(864e5 * day) })),
  };
  const labelled = { ...table, y: table.y.map((y) => (y > 0 ? "up" : "down")) };

  test.each([
    ["intervals", () => fitRegression(table, { trees: 9 }), rows],
    ["regions", () => fitRegression(table, { trees: 9, method: "cti" }), rows],
    ["later dates", () => fitRegression(dated, { trees: 9 }), later],
    ["labels", () => fitClassification(labelled, { trees: 9 }), rows],
  ])("predicts %s alike without the scores, and outlives its source", (_, fit, asked) => {
    const whole = fit();
    const expected = whole.predict(asked);
    const compact = whole.compact();
    expect([whole.isCompact, compact.isCompact]).toEqual([false, true]);
    expect(foundInSave(compact, whole.scores).doubles.length).toBeLessThan(whole.scores.length / 5);
    expect(compact.warnings).toEqual(whole.warnings);
    whole.dispose();
    for (const model of [compact, reopened(compact)]) {
      expect([...model.predict(asked)]).toEqual([...expected]);
      expect(model.predict(asked).warnings).toEqual(expected.warnings);
      expectRefusal(() => model.scores, "compact()");
      expectRefusal(() => model.predict(asked, { alpha: 0.2 }), "alpha");
    }
  });

  test("is refused where there is no fixed threshold", () => {
    const options = { trees: 3, method: "cv+" };
    expectRefusal(() => fitRegression(table, options).compact(), "method", "cv+");
    expectRefusal(() => fitClassification(labelled, options).compact(), "method", "cv+");
    const weighted = { ...table, weights: table.y.map(() => 1) };
    expectRefusal(() => fitRegression(weighted, { trees: 3 }).compact(), "weights");
  });
});
