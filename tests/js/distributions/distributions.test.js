import { readFileSync } from "node:fs";
import {
  binEdges,
  CTI,
  DistributionalConformal,
  evaluate,
  logDensity,
  memoryUsage,
  PredictiveSystem,
  R2CConformal,
  ScoreConformal,
} from "coverset";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FAMILIES, FORECAST_KINDS, forecastData, forecastRow } from "../../audit/hard-forecasts.js";
import { expectRefusal, reopened } from "../../support/expect.js";
import { columnsOf, mean, seeded, times } from "../../support/random.js";

const scipy = JSON.parse(readFileSync(new URL("../fixtures/scipy.json", import.meta.url), "utf8"));
const expectNear = (value, expected, tolerance) =>
  expect(Math.abs(value - expected)).toBeLessThan(tolerance);
// With one row at alpha 0.5, that row's score is the threshold.
const HALF = { alpha: 0.5 };

describe("against SciPy", () => {
  test("each family's density, CDF and quantiles, far into the tails", () => {
    for (const { distribution, y, mirror, tail, logDensity: expected } of scipy.families) {
      expectNear(logDensity(distribution, [y])[0], expected, 1e-9);
      const model = DistributionalConformal.calibrate({ distribution, y: [y] }, HALF);
      expectNear(model.threshold(), 1 - 2 * tail, 1e-10);
      const { lower, upper } = model.predict({ distribution }).at(0);
      expectNear(lower / mirror, 1, 1e-8);
      expectNear(upper / y, 1, 1e-8);
    }
  });

  test("mixture pieces, their mass and the CDF", () => {
    for (const { distribution, y, ends, hpd, cdf } of scipy.mixtures) {
      const data = { distribution, y: [y] };
      const pieces = CTI.calibrate(data, HALF).predict(data).at(0).flat();
      expect(pieces).toHaveLength(ends.length);
      for (const [i, end] of ends.entries()) expectNear(pieces[i], end, 1e-9);
      expectNear(CTI.calibrate(data, { ...HALF, score: "hpd" }).threshold(), hpd, 1e-9);
      expectNear(
        DistributionalConformal.calibrate(data, HALF).threshold(),
        Math.abs(2 * cdf - 1),
        1e-12,
      );
    }
  });

  test("the search over a callback finds the same pieces, rounded outward", () => {
    for (const { distribution, ends, logDensity: level } of scipy.mixtures) {
      // The search allows for a float's rounding, which this takes back.
      const model = CTI.calibrate({ logDensities: [level + Math.abs(level) * 2 ** -23] }, HALF);
      const search = {
        logDensity: (grid) => logDensity(distribution, grid),
        length: 1,
        search: [-8, 8],
        gridSize: 2000,
      };
      const pieces = model.predict(search).at(0).flat();
      expect(pieces).toHaveLength(ends.length);
      for (const [i, end] of ends.entries())
        expectNear((pieces[i] - end) * (i % 2 ? 1 : -1), 1e-6, 1.00001e-6);
    }
  });
});

