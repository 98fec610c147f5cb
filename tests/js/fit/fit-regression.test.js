import { evaluate, fitRegression, Intervals, memoryUsage, SplitConformal } from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, times } from "../../support/random.js";
import { curvedRow, simulate } from "../../support/tables.js";

const train = simulate(1200, 1, curvedRow);
const fresh = simulate(3000, 2, curvedRow);
const small = simulate(120, 3, curvedRow);
const judge = (model, data = fresh) => evaluate(model.predict({ features: data.features }), data.y);

describe("the default", () => {
  const model = fitRegression(train);

  test("gives intervals that cover, and are close to the best possible", () => {
    expect(model.predict({ features: fresh.features })).toBeInstanceOf(Intervals);
    const { coverage, meanSize } = judge(model);
    expect(coverage).toBeGreaterThan(0.86);
    expect(coverage).toBeLessThan(0.94);
    // The true conditional quantiles are 2.52 apart on average.
    expect(meanSize).toBeLessThan(3);
    expect(meanSize).toBeLessThan(0.9 * judge(fitRegression(train, { method: "split" })).meanSize);
    expect(model.warnings).toEqual([]);
  });

  test("takes another alpha without a new fit", () => {
    const sets = model.predict({ features: fresh.features }, { alpha: 0.3 });
    expect(Math.abs(evaluate(sets, fresh.y).coverage - 0.7)).toBeLessThan(0.07);
  });

  test("gives a row the same set alone or in a batch, and after saving", () => {
    const features = [...fresh.features, ...train.features];
    const sets = model.predict({ features });
    for (const row of [0, 7, 4199])
      expect(model.predict({ features: [features[row]] }).at(0)).toEqual(sets.at(row));
    const restored = reopened(model);
    expect([...restored.predict({ features })]).toEqual([...sets]);
    expect([restored.model, restored.method]).toEqual([model.model, model.method]);
  });

  test("is not fooled by left-out predictions of pure noise", () => {
    const noise = (random) => [[random.below(3)], random.normal()];
    const sizes = times(
      5,
      (seed) =>
        judge(fitRegression(simulate(2000, seed, noise), { trees: 60 }), simulate(300, 9, noise))
          .meanSize,
    );
    // The best possible is 3.29.
    expect(mean(sizes)).toBeLessThan(3.45);
  });

  test("is not thrown off by wild outliers", () => {
    const wild = (random) => {
      const x = times(4, random.normal);
      return [x, 10 * x[0] + 3 * x[1] ** 2 + 0.3 * random.cauchy()];
    };
    // The best possible is 3.79.
    expect(
      judge(fitRegression(simulate(2000, 11, wild)), simulate(500, 12, wild)).meanSize,
    ).toBeLessThan(6);
  });

  test("chooses ridge when the truth is linear", () => {
    const linear = simulate(400, 4, (random) => {
      const x = times(12, random.normal);
      return [x, x.reduce((total, value) => total + value) + 0.1 * random.normal()];
    });
    expect(fitRegression(linear).model).toMatch(/^ridge/);
  });
});

test.each([
  ["forest", "split"],
  ["forest", "scaled"],
  ["forest", "cqr"],
  ["forest", "cv+"],
  ["forest", "distributional"],
  ["forest", "cti"],
  ["forest", "r2c"],
  ["ridge", "cti"],
  ["ridge", "split"],
  ["ridge", "scaled"],
  ["ridge", "cqr"],
  ["ridge", "cv+"],
  ["ridge", "jackknife+"],
  ["linear-quantile", "cqr"],
])("%s with %s covers, and survives saving", (name, method) => {
  const model = fitRegression(train, { model: name, method, trees: 30 });
  expect(model.model).toMatch(name);
  expect(model.method).toBe(method);
  expect(Math.abs(judge(model).coverage - 0.9)).toBeLessThan(0.045);
  const rows = { features: small.features };
  expect([...reopened(model).predict(rows)]).toEqual([...model.predict(rows)]);
  expect(reopened(model).predictPoints(rows)).toEqual(model.predictPoints(rows));
});

test.each(["cti", "r2c"])("%s leaves out the gap between two modes", (method) => {
  const forked = (random) => {
    const x = random.uniform();
    return [[x], (random.uniform() < 0.5 ? -1 : 1) * (2 + 3 * x) + 0.3 * random.normal()];
  };
  const model = fitRegression(simulate(2000, 1, forked), { method });
  const { coverage, meanSize } = judge(model, simulate(2000, 2, forked));
  expect(coverage).toBeGreaterThan(0.87);
  // The best possible is 1.97, and one interval needs 7.8.
  expect(meanSize).toBeLessThan(2.4);
  expect(model.predict({ features: [[0.5]] }).at(0).length).toBe(2);
});

test("calibration rows play no part in the fit", () => {
  const points = (y) =>
    fitRegression({ features: small.features, y }, { trees: 6 }).predictPoints(small);
  const before = points(small.y).join();
  const unused = small.y.filter(
    (value, row) => points(small.y.with(row, value + 50)).join() === before,
  );
  expect(unused.length).toBe(fitRegression(small, { trees: 6 }).calibration.size);
  expect(unused.length).toBe(29);
});

test("a seed fixes the model", () => {
  const saved = (seed) => JSON.stringify(fitRegression(small, { seed }));
  expect(saved(-5)).toBe(saved(-5));
  expect(saved(-5)).not.toBe(saved(6));
});

