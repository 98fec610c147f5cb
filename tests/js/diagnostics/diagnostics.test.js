import {
  ConformalClassifier,
  calibrationSize,
  coverageAlong,
  coverageByClass,
  coverageByGroup,
  coverageBySize,
  coverageCurve,
  coverageLaw,
  Intervals,
  minimumCalibrationSize,
  ScoreConformal,
  SplitConformal,
  worstSlabCoverage,
} from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";
import { mean, seeded, sum, times } from "../../support/random.js";
import { expectClose } from "../../support/tables.js";

/** Intervals [0, size], with outcomes that they hold or miss as `covered` says. */
function outcomes(covered, sizes = covered.map(() => 1)) {
  return [
    Intervals.from({ lower: covered.map(() => 0), upper: sizes }),
    covered.map((hit) => (hit ? 0 : -1)),
  ];
}

describe("the law of coverage", () => {
  test("matches SciPy's beta and betabinom", () => {
    const law = coverageLaw(100);
    const counts = law.coveredCounts(20);
    expect(law.rank).toBe(91);
    expectClose(
      [
        law.mean,
        law.standardDeviation,
        law.density(0.88),
        law.cdf(0.88),
        law.quantile(0.05),
        counts[15],
        counts[18],
        counts[20],
      ],
      [
        0.900990099, 0.02957326238, 9.002777975, 0.2256518951, 0.8482045714, 0.03782231957,
        0.259967325, 0.1491391496,
      ],
    );
    expect(counts[0] / 3.399269479e-16).toBeCloseTo(1, 8);
    expect(sum(coverageLaw(1e6).coveredCounts(1e5))).toBeCloseTo(1, 9);
  });

  test("describes real calibrations", () => {
    const random = seeded(1);
    // With uniform scores, a threshold is its own coverage.
    const coverages = times(4000, () =>
      ScoreConformal.calibrate({ scores: times(24, random.uniform) }).threshold(),
    );
    expect(mean(coverages.map((coverage) => Number(coverage <= 0.9)))).toBeCloseTo(
      coverageLaw(24).cdf(0.9),
      1,
    );
  });

  test("handles its ends, too few points and delta", () => {
    const law = coverageLaw(9);
    expect([
      law.cdf(-1),
      law.cdf(1),
      law.density(0),
      law.density(1),
      law.quantile(0),
      law.quantile(1),
    ]).toEqual([0, 1, 0, 9, 0, 1]);
    const tooFew = coverageLaw(8);
    expect([
      tooFew.mean,
      tooFew.cdf(0.999),
      tooFew.quantile(0.01),
      ...tooFew.coveredCounts(2),
    ]).toEqual([1, 0, 1, 0, 0, 1]);
    expect(coverageLaw(500, { delta: 0.05 }).cdf(0.9)).toBeLessThanOrEqual(0.05);
    expectRefusal(() => law.quantile(2), "level");
    expectRefusal(() => coverageLaw(1.5), "n:");
  });

  test("says how many points are needed", () => {
    // From a search over every n with SciPy.
    expect(calibrationSize({ tolerance: 0.05 })).toBe(90);
    expect(calibrationSize()).toBe(2429);
    expect(calibrationSize({ alpha: 0.05, tolerance: 0.02, confidence: 0.95 })).toBe(442);
    expect([minimumCalibrationSize(), minimumCalibrationSize({ delta: 0.1 })]).toEqual([9, 22]);
    expectRefusal(() => calibrationSize({ tolerance: 1e-9 }), "tolerance");
  });
});

