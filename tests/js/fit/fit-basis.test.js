import { fitClassification, fitRegression } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { columnsOf, mean, seeded, times } from "../../support/random.js";
import { COPIES, DATES, fieldsOf, SUBJECTS } from "../../support/real-rows.js";

function customer(random) {
  const features = {
    region: ["north", "south", "west"][random.below(3)],
    age: random.below(20) ? 18 + random.below(60) : null,
    mobile: random.uniform() < 0.2,
    spend: random.normal(),
  };
  const noise = (features.region === "west" ? 3 : 1) + 3 * features.mobile;
  return { features, y: features.spend + noise * random.normal() };
}
const customers = (count, random) => columnsOf(times(count, () => customer(random)));
const ridge = { model: "ridge" };

test("names groups of categories, flags, bands and gaps, and predict needs nothing more", () => {
  const random = seeded(1);
  const basis = { columns: ["region", "mobile", "age"], bands: { age: [30, 60] } };
  const model = fitRegression(customers(3000, random), { ...ridge, basis });
  const copy = reopened(model);
  expect(copy.basis.names).toEqual([
    ...["north", "south", "west"].map((name) => `region = ${name}`),
    ...[
      "mobile = false",
      "mobile = true",
      "age < 30",
      "30 <= age < 60",
      "age >= 60",
      "age is missing",
    ],
  ]);
  const { features, y } = customers(6000, random);
  const sets = copy.predict({ features });
  expect([...sets]).toEqual([...model.predict({ features }, { alpha: 0.1 })]);
  const held = [...sets.contains(y)];
  for (const has of [(row) => row.mobile, (row) => !row.mobile, (row) => row.region === "west"])
    expect(Math.abs(mean(held.filter((_, i) => has(features[i]))) - 0.9)).toBeLessThan(0.05);
  expect(
    fitRegression(customers(300, random), { ...ridge, basis: ["spend"] }).basis.names,
  ).toHaveLength(4);
});

test.each([
  [fitRegression, { method: "cti", trees: 5 }, (y) => y],
  [fitRegression, { sides: "equal-tailed", ...ridge }, (y) => y],
  [fitClassification, { trees: 5, byClass: true }, (y) => y > 0],
])("a matrix of disjoint groups gives what groups give: %#", (fit, options, target) => {
  const random = seeded(2);
  const [table, fresh] = [customers(600, random), customers(20, random)];
  // Ages may be taken for subjects, of which a basis uses one row each and groups use all.
  for (const row of [...table.features, ...fresh.features]) row.age = 0;
  const sets = (condition) => [
    ...fit(
      { ...table, y: table.y.map(target), ...condition(table) },
      { ...options, calibrationShare: 0.5 },
    ).predict({ ...fresh, ...condition(fresh) }),
  ];
  expect(sets(({ features }) => ({ basis: features.map((row) => [Number(row.mobile)]) }))).toEqual(
    sets(({ features }) => ({ groups: features.map((row) => row.mobile) })),
  );
});

test("holds more rows out for a small group, and names one that is too small", () => {
  const table = customers(1000, seeded(3));
  table.features.forEach((row, i) => {
    row.plan = i % 20 === 0 ? "gold" : i % 333 === 1 ? "staff" : "basic";
  });
  const model = fitRegression(table, { ...ridge, basis: ["plan", "mobile"] });
  expect(model.calibration.size).toBe(360);
  expect(model.warnings).toEqual([
    { code: "too-few-points", message: expect.stringMatching(/with "plan = staff"\./) },
  ]);
  const sets = model.predict({
    features: ["gold", "staff", "new"].map((plan) => ({ ...table.features[0], plan })),
  });
  expect(Array.from(sets.sizes, Number.isFinite)).toEqual([true, false, false]);
});

