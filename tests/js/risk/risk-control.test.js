import { FalseNegativeControl, RiskControl } from "coverset";
import { describe, expect, test } from "vitest";
import { exactRank } from "../../audit/rotation.js";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, seeded, times } from "../../support/random.js";

describe("RiskControl", () => {
  test.each([
    [99, 0.1],
    [149, 0.18],
    [9, 0.3],
    [9, 0.7],
    [50, 0.1],
  ])("with a 0/1 loss, %i rows at %f give the conformal rank", (n, alpha) => {
    const lambdas = times(n, (i) => i + 1);
    const control = RiskControl.calibrate(
      { lambdas, length: n, loss: (lambda, row) => Number(row + 1 > lambda) },
      { alpha },
    );
    expect(control.lambda).toBe(exactRank(n, alpha));
  });

  test("takes a bound, falling lambdas and another alpha, and survives saving", () => {
    const losses = times(9, () => [4, 2, 1, 0]);
    const control = reopened(
      RiskControl.calibrate({ losses, lambdas: [0.9, 0.5, 0.2, 0] }, { alpha: 2.3, bound: 5 }),
    );
    expect([
      control.lambda,
      control.threshold({ alpha: 2.2 }),
      control.threshold({ alpha: 0.4 }),
    ]).toEqual([0.5, 0.2, -Infinity]);
    expect([...control.risks]).toEqual([4, 2, 1, 0]);
  });

  test("says when no lambda is safe", () => {
    const control = RiskControl.calibrate({ losses: times(8, () => [1, 0]), lambdas: [1, 2] });
    expect(control.lambda).toBe(Infinity);
    expect(control.warnings[0].code).toBe("risk-not-controlled");
  });

  test("refuses losses that would void the promise", () => {
    const calibrate = (last) => () =>
      RiskControl.calibrate({ losses: [...times(20000, () => [1, 0]), last], lambdas: [1, 2] });
    expectRefusal(calibrate([0, 0.5]), "losses, row 20000, column 1", "must not rise");
    expectRefusal(calibrate([2, 0]), "row 20000, column 0", "bound");
    expectRefusal(
      () => RiskControl.calibrate({ losses: [[1, 0, 0]], lambdas: [1, 3, 2] }),
      "lambdas, row 2",
    );
    expectRefusal(
      () => RiskControl.calibrate({ loss: () => "1", length: 1, lambdas: [1] }),
      "must return a number",
    );
    expectRefusal(
      () => RiskControl.calibrate({ losses: [[0]], lambdas: [1] }, { alpha: 1 }),
      "alpha",
    );
  });
});

describe("FalseNegativeControl", () => {
  const random = seeded(1);
  const draw = (rows) => {
    const probabilities = times(rows, () =>
      times(5, () => Math.round(64 * random.uniform() ** 3) / 64),
    );
    return {
      probabilities,
      y: probabilities.map((row) => row.map((p) => Number(random.uniform() < p))),
    };
  };

  test("agrees with RiskControl on the rows that have a true label", () => {
    for (let trial = 0; trial < 30; trial++) {
      const { probabilities, y } = draw(150);
      const positives = probabilities
        .map((row, i) => row.filter((_, j) => y[i][j]))
        .filter((row) => row.length > 0);
      const loss = (lambda, row) => mean(positives[row].map((p) => Number(p < lambda)));
      const general = RiskControl.calibrate(
        { loss, length: positives.length, lambdas: times(65, (i) => 1 - i / 64) },
        { alpha: 0.1234 },
      );
      const control = FalseNegativeControl.calibrate({ probabilities, y }, { alpha: 0.1234 });
      expect([control.threshold(), control.size]).toEqual([general.lambda, positives.length]);
    }
  });

  test("gives named sets, most likely first, and measures them", () => {
    const control = FalseNegativeControl.calibrate(
      { probabilities: times(9, () => [0.7, 0.9, 0.1]), labels: times(9, () => ["a", "b"]) },
      { classes: ["a", "b", "c"] },
    );
    // 0.7 as a float is below 0.7 as a double, and must still be in the set.
    const sets = reopened(control).predict({
      probabilities: [Float32Array.of(0.7, 0.6, 0.8), Float32Array.of(0, 0, 0)],
    });
    expect([...sets]).toEqual([["c", "a"], []]);
    expect(sets.falseNegatives({ labels: [["a", "b"], []] })).toEqual({
      rate: 0.5,
      count: 1,
      rates: Float64Array.of(0.5, NaN),
    });
  });

  test("keeps the rate near alpha on many new rows", () => {
    const { probabilities, y } = draw(20000);
    const { rate } = FalseNegativeControl.calibrate(draw(5000))
      .predict({ probabilities })
      .falseNegatives({ y });
    expect(rate).toBeGreaterThan(0.08);
    expect(rate).toBeLessThan(0.11);
  });

  test("a small or unseen group gets every label", () => {
    const control = FalseNegativeControl.calibrate({
      ...draw(200),
      groups: times(200, (i) => (i < 5 ? "rare" : "common")),
    });
    const sets = control.predict({
      probabilities: times(3, () => [0, 0, 0, 0, 1]),
      groups: ["common", "rare", "new"],
    });
    expect([...sets.sizes]).toEqual([1, 5, 5]);
    expect(control.warnings[0].message).toMatch("9 calibration rows with a true label");
    expect(control.threshold({ group: "rare" })).toBe(0);
  });

  test("names bad input", () => {
    expectRefusal(
      () => FalseNegativeControl.calibrate({ probabilities: [[0.5, 3]], y: [[1, 0]] }),
      "probabilities, row 0, column 1",
      "sigmoid",
    );
    expectRefusal(
      () => FalseNegativeControl.calibrate({ probabilities: [[0.5, 1]], y: [[1, 2]] }),
      "y, row 0, column 1",
    );
    expectRefusal(
      () => FalseNegativeControl.calibrate({ probabilities: [[0.5, 1]], y: [[0, 0]] }),
      "true label",
    );
  });
});
