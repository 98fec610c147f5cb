import { evaluate, fitClassification, fitRegression } from "coverset";
import { expect, test } from "vitest";
import { columnsOf, mean, seeded, times } from "../support/random.js";
import { hasData, readCsv } from "../support/real-data.js";

const readTable = (name, target) =>
  readCsv(name).map(({ [target]: y, ...features }) => ({ features, y }));

/** Fits on `size` rows, and measures the sets of 900 others. */
function trials(rows, size, splits, fit, options, measure) {
  return times(splits, (seed) => {
    const shuffled = seeded(seed).shuffled(rows);
    const model = fit(columnsOf(shuffled.slice(0, size)), { seed, ...options });
    const fresh = columnsOf(shuffled.slice(size, size + (size < 900 ? 900 : 3000)));
    const result = measure(model.predict(fresh), fresh);
    model.dispose();
    return result;
  });
}

test.skipIf(!hasData).each([
  ["cross-cqr", fitRegression, (y) => y],
  ["cv+", fitClassification, (y) => Math.min(4, Math.floor(y / 14))],
])("on 60 rows of concrete.csv, %s covers more steadily than a split", (method, fit, target) => {
  const rows = readTable("concrete.csv", "strength_mpa").map(({ features, y }) => ({
    features,
    y: target(y),
  }));
  const [split, cross] = [undefined, method].map((chosen) => {
    const { coverage, meanSize } = columnsOf(
      trials(rows, 60, 30, fit, { method: chosen }, (sets, { y }) => evaluate(sets, y)),
    );
    return { coverage: mean(coverage), least: Math.min(...coverage), size: mean(meanSize) };
  });
  console.table({ split, [method]: cross });
  expect(cross.coverage).toBeGreaterThan(0.9);
  expect(cross.least).toBeGreaterThan(split.least);
  expect(cross.size).toBeLessThan(1.15 * split.size);
});

test.skipIf(!hasData)("on bike.csv, a basis covers each of several overlapping groups", () => {
  const rows = readTable("bike.csv", "count");
  const groups = [
    ...times(
      4,
      (k) =>
        ({ hour }) =>
          Math.floor(hour / 6) === k,
    ),
    ...times(
      2,
      (k) =>
        ({ workingday }) =>
          workingday === k,
    ),
    ...times(
      2,
      (k) =>
        ({ year }) =>
          year === k,
    ),
  ];
  const basis = { columns: ["hour", "workingday", "year"], bands: { hour: [6, 12, 18] } };
  const [plain, promised] = [undefined, basis].map((chosen) => {
    const runs = trials(
      rows,
      3000,
      12,
      fitRegression,
      { method: "split", trees: 30, basis: chosen },
      (sets, { features, y }) => {
        const held = [...sets.contains(y)];
        return [
          mean([...sets.sizes]),
          ...groups.map((has) => mean(held.filter((_, i) => has(features[i])))),
        ];
      },
    );
    const [width, ...coverages] = runs[0].map((_, j) => mean(runs.map((run) => run[j])));
    return { width, least: Math.min(...coverages), most: Math.max(...coverages) };
  });
  console.table({ plain, promised });
  expect(plain.least).toBeLessThan(0.86);
  expect(promised.least).toBeGreaterThan(0.885);
  expect(promised.most).toBeLessThan(0.93);
});