const UNTIDY = {
  copies: COPIES["drawn with replacement"],
  subjects: SUBJECTS["named in text, shuffled"],
  clusters: SUBJECTS["passed as clusters"],
  dates: DATES["growing noise"],
};
test.each(Object.keys(UNTIDY))("covers a noisy group of a table with %s", (kind) => {
  const runs = times(10, (seed) => {
    const random = seeded(seed);
    const { table, fresh } = UNTIDY[kind](random, 400);
    // A copy of a row stays a copy.
    const marked = new Map();
    const mark = (row) => {
      const noisy = random.uniform() < 0.3;
      const features = { ...row.features, noisy };
      if (!marked.has(row))
        marked.set(row, { ...row, features, y: row.y + 5 * noisy * random.normal() });
      return marked.get(row);
    };
    const options = {
      basis: ["noisy"],
      method: "split",
      model: "forest",
      trees: 8,
      leafSize: 1,
      seed,
    };
    const model = fitRegression(fieldsOf(table.map(mark)), options);
    const { features, y } = fieldsOf(fresh.map(mark));
    const sets = model.predict({ features });
    model.dispose();
    expect(sets.sizes.every(Number.isFinite)).toBe(true);
    return [...sets.contains(y)].filter((_, i) => features[i].noisy);
  });
  expect(mean(runs.flat())).toBeGreaterThan(0.86);
});

test("passes over a backtest that has no rows of a group", () => {
  const { table, fresh } = DATES["growing noise"](seeded(4), 600);
  const sold = (row, i) => ({
    ...row,
    features: { ...row.features, shop: i % 2 && i < 280 ? "closed" : "open" },
  });
  const model = fitRegression(fieldsOf(table.map(sold)), { ...ridge, basis: ["shop"] });
  const [open, closed] = [0, 1].map((i) => model.predict(fieldsOf([sold(fresh[0], i)])));
  expect([open, closed].map((sets) => sets.warnings.map(({ code }) => code))).toEqual([
    ["later-dates"],
    ["distant-dates"],
  ]);
  expect([...model.predict(fieldsOf(times(2, (i) => sold(fresh[0], i))))]).toEqual([
    ...open,
    ...closed,
  ]);
  expect(closed.sizes[0]).toBeLessThan(Infinity);
});

test("refuses what a basis cannot do, before the fit", () => {
  const table = customers(40, seeded(5));
  const matrix = times(40, (i) => [i === 7 ? NaN : 1]);
  for (const fit of [fitRegression, fitClassification]) {
    const data = { ...table, y: table.y.map(Math.sign) };
    const refusal = (more, options, ...parts) =>
      expectRefusal(
        () => fit({ ...data, ...more }, { ...options, onProgress: expect.unreachable }),
        ...parts,
      );
    refusal({}, { basis: ["regoin"] }, "basis", '"region"', "regoin");
    refusal({}, { basis: [] }, "at least 1 column");
    refusal({ basis: ["region"] }, {}, "options");
    refusal({ basis: matrix }, {}, "basis, row 7, column 0");
    refusal({ basis: matrix }, { basis: ["region"] }, "left out");
    refusal({}, { basis: ["region"], delta: 0.1 }, "delta");
    refusal({}, { basis: ["region"], method: "cv+" }, "basis", "cv+");
    refusal({ basis: matrix }, { method: "cv+" }, "basis", "cv+");
  }
  expectRefusal(
    () => fitRegression({ ...table, basis: matrix.map(() => [1]) }).predict(table),
    "basis",
  );
});

// Whole-number ages look as if they might name a subject, so new ones get a model of their own.
function withAges(random, count, gaps) {
  return times(count, () => {
    const age = random.uniform() < gaps ? null : 18 + random.below(60);
    return { features: { age, a: random.normal(), b: random.normal() }, y: random.normal() };
  });
}
const memorising = { method: "split", model: "forest", trees: 8, leafSize: 1 };

test("the gaps of a column that may name a subject are a group like any other", () => {
  const random = seeded(5);
  const options = { ...ridge, basis: ["age"] };
  const model = fitRegression(fieldsOf(withAges(random, 600, 0.15)), options);
  const sets = model.predict(fieldsOf(withAges(random, 5, 1)));
  expect(sets.warnings).toEqual([]);
  expect(sets.sizes.every(Number.isFinite)).toBe(true);
});

test.each([[["age"]], [undefined]])("covers such gaps among copies, with the basis %s", (basis) => {
  const runs = times(12, (seed) => {
    const random = seeded(seed);
    const rows = withAges(random, 350, 0.2).flatMap((row) => times(1 + random.below(4), () => row));
    const model = fitRegression(fieldsOf(rows), { ...memorising, basis, seed });
    const fresh = fieldsOf(withAges(random, 200, 1));
    const covered = reopened(model).predict(fresh).contains(fresh.y);
    model.dispose();
    return mean(covered);
  });
  expect(mean(runs)).toBeGreaterThan(0.86);
});
