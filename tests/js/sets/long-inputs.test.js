// Kernels work on several rows at once and on a chunk at a time. These check each against a plain loop.
import { CQR, evaluate, Intervals, ScoreConformal, SplitConformal } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";
import { seeded, sum, times } from "../../support/random.js";

const random = seeded(7);
const wholes = (count, limit) => times(count, () => random.below(limit));

test.each([1, 3, 70])("candidates in %d columns give the same sets in every form", (columns) => {
  const rows = times(Math.ceil(60_001 / columns), () => wholes(columns, 200));
  const groups = wholes(rows.length, 2);
  const scores = times(198, (i) => (i % 2 ? i : i / 4));
  for (const grouped of [false, true]) {
    const model = ScoreConformal.calibrate({
      scores,
      groups: grouped ? scores.map((_, i) => i % 2) : undefined,
    });
    const limits = [0, 1].map((group) => model.threshold(grouped ? { group } : {}));
    const expected = rows.map((row, i) =>
      [...row.keys()].filter((k) => row[k] <= limits[groups[i]]).sort((j, k) => row[j] - row[k]),
    );
    const predict = (form, all) =>
      model.predict({ scores: form, groups: grouped ? all : undefined });
    const tensor = { data: Float32Array.from(rows.flat()), dims: [rows.length, columns] };
    for (const form of [rows, tensor])
      expect(JSON.stringify([...predict(form, groups)])).toBe(JSON.stringify(expected));
    const ragged = predict([...rows, []], [...groups, 0]);
    expect(JSON.stringify([...ragged])).toBe(JSON.stringify([...expected, []]));
  }
});

test("a candidate that is not a number is named, however far down it is", () => {
  const model = ScoreConformal.calibrate({ scores: [1] });
  const rows = times(30_000, () => [Infinity, -Infinity]);
  expect(model.predict({ scores: rows }).at(-1)).toEqual([1, 0]);
  for (const bad of [NaN, "1"]) {
    const scores = rows.with(29_998, [0, bad]);
    expectRefusal(() => model.predict({ scores }), "scores, row 29998, column 1");
    expectRefusal(() => model.predict({ scores: [...scores, []] }), "scores, row 29998, column 1");
  }
});

test.each([0, 1, 4])("a bad value in row %d of a band is named, and a huge one is not", (row) => {
  const huge = times(5, () => 1e308);
  const cases = [
    [SplitConformal, { predictions: huge, scales: huge, y: huge }],
    [CQR, { lower: huge, upper: huge, y: huge }],
  ];
  for (const [Method, data] of cases) {
    const model = Method.calibrate(data, { alpha: 0.5 });
    expect(model.predict(data).at(row)).toEqual({ lower: 1e308, upper: 1e308, empty: false });
    for (const field of Object.keys(data)) {
      for (const bad of [NaN, Infinity, -Infinity, ...(field === "scales" ? [0, -1] : [])]) {
        const damaged = { ...data, [field]: huge.with(row, bad) };
        expectRefusal(() => Method.calibrate(damaged), `${field}, row ${row}`);
        if (field !== "y") expectRefusal(() => model.predict(damaged), `${field}, row ${row}`);
      }
    }
  }
});

test.each([
  ["whole weights, which tie", () => random.below(4)],
  ["weights of many sizes", () => Math.exp(3 * random.normal())],
])("with %s, a threshold is the last score whose p-value exceeds alpha", (_, weight) => {
  const alpha = 0.25;
  const scores = times(600, random.normal);
  const known = { weights: times(600, weight), groups: wholes(600, 3) };
  const bands = SplitConformal.calibrate(
    { predictions: times(600, () => 0), y: scores, ...known },
    { alpha, sides: "upper" },
  );
  const data = { weights: times(400, () => 20 * weight()), groups: wholes(400, 4) };
  const candidates = [...scores, Infinity];
  const pValues = ScoreConformal.calibrate({ scores, ...known }).pValues({
    scores: times(400, () => candidates),
    ...data,
  });
  expect([...bands.predict({ predictions: times(400, () => 0), ...data }).upper]).toEqual(
    pValues.map((row) => Math.max(...candidates.filter((_, k) => row[k] > alpha))),
  );
});

test("contains and evaluate agree with a loop, at every length around a vector's", () => {
  for (const rows of [1, 15, 16, 17, 47, 9001]) {
    const [lower, y, groups] = [wholes(rows, 3), wholes(rows, 5), wholes(rows, 2)];
    const upper = lower.map((end) => end + random.below(3));
    const inside = y.map((value, row) => Number(lower[row] <= value && value <= upper[row]));
    const sets = Intervals.from({ lower, upper });
    expect([...sets.contains(y)]).toEqual(inside);
    const own = inside.filter((_, row) => groups[row] === groups[0]);
    expect(evaluate(sets, y, { groups }).groups[groups[0]].coverage).toBe(sum(own) / own.length);
  }
});

test.each([Array, Int32Array])("groups in a long %o get their own thresholds", (Kind) => {
  const labels = [3, 64, 70_000, -2];
  const draw = (count) => Kind.from(times(count, () => labels[random.below(4)]));
  const [y, groups] = [times(50_001, random.normal), draw(50_001)];
  const model = SplitConformal.calibrate({ predictions: y.map(() => 0), y, groups });
  const expected = new Map([[5, Infinity]]);
  for (const label of labels) {
    const own = Float64Array.from(
      y.filter((_, row) => groups[row] === label),
      Math.abs,
    ).sort();
    expected.set(label, own[Math.ceil((9 * (own.length + 1)) / 10) - 1]);
  }
  const asked = draw(20_003).with(20_001, 5);
  const predictions = new Float64Array(asked.length);
  const { upper, warnings } = model.predict({ predictions, groups: asked });
  expect(upper.findIndex((end, row) => end !== expected.get(asked[row]))).toBe(-1);
  expect(warnings.map(({ code }) => code)).toEqual(["unseen-group"]);
  const damaged = Array.from(asked).with(19_000, 0.5);
  expectRefusal(() => model.predict({ predictions, groups: damaged }), "groups, row 19000");
});
