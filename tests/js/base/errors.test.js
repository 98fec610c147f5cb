import { ConformalClassifier, limits, memoryUsage, restore, SplitConformal } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";
import { times } from "../../support/random.js";

const good = { predictions: times(20, () => 0), y: times(20, (i) => i) };
const withY = (y) => () => SplitConformal.calibrate({ ...good, y });

test.each([
  [NaN, "NaN"],
  [null, "null"],
  [undefined, "undefined"],
  ["3", '"3"'],
  [Infinity, "Infinity"],
  [3n, "3n"],
])("%s in a vector is named with its row, and the next call works", (value, shown) => {
  expectRefusal(withY(good.y.with(13, value)), "y, row 13", shown);
  expect(SplitConformal.calibrate(good).threshold()).toBe(18);
});

test("rows are counted from the start of the input, not of the chunk", () => {
  const predictions = new Float64Array(50_000).fill(NaN, 43_210);
  expectRefusal(
    () => SplitConformal.calibrate(good).predict({ predictions }),
    "predictions, row 43210",
  );
});

test("shapes and options are checked", () => {
  expectRefusal(withY([1, 2]), /y.*20.*predictions.*2/);
  expectRefusal(withY(undefined), "y");
  expectRefusal(() => SplitConformal.calibrate(good, { alpha: 10 }), /alpha.*10/);
  expectRefusal(() => SplitConformal.calibrate(good, { range: [0, 5] }), /y, row 6.*range/);
  expectRefusal(() => SplitConformal.calibrate({ ...good, scales: good.y }), /scales, row 0/);
  expectRefusal(
    () => ConformalClassifier.calibrate({ probabilities: [[1, 0]], y: [2] }),
    /y, row 0.*2/,
  );
});

test("an unknown name comes with the right one", () => {
  expectRefusal(() => SplitConformal.calibrate(good, { confidence: 0.9 }), "alpha: 0.1");
  expectRefusal(() => SplitConformal.calibrate(good, { aplha: 0.1 }), "Did you mean alpha");
  expectRefusal(
    () => SplitConformal.calibrate({ y_pred: [1], y: [1] }),
    "Did you mean predictions",
  );
});

test("input past a limit is refused", () => {
  const predictions = new Array(limits.rows + 1);
  expect(expectRefusal(() => SplitConformal.calibrate({ predictions, y: [] })).code).toBe(
    "too-large",
  );
});

test("a save survives reordered keys and structuredClone, but no other change", () => {
  const saved = SplitConformal.calibrate(good, { range: [0, Infinity] }).toJSON();
  const state = Object.fromEntries(Object.entries(saved.state).reverse());
  expect(
    restore(structuredClone({ ...saved, state }))
      .predict({ predictions: [1] })
      .at(0).lower,
  ).toBe(0);
  const text = JSON.stringify(saved);
  for (const damaged of [text.slice(0, -9), text.replace("0.1", "0.2"), "{}", "null", 5]) {
    expect(expectRefusal(() => restore(damaged)).code).toBe("corrupt-save");
  }
  expect(expectRefusal(() => restore({ ...saved, version: 99 }), "99").code).toBe(
    "unsupported-version",
  );
});

test("an input whose getter calls back in and grows the heap still gives the right result", () => {
  const y = [...good.y];
  const large = new Float64Array(memoryUsage().reserved / 8);
  Object.defineProperty(y, 5, {
    get: () => 5 + SplitConformal.calibrate({ predictions: large, y: large }).threshold(),
  });
  expect([...SplitConformal.calibrate({ ...good, y }).scores]).toEqual(good.y);
});

test("100,000 dropped calibrations and 100,000 refused calls leave memory flat", () => {
  const bad = withY(good.y.with(3, NaN));
  const rounds = (count) => {
    let refused = 0;
    for (let i = 0; i < count; i++) {
      SplitConformal.calibrate(good).predict(good);
      try {
        bad();
      } catch {
        refused++;
      }
    }
    expect(refused).toBe(count);
    return memoryUsage();
  };
  const before = rounds(10);
  expect(rounds(100_000)).toEqual(before);
});