describe("coverage in strata", () => {
  const brief = ({ strata }) =>
    strata.map(({ min, max, count, coverage }) => [min, max, count, coverage]);

  test("along a feature keeps ties together and missing values apart", () => {
    const result = coverageAlong(
      ...outcomes([1, 1, 0, 1, 0, 0, 1, 1]),
      [1, 2, 2, 2, 5, 9, null, NaN],
      { bins: 2 },
    );
    expect(brief(result)).toEqual([
      [1, 2, 4, 0.75],
      [5, 9, 2, 0],
      [NaN, NaN, 2, 1],
    ]);
    expect(result.gap).toBeCloseTo((0.15 + 0.9 + 0.1) / 3, 12);
    expect(result.worst.min).toBe(5);
  });

  test("has strata of equal size", () => {
    const { strata } = coverageAlong(
      ...outcomes(times(1000, () => 1)),
      times(1000, seeded(1).normal),
    );
    expect(strata.map((stratum) => stratum.count)).toEqual(times(10, () => 100));
  });

  test("by size gives each of a few sizes its own stratum", () => {
    expect(brief(coverageBySize(...outcomes([1, 0, 1, 1], [1, 1, Infinity, 3])))).toEqual([
      [1, 1, 2, 0.5],
      [3, 3, 1, 1],
      [Infinity, Infinity, 1, 1],
    ]);
  });

  test("by class and by group is in sorted order", () => {
    const probabilities = times(9, () => [0.8, 0.2]);
    const model = ConformalClassifier.calibrate(
      { probabilities, y: times(9, () => "b") },
      { classes: ["b", "a"] },
    );
    const { strata, worst } = coverageByClass(
      model.predict({ probabilities }),
      times(9, (i) => (i < 7 ? "b" : "a")),
    );
    expect(strata.map(({ label, count, coverage }) => [label, count, coverage])).toEqual([
      ["a", 2, 0],
      ["b", 7, 1],
    ]);
    expect(worst.label).toBe("a");
    expect(
      coverageByGroup(...outcomes([1, 0, 1, 1]), ["x", 10, "9", 9]).strata.map(
        (stratum) => stratum.label,
      ),
    ).toEqual(["9", 10, "x"]);
  });

  test("names bad input", () => {
    expectRefusal(
      () => coverageAlong(...outcomes([1, 1]), [1, "a"]),
      "values, row 1",
      "coverageByGroup",
    );
    expectRefusal(() => coverageAlong(...outcomes([1, 1]), [1]), "values", "length 2");
    expectRefusal(() => coverageBySize({}, []), "sets");
  });
});

describe("the worst slab", () => {
  const random = seeded(1);
  const features = times(6000, () => [random.normal(), 1000 * random.normal(), random.normal(), 5]);

  test("is found along a slanted direction, whatever the units", () => {
    const covered = features.map(([a, b]) => random.uniform() < (a + b / 1000 > 1.4 ? 0.5 : 0.97));
    const slab = worstSlabCoverage(...outcomes(covered), features);
    expect(slab.coverage).toBeLessThan(0.58);
    expect(slab.count).toBeGreaterThan(240);
    expect((1000 * slab.direction[1]) / slab.direction[0]).toBeCloseTo(1, 0);
  });

  test("is not low when coverage is even", () => {
    const found = times(
      10,
      (seed) =>
        worstSlabCoverage(...outcomes(features.map(() => random.uniform() < 0.9)), features, {
          seed,
          directions: 20,
        }).coverage,
    );
    expect(Math.abs(mean(found) - 0.9)).toBeLessThan(0.015);
  });

  test("is everything when the features are constant", () => {
    const slab = worstSlabCoverage(
      ...outcomes(times(10, () => 1)),
      times(10, () => [3]),
    );
    expect(slab).toMatchObject({ coverage: 1, count: 5, min: -Infinity, max: Infinity });
  });
});

test("the curve has coverage and size at each alpha", () => {
  const y = times(99, (i) => i + 1);
  const predictions = y.map(() => 0);
  const curve = coverageCurve(SplitConformal.calibrate({ predictions, y }), { predictions }, y, {
    alphas: [0.1, 0.5],
  });
  expect(curve).toMatchObject([
    { alpha: 0.1, coverage: 90 / 99, meanSize: 180 },
    { alpha: 0.5, coverage: 50 / 99, meanSize: 100 },
  ]);
  expectRefusal(
    () =>
      coverageCurve(SplitConformal.calibrate({ predictions, y }), { predictions }, y, {
        alphas: [0.1, 5],
      }),
    "alphas, row 1",
  );
});