test.each([
  ["PIT", DistributionalConformal, {}],
  ["density", CTI, {}],
  ["HPD", CTI, { score: "hpd" }],
])("%s: contains(y) says whether the score is within the threshold", (_, Method, options) => {
  const property = fc.property(
    fc.constantFrom(...FAMILIES),
    fc.constantFrom(...FORECAST_KINDS),
    fc.nat(),
    (family, kind, seed) => {
      const random = seeded(seed);
      const sample = (count) =>
        forecastData(family, columnsOf(times(count, () => forecastRow(family, kind, random))));
      const model = reopened(Method.calibrate(sample(30), { alpha: 0.3, ...options }));
      const data = sample(40);
      const contained = model.predict(data).contains(data.y);
      const threshold = model.threshold();
      for (const [i, score] of model.score(data).entries()) {
        // Published scores round to 1 far out, where only the internal ones differ.
        const unclear =
          Math.abs(score - threshold) < 1e-9 && (score !== threshold || threshold > 0.9999);
        if (!unclear) expect(contained[i]).toBe(Number(score <= threshold));
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("two modes give two pieces, of nearly the least total length", () => {
  const random = seeded(1);
  const twoModes = (rows) => ({
    family: "mixture",
    weights: times(rows, () => [0.5, 0.5]),
    means: times(rows, () => [-4, 4]),
    sds: times(rows, () => [0.5, 0.5]),
  });
  const y = times(20_000, () => 8 * random.below(2) - 4 + 0.5 * random.normal());
  for (const score of ["density", "hpd"]) {
    const regions = CTI.calibrate({ distribution: twoModes(y.length), y }, { score }).predict({
      distribution: twoModes(1),
    });
    expect(regions.at(0)).toHaveLength(2);
    expectNear(regions.sizes[0] / 3.29, 1, 0.03);
    expectNear(regions.hull().sizes[0], 9.645, 0.05);
  }
});

test("a model that is 100 times overconfident gets finite intervals", () => {
  const random = seeded(2);
  for (const family of FAMILIES) {
    const data = forecastData(
      family,
      columnsOf(times(200, () => forecastRow(family, "100 times overconfident", random))),
    );
    const inRange = { ...data, y: data.y.map(Math.abs) };
    for (const model of [
      DistributionalConformal.calibrate(inRange),
      CTI.calibrate(inRange, { score: "hpd" }),
    ]) {
      // A Cauchy row beside near-normal ones is rightly beyond any double.
      expect(evaluate(model.predict(data), inRange.y).unboundedRate).toBeLessThan(
        family === "studentT" ? 0.7 : 1e-9,
      );
    }
  }
});

test("a diffuse row has an empty level set, but not an empty HPD set", () => {
  const data = { distribution: { family: "normal", mean: [0], sd: 1 }, y: [1] };
  const diffuse = { distribution: { family: "normal", mean: [0], sd: 100 } };
  const regions = CTI.calibrate(data, HALF).predict(diffuse);
  expect([regions.at(0), regions.hull().at(0).empty, regions.empty[0]]).toEqual([[], true, 1]);
  expectNear(CTI.calibrate(data, { ...HALF, score: "hpd" }).predict(diffuse).sizes[0], 200, 1e-8);
});

test("your own CDF and quantile function mix with a family, and never stop at the model's support", () => {
  const uniform = { quantile: (level) => level, length: 1 };
  const model = DistributionalConformal.calibrate({ cdf: [0.975] }, HALF);
  expectNear(model.predict(uniform).lower[0], 0.025 - 1e-9, 1e-12);
  const normal = { distribution: { family: "normal", mean: [0], sd: [1] } };
  expectNear(model.predict(normal).upper[0], 1.959963984540054, 1e-9);
  expectNear(
    DistributionalConformal.calibrate({ ...normal, y: [1.959963984540054] }, HALF).predict(uniform)
      .upper[0],
    0.975,
    2e-9,
  );
  const outside = DistributionalConformal.calibrate(
    { cdf: [1] },
    { ...HALF, range: [-5, Infinity] },
  );
  expect(outside.predict(uniform).at(0)).toEqual({ lower: -5, upper: Infinity, empty: false });
});

test("any score's level set is searched past its window, and left open if it never ends", () => {
  const model = ScoreConformal.calibrate({ scores: [3] }, HALF);
  const scores = [(y) => Math.abs(y - 500), (y) => y, (y) => Math.log(y)];
  const [far, open, partial] = model.predictRegions({
    score: (grid, row) => grid.map(scores[row]),
    length: 3,
    search: [1, 2],
  });
  expect(far.flat().map(Math.round)).toEqual([497, 503]);
  expect(open.flat().map(Math.round)).toEqual([-Infinity, 3]);
  expect(partial.flat().map((end) => Math.round(end) + 0)).toEqual([0, 20]);
});

describe("R2CConformal", () => {
  const edges = [0, 1, 2, 6, 7];
  const probabilities = [[0.3, 0.1, 0.35, 0.25]];
  const regions = (y, options) =>
    R2CConformal.calibrate(
      { probabilities, y: [y] },
      { ...HALF, binEdges: edges, ...options },
    ).predict({ probabilities });

  test("ranks bins by density, merges neighbours, and closes only the last", () => {
    expect(regions(7).at(0)).toEqual([
      [0, 1],
      [6, 7],
    ]);
    expect(regions(1).at(0)).toEqual([
      [0, 2],
      [6, 7],
    ]);
    expect([0, 1, 6, 7].map((y) => regions(7).contains([y])[0])).toEqual([1, 0, 1, 1]);
  });

  test("a target outside the edges makes the set the whole range", () => {
    expect(regions(7.5, { range: [-1, Infinity] }).at(0)).toEqual([[-1, Infinity]]);
    expect(regions(7.5).warnings[0].code).toBe("infinite-threshold");
  });

  test("bins that tie, up to the rounding of their edges, are in or out together", () => {
    const flat = { logits: [times(10, () => 0)], y: [0.05] };
    const model = R2CConformal.calibrate(flat, {
      ...HALF,
      binEdges: binEdges([0, 1], { bins: 10 }),
    });
    expect(model.predict(flat).at(0)).toEqual([[0, 1]]);
  });

  test("binEdges spans the targets", () => {
    expect([...binEdges([0, 0, 0, 1, 8], { bins: 4 })]).toEqual([0, 2, 4, 6, 8]);
    expect([...binEdges([0, 0, 0, 1, 8], { bins: 4, spacing: "quantile" })]).toEqual([0, 1, 8]);
    expect([...binEdges([3, 3])]).toEqual([2.5, 3.5]);
  });
});

describe("PredictiveSystem", () => {
  const residuals = [1, 2, 2, 3, 4, 5, 6, 7, 8];
  const data = { predictions: residuals.map(() => 0), y: residuals };
  const system = reopened(PredictiveSystem.calibrate(data));

  test("CDF, exceedance and percentiles", () => {
    const at = { predictions: [10, 10, 10], y: [12, 12.5, 99] };
    for (const [i, value] of [0.25, 0.35, 0.95].entries())
      expectNear(system.cdf(at)[i], value, 1e-15);
    expectNear(system.exceedance(at, { tau: 0 })[1], 0.7, 1e-15);
    expect(
      system.percentiles({ predictions: [10] }, [0.05, 0.1, 0.5, 0.9]).map(([x]) => x),
    ).toEqual([-Infinity, 11, 14, 18]);
  });

  test("CRPS is E|X - y| - E|X - X'| / 2, with scales, weights and a range", () => {
    const weights = residuals.map((_, i) => 1 + (i % 2));
    const repeated = residuals.flatMap((residual, i) => times(weights[i], () => residual));
    const options = { range: [0, 12] };
    const model = PredictiveSystem.calibrate(
      { ...data, weights, scales: residuals.map(() => 1) },
      options,
    );
    const draws = repeated.map((residual) => Math.min(Math.max(-3 + 2 * residual, 0), 12));
    for (const y of [0, 1, 6.5, 12]) {
      const expected =
        mean(draws.map((x) => Math.abs(x - y))) -
        mean(draws.flatMap((a) => draws.map((b) => Math.abs(a - b)))) / 2;
      expectNear(
        model.crps({ predictions: [-3], scales: [2], weights: [1], y: [y] })[0],
        expected,
        1e-12,
      );
    }
  });
});

test("groups, weights and a new alpha reach every method, and too few points give the whole line", () => {
  const rows = (count) => ({
    distribution: { family: "laplace", location: times(count, () => 0), scale: 1 },
  });
  const extras = { groups: [1, 1, 1, 2], weights: [1, 1, 1, 1] };
  for (const Method of [DistributionalConformal, CTI]) {
    const model = reopened(Method.calibrate({ ...rows(4), y: [1, 2, 3, 4], ...extras }));
    const { sizes } = model.predict({ ...rows(3), groups: [1, 1, 2], weights: [1, 2, 2] }, HALF);
    expect([...sizes].map(Math.round)).toEqual([4, 6, Infinity]);
  }
});

test("bad parameters and callbacks are refused, and leak nothing", () => {
  const calibrate = (distribution) => () => CTI.calibrate({ distribution, y: [0, 0] });
  const model = CTI.calibrate({ logDensities: [-1] }, HALF);
  const search = (callback) => () =>
    model.predict({ logDensity: callback, length: 2, search: [0, 1] });
  const pit = DistributionalConformal.calibrate({ cdf: [0.2] }, HALF);
  const refuseAll = () => {
    expectRefusal(calibrate({ family: "normal", mean: [0, 0], sd: [1, -2] }), /sd, row 1.*-2/);
    expectRefusal(calibrate({ family: "gamma" }), /family.*"gamma"/);
    expectRefusal(
      calibrate({ family: "mixture", weights: [[1], [0.5]], means: [[0], [0]], sds: [[1], [1]] }),
      /weights, row 1.*0.5/,
    );
    expectRefusal(
      calibrate({
        family: "quantiles",
        levels: [0.9, 0.1],
        values: [
          [0, 1],
          [0, 1],
        ],
      }),
      /levels.*0.1/,
    );
    expectRefusal(
      () => R2CConformal.calibrate({ logits: [[0, 0]], y: [0] }, { binEdges: [0, 2, 1] }),
      /binEdges, row 2/,
    );
    expectRefusal(
      search(() => JSON.parse("{")),
      /logDensity, row 0.*threw/,
    );
    expectRefusal(
      search((grid, row) => grid.map(() => (row ? NaN : 0))),
      /row 1.*NaN/,
    );
    expectRefusal(
      search(() => [1, 2]),
      /row 0.*length/,
    );
    expectRefusal(() => pit.predict({ quantile: () => NaN, length: 1 }), /quantile, row 0.*NaN/);
    return memoryUsage().inUse;
  };
  expect(refuseAll()).toBe(refuseAll());
});

describe("a callback in another precision than calibration keeps its ties", () => {
  test("log densities", () => {
    const at = (y) => -0.3 * y * y - 0.5;
    for (const y of [1, 2, 3, 4, 5]) {
      const model = CTI.calibrate({ logDensities: Float32Array.of(at(y)) }, HALF);
      expect(
        model
          .predict({
            logDensity: (grid) => grid.map(at),
            length: 1,
            search: [-8, 8],
            gridSize: 4001,
          })
          .contains([y])[0],
      ).toBe(1);
    }
  });

  test("CDF values", () => {
    for (const y of [1, 2, 3, 7, 8, 9]) {
      const model = DistributionalConformal.calibrate({ cdf: Float32Array.of(y / 10) }, HALF);
      expect(model.predict({ quantile: (level) => 10 * level, length: 1 }).contains([y])[0]).toBe(
        1,
      );
    }
  });
});

test("mass that the first grid misses is looked for, and reported if it is not found", () => {
  const pdf = (y, centre, sd) =>
    Math.exp(-(((y - centre) / sd) ** 2) / 2) / (sd * Math.sqrt(2 * Math.PI));
  const densities = [(y) => (pdf(y, 0, 1) + pdf(y, 5.017, 0.001)) / 2, (y) => pdf(y, 5e9, 1)];
  const logDensity = (grid, row) => grid.map((y) => Math.log(densities[row](y)));
  const regions = CTI.calibrate({ logDensities: [-3] }, HALF).predict({
    logDensity,
    length: 2,
    search: [-10, 10],
  });
  expect([regions.at(0).length, regions.at(1)]).toEqual([2, [[-Infinity, Infinity]]]);
  expect(regions.warnings).toEqual([
    { code: "mass-missed", message: expect.stringContaining("row 1") },
  ]);
});

test("a tie is inside each one-sided bound of a t law, whatever its df", () => {
  for (const df of [1, 30, 1000, 1e5]) {
    const distribution = { family: "studentT", location: [0], scale: 1, df };
    for (const y of times(60, (i) => (i - 30) / 7)) {
      for (const sides of ["lower", "upper"]) {
        expect(
          DistributionalConformal.calibrate({ distribution, y: [y] }, { ...HALF, sides })
            .predict({ distribution })
            .contains([y])[0],
        ).toBe(1);
      }
    }
  }
});

test("a t law scores and bounds a row alike, alone or among others", () => {
  const random = seeded(3);
  const y = times(200, () => random.cauchy());
  for (const df of [times(200, () => 4), times(200, (i) => 0.5 + (i >> 1))]) {
    const rows = (from, to) => ({
      distribution: {
        family: "studentT",
        location: y.slice(from, to).map(() => 0.3),
        scale: 1.7,
        df: df.slice(from, to),
      },
      y: y.slice(from, to),
    });
    const model = DistributionalConformal.calibrate(rows(0, 200), { sides: "equal-tailed" });
    expect([...model.score(rows(0, 200))]).toEqual(y.map((_, i) => model.score(rows(i, i + 1))[0]));
    expect([...model.predict(rows(0, 200))]).toEqual(
      y.map((_, i) => model.predict(rows(i, i + 1)).at(0)),
    );
  }
});

test("an HPD set ends at the outcome that set its threshold, in SciPy's mixtures and far out", () => {
  for (const { distribution, y, ends } of scipy.mixtures) {
    const setOf = (outcome) =>
      reopened(CTI.calibrate({ distribution, y: [outcome] }, { ...HALF, score: "hpd" }))
        .predict({ distribution })
        .at(0)
        .flat();
    const pieces = setOf(y);
    expect(pieces).toHaveLength(ends.length);
    for (const [i, end] of ends.entries()) expectNear(pieces[i], end, 1e-6);
    for (const far of [12, 20, 300]) expectNear(setOf(far).at(-1) - far, 1e-6, 1e-6);
  }
});
