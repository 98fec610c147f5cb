import { CrossConformal, fitRegression, LinearRegression, memoryUsage } from "coverset";
import { expect, test } from "vitest";
import { exactRank } from "../../audit/rotation.js";
import { expectRefusal, reopened } from "../../support/expect.js";
import { seeded, times } from "../../support/random.js";
import { expectClose, formulaTable } from "../../support/tables.js";

const ends = (sets) => [...sets].flatMap(({ lower, upper }) => [lower, upper]);
const data = formulaTable(43, 3);
const { features } = formulaTable(3, 3, 100);

/** Refits ridge without each fold, as a user would with a model of their own. */
function byRefitting(folds) {
  const models = times(Math.max(...folds) + 1, (fold) => {
    const kept = (_, row) => folds[row] !== fold;
    return LinearRegression.ridge({ features: data.features.filter(kept), y: data.y.filter(kept) });
  });
  const predict = (model, row) => model.predict({ features: [row] })[0];
  const predictions = data.features.map((row, i) => predict(models[folds[i]], row));
  return CrossConformal.calibrate({ predictions, y: data.y, folds }).predict({
    predictions: features.map((row) => models.map((model) => predict(model, row))),
  });
}

test("a case to check by hand", () => {
  const model = CrossConformal.calibrate(
    { predictions: [0, 0, 0, 0], y: [1, -2, 3, 4], folds: [0, 0, 1, 1] },
    { alpha: 0.2 },
  );
  expect(
    reopened(model)
      .predict({ predictions: [[10, 20]] })
      .at(0),
  ).toEqual({ lower: 8, upper: 24, empty: false });
  const tooFew = model.predict({ predictions: [[10, 20]] }, { alpha: 0.1 });
  expect(ends(tooFew)).toEqual([-Infinity, Infinity]);
  expect(tooFew.warnings[0].message).toMatch("at least 9");
});

// The next three have their numbers from MAPIE 1.6.0 with Ridge(1).
test("CV+ matches MAPIE", () => {
  expectClose(
    ends(byRefitting(times(43, (row) => row % 5))),
    [0.9374606343, 4.997216124, -3.678101669, 0.5700626127, -3.018958242, 1.170640626],
  );
});

test("jackknife+ matches MAPIE, by refitting and in closed form", () => {
  const expected = [
    0.7542116621, 4.973363739, -3.723635002, 0.5369701834, -3.025380345, 1.218789348,
  ];
  expectClose(ends(byRefitting(times(43, (row) => row))), expected);
  expectClose(
    ends(fitRegression(data, { method: "jackknife+", penalty: 1 }).predict({ features })),
    expected,
  );
});

test("the closed form holds with more columns than rows", () => {
  const model = fitRegression(formulaTable(12, 20), {
    method: "jackknife+",
    penalty: 1,
    alpha: 0.2,
  });
  expectClose(
    ends(model.predict(formulaTable(2, 20, 100))),
    [-14.34734706, 12.9502904, -7.157341006, 25.80369229],
    1e-7,
  );
});

test("bounds equal those from sorting, with ties, uneven folds and distant folds", () => {
  const random = seeded(1);
  for (let trial = 0; trial < 400; trial++) {
    const [n, count, alpha] = [
      30 + random.below(400),
      1 + random.below(12),
      [0.05, 0.1, 0.4][trial % 3],
    ];
    const draw = trial % 2 ? () => random.below(5) : () => random.below(2 ** 20) / 1024;
    const folds = times(n, (row) =>
      row === 0 ? count - 1 : Math.floor(count * random.uniform() ** 3),
    );
    const y = times(n, draw);
    const row = times(count, () => draw() * [0, 1, 1000][random.below(3)]);
    const kth = (sign) =>
      y.map((residual, i) => sign * row[folds[i]] + residual).sort((a, b) => a - b)[
        exactRank(n, alpha) - 1
      ];
    const model = CrossConformal.calibrate({ predictions: y.map(() => 0), y, folds }, { alpha });
    expect(ends(model.predict({ predictions: [row] }))).toEqual([0 - kth(-1), kth(1)]);
  }
});

test("50,000 rows against 50,000 need a few megabytes", () => {
  const random = seeded(2);
  const [rows, folds] = [50_000, 10];
  const y = Float64Array.from({ length: rows }, random.normal);
  const before = memoryUsage().reserved;
  const model = CrossConformal.calibrate({
    predictions: y.map(() => 0),
    y,
    folds: times(rows, (row) => row % folds),
  });
  const data = Float64Array.from({ length: rows * folds }, () => 0.01 * random.normal());
  expect(model.predict({ predictions: { data, dims: [rows, folds] } }).upper.at(-1)).toBeCloseTo(
    1.645,
    1,
  );
  expect(memoryUsage().reserved - before).toBeLessThan(8e6);
});

test("range cuts the bounds, and bad input is named", () => {
  const given = { predictions: [0, 0, 0, 0], y: [1, 2, 3, 4] };
  const model = CrossConformal.calibrate(given, { alpha: 0.2, range: [0, 4.5] });
  expect(ends(model.predict({ predictions: [[1, 1, 1, 1]] }))).toEqual([0, 4.5]);
  expectRefusal(() => model.predict({ predictions: [[1, 2]] }), "4 columns", "each fold");
  expectRefusal(
    () => model.predict({ predictions: [[1, 2, NaN, 4]] }),
    "predictions, row 0, column 2",
  );
  expectRefusal(() => CrossConformal.calibrate({ ...given, folds: [0, 1, -1, 0] }), "folds, row 2");
});
