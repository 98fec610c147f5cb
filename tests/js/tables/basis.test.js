import { Basis, SplitConformal } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { times } from "../../support/random.js";

const orders = [
  { region: "North", age: 25, store: 7, weight: 1.5 },
  { region: "south ", age: "30", store: 9, weight: null },
  { region: "", age: 71, store: 7, weight: 4 },
];
const rowsOf = ({ data, dims: [rows, columns] }) =>
  times(rows, (row) => [...data.subarray(row * columns, (row + 1) * columns)]);

test("Basis marks categories, bands and gaps, and keeps other numbers", () => {
  const basis = Basis.fit(orders, { categorical: ["store"], bands: { age: [30, 60] } });
  for (const made of [basis, reopened(basis), Basis.restore(JSON.stringify(basis))]) {
    expect(made.names).toEqual([
      ...["age < 30", "30 <= age < 60", "age >= 60"],
      ...["region = north", "region = south", "region is missing"],
      ...["store = 7", "store = 9", "weight", "weight is missing"],
    ]);
    expect(rowsOf(made.apply(orders))).toEqual([
      [1, 0, 0, 1, 0, 0, 1, 0, 1.5, 0],
      [0, 1, 0, 0, 1, 0, 0, 1, 0, 1],
      [0, 0, 1, 0, 0, 1, 1, 0, 4, 0],
    ]);
  }
});

test("Basis cuts even bands, also of a column that is mostly 0 or constant", () => {
  const names = (values) =>
    Basis.fit(
      values.map((value) => [value]),
      { bands: { 0: 4 } },
    ).names;
  expect(names(times(8, (i) => i))).toEqual(["0 < 2", "2 <= 0 < 4", "4 <= 0 < 6", "0 >= 6"]);
  expect(names([0, 0, 0, 0, 0, 0, 0, 0, 3, 5])).toEqual(["0 < 3", "0 >= 3"]);
  expect(names([2, 2])).toHaveLength(1);
});

test("a value that Basis has not seen gets the whole space", () => {
  const table = times(200, (i) => ({ region: "ab"[i % 2], age: i % 70, load: i % 7 }));
  const basis = Basis.fit(table, { bands: { age: 2 } });
  const y = times(200, (i) => i % 11);
  const model = SplitConformal.calibrate({
    predictions: y.map(() => 0),
    y,
    basis: basis.apply(table),
  });
  const changes = [{}, { region: "c" }, { region: null }, { age: null }, { load: null }];
  const fresh = basis.apply(changes.map((change) => ({ ...table[0], ...change })));
  const { upper } = model.predict({ predictions: changes.map(() => 0), basis: fresh });
  expect([...upper].map(Number.isFinite)).toEqual([true, false, false, false, false]);
});

test("Basis refuses what it cannot use", () => {
  expectRefusal(() => Basis.fit([]), "at least 1 row");
  expectRefusal(() => Basis.fit(orders, { columns: ["regoin"] }), "columns", "regoin");
  expectRefusal(() => Basis.fit(orders, { bands: { agee: 3 } }), "Did you mean age?");
  expectRefusal(() => Basis.fit(orders, { bands: { region: 3 } }), "bands.region");
  expectRefusal(() => Basis.fit(orders, { bands: { age: [60, 30] } }), "bands.age, row 1");
  expectRefusal(() => Basis.fit(times(600, (i) => ({ id: `u${i}` }))), '"id" alone makes 600');
  const basis = Basis.fit(orders, { columns: ["age"] });
  expectRefusal(() => basis.apply([{ age: "old" }]), 'row 0, column "age"');
  expectRefusal(() => basis.apply([{ Age: 3 }]), "is absent");
});
