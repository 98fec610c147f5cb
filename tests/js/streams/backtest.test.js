import { backtest, Intervals } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";
import { mean, seeded, times } from "../../support/random.js";

function testMisses(steps, isMiss, alpha) {
  const sets = Intervals.from(
    { lower: times(steps, () => 0), upper: times(steps, () => Infinity) },
    { alpha },
  );
  return backtest(
    sets,
    times(steps, (t) => (isMiss(t) ? -1 : 0)),
  );
}

test("it matches SciPy's G-tests of the miss counts and of the transitions", () => {
  const result = testMisses(250, (t) => [10, 11, 50, 120, 121, 122, 249].includes(t), 0.01);
  expect(result).toMatchObject({ steps: 250, misses: 7, expectedMisses: 2.5 });
  expect(result.kupiec.statistic).toBeCloseTo(5.496990447792694, 10);
  expect(result.kupiec.pValue).toBeCloseTo(0.019049230890526417, 12);
  expect(result.independence.statistic).toBeCloseTo(14.697245974809098, 10);
  expect(result.independence.pValue).toBeCloseTo(0.0001262307284478532, 14);
  expect(result.conditionalCoverage.pValue).toBeCloseTo(4.1198108564103366e-5, 14);
  expect(result.warnings[0].code).toBe("too-few-points");
});

test("no misses, all misses and one step give numbers", () => {
  expect(testMisses(250, () => false, 0.01).kupiec.statistic).toBeCloseTo(
    -500 * Math.log(0.99),
    10,
  );
  expect(testMisses(20, () => true, 0.5).kupiec.statistic).toBeCloseTo(40 * Math.LN2, 10);
  for (const [steps, miss] of [
    [250, false],
    [20, true],
    [1, true],
  ]) {
    expect(testMisses(steps, () => miss, 0.1).independence).toEqual({ statistic: 0, pValue: 1 });
  }
});

test("each test rejects correct sets at about its level", () => {
  const random = seeded(1);
  const results = times(1500, () => testMisses(1000, () => random.uniform() < 0.1, 0.1));
  for (const name of ["kupiec", "independence", "conditionalCoverage"]) {
    expect(
      Math.abs(mean(results.map((result) => Number(result[name].pValue <= 0.05))) - 0.05),
    ).toBeLessThan(0.02);
  }
});

test("it refuses what it cannot test", () => {
  expectRefusal(() => backtest([1, 0], [1, 0]), "sets");
  expectRefusal(() => testMisses(0, () => true, 0.1), "at least 1 row");
});
