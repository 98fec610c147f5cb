import { Basis, LinearRegression, SplitConformal } from "coverset";
import { expect, test } from "vitest";
import { mean, seeded, standardError, times } from "../support/random.js";
import { hasData, readCsv } from "../support/real-data.js";

const SPLITS = 40;

test.skipIf(!hasData)("a basis covers each overlapping group of the bike rentals", () => {
  const rows = readCsv("bike.csv");
  const basis = Basis.fit(rows, {
    columns: ["hour", "workingday", "year", "month", "temp"],
    categorical: ["workingday", "year"],
    bands: { hour: [6, 10, 16, 20], month: [4, 7, 10], temp: [15, 25] },
  });
  const { names } = basis;
  const groupsOf = (part) => {
    const { data } = basis.apply(part);
    return part.map((_, row) => data.subarray(row * names.length, (row + 1) * names.length));
  };
  const ways = {
    split: () => ({}),
    combinations: (part) => ({ groups: groupsOf(part).map(String) }),
    basis: (part) => ({ basis: basis.apply(part) }),
  };
  const featuresOf = (part) => part.map((row) => Object.values(row).slice(0, -1));
  const results = times(SPLITS, (seed) => {
    const shuffled = seeded(seed).shuffled(rows);
    const [training, known, fresh] = [0, 2000, 4000].map((at) => shuffled.slice(at, at + 2000));
    const counts = (part) => part.map((row) => row.count);
    const line = LinearRegression.ridge({ features: featuresOf(training), y: counts(training) });
    const data = (part) => ({
      predictions: line.predict({ features: featuresOf(part) }),
      y: counts(part),
    });
    const [calibration, test] = [data(known), data(fresh)];
    const members = groupsOf(fresh);
    return Object.values(ways).map((conditions) => {
      const model = SplitConformal.calibrate({ ...calibration, ...conditions(known) });
      const sets = model.predict({ ...test, ...conditions(fresh) });
      const covered = [...sets.contains(test.y)];
      return {
        byGroup: names.map((_, k) => mean(covered.filter((_, row) => members[row][k] === 1))),
        infinite: mean([...sets.sizes].map((size) => Number(size === Infinity))),
        width: mean(sets.sizes),
      };
    });
  });
  const [split, combinations, overlapping] = Object.keys(ways).map((way, index) => {
    const own = results.map((split) => split[index]);
    const byGroup = names.map((_, k) => own.map((result) => result.byGroup[k]));
    const [least, most] = [Math.min, Math.max].map((pick) => pick(...byGroup.map(mean)));
    const [infinite, width] = ["infinite", "width"].map((key) => mean(own.map((r) => r[key])));
    console.log(
      way,
      names.length,
      [least, most, infinite, width].map((x) => x.toFixed(3)).join(" "),
    );
    return { byGroup, least, most, infinite };
  });
  expect(split.least).toBeLessThan(0.8);
  expect(combinations.infinite).toBeGreaterThan(0.05);
  expect(overlapping.infinite).toBe(0);
  expect(overlapping.most).toBeLessThan(0.92);
  for (const coverage of overlapping.byGroup)
    expect(mean(coverage)).toBeGreaterThan(0.9 - 3 * standardError(coverage));
});
