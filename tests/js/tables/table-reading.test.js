import { fitRegression, RegressionForest } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean } from "../../support/random.js";
import { expectClose, simulate } from "../../support/tables.js";

const PRICES = { flat: 10, house: 30, barn: 20 };
const homes = simulate(300, 1, (random) => {
  const kind = Object.keys(PRICES)[random.below(3)];
  const area = random.uniform() < 0.2 ? null : random.below(40) / 4;
  const garden = random.uniform() < 0.5;
  return [
    { kind, area, garden },
    PRICES[kind] + (area ?? -20) + 5 * garden + 0.1 * random.normal(),
  ];
});
const pointsOf = (features, options) =>
  fitRegression({ features, y: homes.y }, { trees: 9, ...options }).predictPoints({ features });

test.each(["forest", "ridge"])(
  "%s learns from text, booleans and the fact that a cell is missing",
  (name) => {
    const model = reopened(fitRegression(homes, { model: name }));
    const features = [
      { kind: "house", area: 5, garden: true },
      { kind: "flat", area: null, garden: false },
    ];
    expectClose(model.predictPoints({ features }), [40, -10], 0.7);
  },
);

test("a table as a CSV reader gives it fits the same model", () => {
  const asText = homes.features.map(({ kind, area, garden }, i) => ({
    garden: garden ? "TRUE" : "false",
    area: area === null ? ["", "NA", " n/a"][i % 3] : ` ${area}`,
    kind: i % 2 ? `${kind.toUpperCase()} ` : kind,
  }));
  expect(pointsOf(asText)).toEqual(pointsOf(homes.features));
});

test("records, rows and tensors fit the same model", () => {
  const rows = homes.features.map(({ kind, area, garden }) => [
    area ?? NaN,
    Number(garden),
    PRICES[kind],
  ]);
  const expected = pointsOf(rows);
  expect(pointsOf(rows.map(([a, b, c]) => ({ c: BigInt(c), a, b: new Date(b) })))).toEqual(
    expected,
  );
  expect(pointsOf({ data: Float32Array.from(rows.flat()), dims: [rows.length, 3] })).toEqual(
    expected,
  );
  expect(pointsOf(rows.map((row) => Float64Array.from(row)))).toEqual(expected);
});

test("an unseen category gets a set and a warning", () => {
  const sets = fitRegression(homes).predict({
    features: [{ kind: "tent", area: 1, garden: true, id: 7 }],
  });
  expect(Number.isFinite(sets.sizes[0])).toBe(true);
  expect(sets.warnings).toEqual([
    { code: "unseen-category", message: expect.stringMatching(/"kind".*"tent"/) },
  ]);
});

test("a column of hundreds of codes is learnt when it is listed as categorical", () => {
  const make = (random) => {
    const code = random.below(200);
    return [[code], ((code * 7919) % 13) + 0.1 * random.normal()];
  };
  const fresh = simulate(500, 2, make);
  const model = fitRegression(simulate(4000, 1, make), { model: "ridge", categorical: [0] });
  expect(
    mean(model.predictPoints(fresh).map((point, i) => Math.abs(point - fresh.y[i]))),
  ).toBeLessThan(0.5);
});

test("a column of identifiers does no harm, and is pointed out", () => {
  const model = fitRegression({
    features: homes.features.map((home, i) => ({ ...home, id: `home ${i}` })),
    y: homes.y,
  });
  expect(model.warnings.map((warning) => warning.code)).toEqual(["unique-text"]);
  expectClose(
    model.predictPoints({ features: [{ kind: "barn", area: 5, garden: false, id: "new" }] }),
    [25],
    0.7,
  );
});

test("keys that every object inherits are ordinary columns", () => {
  const features = homes.y.map((value, i) =>
    JSON.parse(i % 5 ? `{"__proto__": ${value}, "constructor": "a"}` : `{"__proto__": ${value}}`),
  );
  expectClose(
    reopened(RegressionForest.fit({ features, y: homes.y })).predict({ features }),
    homes.y,
    1,
  );
});

test("a bad cell is named", () => {
  const withCell = (area) => ({
    features: homes.features.with(12, { kind: "flat", area, garden: true }),
    y: homes.y,
  });
  expectRefusal(
    () => fitRegression(withCell("7,5")),
    'features, row 12, column "area"',
    "categorical",
    '"7,5"',
  );
  expectRefusal(() => fitRegression(withCell(Infinity)), "row 12", "finite");
  expectRefusal(() => fitRegression(withCell([1])), "row 12", "an array");
  expectRefusal(() => fitRegression(homes, { categorical: ["Kind"] }), "categorical", '"kind"');
  expectRefusal(() => fitRegression({ features: homes.y, y: homes.y }), "features, row 0");
});

test("a later table must have the columns of the fit", () => {
  const model = fitRegression(homes, { model: "ridge" });
  expectRefusal(
    () => model.predict({ features: [{ kind: "flat", Area: 1, garden: true }] }),
    'column "area"',
    "absent",
  );
  expectRefusal(() => model.predict({ features: [["flat", 1, true]] }), "a record");
  expect(model.predict({ features: [] }).length).toBe(0);
});
