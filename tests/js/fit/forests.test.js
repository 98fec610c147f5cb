import { ClassificationForest, RegressionForest } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, sum, times } from "../../support/random.js";
import { curvedRow, expectClose, simulate } from "../../support/tables.js";

const forest = RegressionForest.fit(simulate(4000, 1, curvedRow));
const fresh = simulate(2000, 2, curvedRow);
const rows = { features: fresh.features };

test("means are near the truth", () => {
  const errors = forest
    .predict(rows)
    .map((point, i) => Math.abs(point - 3 * Math.sin(6 * fresh.features[i][0])));
  expect(mean(errors)).toBeLessThan(0.2);
});

test("quantiles hold about their share of outcomes", () => {
  const shares = forest
    .quantiles(rows, [0.1, 0.5, 0.9])
    .map((ends) => mean(fresh.y.map((y, i) => Number(y <= ends[i]))));
  expectClose(shares, [0.1, 0.5, 0.9], 0.04);
});

test("quantiles of whole numbers are those numbers", () => {
  const counts = simulate(300, 1, (random) => [[random.normal()], 1e6 + random.below(4)]);
  const [lower, upper] = RegressionForest.fit(counts, { leafSize: 30 }).quantiles(
    counts,
    [0.01, 0.99],
  );
  expect([new Set(lower), new Set(upper)]).toEqual([new Set([1e6]), new Set([1e6 + 3])]);
});

test("bin probabilities show two modes and the gap between them", () => {
  const forked = simulate(2000, 1, (random) => [
    [random.uniform()],
    (random.uniform() < 0.25 ? -5 : 5) + 0.3 * random.normal(),
  ]);
  const [masses] = RegressionForest.fit(forked).binProbabilities(
    { features: [[0.5]] },
    [-7, -3, 3, 7],
  );
  expectClose(masses, [0.25, 0, 0.75], 0.08);
});

test("a table with more rows than one tree holds is learnt", () => {
  const large = simulate(120_000, 1, (random) => {
    const x = random.below(100);
    return [[x], x % 7];
  });
  expectClose(
    RegressionForest.fit(large, { trees: 3, leafSize: 1 }).predict({ features: [[20], [99]] }),
    [6, 1],
    1e-5,
  );
});

test("class probabilities are near the truth, with the signal in a far column", () => {
  const data = simulate(1500, 1, (random) => {
    const x = times(90, random.uniform);
    return [x, random.uniform() < (x[83] > 0.5 ? 0.9 : 0.2) ? "yes" : "no"];
  });
  const model = reopened(ClassificationForest.fit(data, { trees: 60 }));
  expect(model.classes).toEqual(["no", "yes"]);
  const [low, high] = model.probabilities({
    features: [0.1, 0.9].map((value) => times(90, () => 0.5).with(83, value)),
  });
  expectClose([low[1], high[1], sum(low)], [0.2, 0.9, 1], 0.1);
});

test("a saved forest gives the same densities, and bad levels are named", () => {
  expect(reopened(forest).distribution(rows).sds.data.join()).toBe(
    forest.distribution(rows).sds.data.join(),
  );
  expectRefusal(() => forest.quantiles(rows, [0.9, 0.1]), "levels, row 1");
  expectRefusal(() => forest.binProbabilities(rows, [1]), "binEdges");
});