test("groups, weights, sides, range and delta reach the calibration", () => {
  const groupsOf = ({ features }) => features.map((x) => (x[1] > 0.5 ? "noisy" : "calm"));
  const options = { method: "split", model: "ridge", degree: 5 };
  const grouped = fitRegression({ ...train, groups: groupsOf(train) }, options);
  const groups = groupsOf(fresh);
  expect(
    evaluate(grouped.predict({ features: fresh.features, groups }), fresh.y, { groups }).groups
      .noisy.coverage,
  ).toBeGreaterThan(0.85);
  expectRefusal(() => grouped.predict({ features: fresh.features }), "groups", "both calls");

  const weighted = fitRegression({ ...train, weights: train.y.map(() => 1) }, options);
  expect(weighted.predict({ features: [[0, 0, 0]], weights: [1e6] }).upper[0]).toBe(Infinity);
  const oneSided = fitRegression(train, { ...options, sides: "upper", range: [-20, 20] });
  expect(oneSided.predict({ features: [[0.5, 0.5, 0.5]] }).lower[0]).toBe(-20);
  expect(fitRegression(train, { ...options, delta: 0.01 }).calibration.threshold()).toBeGreaterThan(
    fitRegression(train, options).calibration.threshold(),
  );
});

describe("awkward tables", () => {
  const shapes = {
    "constant columns only": (random) => [[1, 0.1], random.normal()],
    "repeated and collinear columns": (random) => {
      const [a, b] = times(2, random.normal);
      return [[a, a, b, a + b], a + random.normal()];
    },
    "more columns than rows": (random) => {
      const x = times(300, random.normal);
      return [x, x[0] + random.normal()];
    },
    "a constant target": (random) => [[random.normal()], 0.1],
    "an exact line": (random) => {
      const x = random.below(9);
      return [[x], 0.3 * x];
    },
    "huge and tiny numbers": (random) => [
      [1e300 * random.normal(), 1e-300 * random.normal()],
      1e250 * random.normal(),
    ],
    "mostly missing cells": (random) => [
      [random.uniform() < 0.9 ? null : random.normal(), null],
      random.normal(),
    ],
  };
  const choices = [
    {},
    { model: "ridge" },
    { model: "linear-quantile" },
    { method: "cv+" },
    { method: "jackknife+" },
    { method: "distributional" },
    { method: "cti" },
  ];

  test.each(Object.keys(shapes))("%s give finite, valid intervals", (name) => {
    for (const options of choices) {
      const results = times(6, (seed) => {
        const model = fitRegression(simulate(80, seed, shapes[name]), { ...options, trees: 9 });
        return judge(model, simulate(100, 100 + seed, shapes[name]));
      });
      expect(mean(results.map((result) => result.coverage))).toBeGreaterThan(0.8);
      expect(results.every((result) => Number.isFinite(result.meanSize))).toBe(true);
    }
  });

  test.each([2, 3, 5, 8])("%i rows give the whole line, and say why", (rows) => {
    for (const options of choices) {
      const model = fitRegression(simulate(rows, 1, curvedRow), options);
      expect(model.predict({ features: [[0, 0, 0]] }).sizes[0]).toBe(Infinity);
      expect(model.warnings[0].message).toMatch("needs at least 9");
    }
  });

  test("twelve rows are enough for a finite interval", () => {
    expect(judge(fitRegression(simulate(12, 1, curvedRow))).unboundedRate).toBe(0);
  });
});

describe("progress", () => {
  test.each(["auto", "cv+", "jackknife+"])("of %s rises to exactly 1", (method) => {
    const heard = [];
    fitRegression(small, { method, onProgress: (done) => heard.push(done) });
    expect(heard.at(-1)).toBe(1);
    expect(heard.every((done, i) => done > (heard[i - 1] ?? 0))).toBe(true);
    if (method !== "jackknife+") expect(heard.length).toBeGreaterThan(20);
  });

  test.each([0.5, 1])("can cancel at %f, which leaks nothing", (limit) => {
    const stop = new Error("cancelled");
    const onProgress = (done) => {
      if (done >= limit) throw stop;
    };
    const cancel = (method) =>
      expectRefusal(() => fitRegression(small, { method, onProgress }), "cancelled");
    expect(cancel("auto").cause).toBe(stop);
    const before = JSON.stringify(memoryUsage());
    cancel("auto");
    cancel("cv+");
    expect(JSON.stringify(memoryUsage())).toBe(before);
  });

  test("may call the library, even to fit", () => {
    const onProgress = () => {
      expect(
        SplitConformal.calibrate({
          predictions: times(9, () => 0),
          y: times(9, (i) => i + 1),
        }).threshold(),
      ).toBe(9);
      fitRegression(small, { model: "forest", trees: 3, method: "split" }).dispose();
    };
    expect(JSON.stringify(fitRegression(small, { onProgress }))).toBe(
      JSON.stringify(fitRegression(small)),
    );
  });
});

test("a disposed model says so", () => {
  const model = fitRegression(small);
  model.dispose();
  model[Symbol.dispose]();
  expect(expectRefusal(() => model.predict({ features: small.features })).code).toBe("disposed");
});

test("bad input names the user's own row", () => {
  expectRefusal(() => fitRegression({ ...small, y: small.y.with(77, NaN) }), "y, row 77");
  expectRefusal(
    () => fitRegression({ ...small, weights: small.y.map((_, i) => (i === 90 ? -1 : 1)) }),
    "weights, row 90",
  );
  expectRefusal(() => fitRegression(small, { range: [0, 100] }), /y, row \d+/);
  expectRefusal(() => fitRegression({ features: [[1]], y: [1] }), "at least 2 rows");
  expectRefusal(() => fitRegression(small, { folds: 3 }), "folds", "does not apply");
  expectRefusal(() => fitRegression(small, { model: "forest", method: "jackknife+" }), "cv+");
  expectRefusal(
    () => fitRegression({ ...small, groups: small.y.map(() => 1) }, { method: "cv+" }),
    "groups",
  );
});
