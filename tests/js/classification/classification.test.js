import { ConformalClassifier, evaluate, fitClassification, ScoreConformal } from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { seeded, softmax, sum, times } from "../../support/random.js";

const SCORES = ["lac", "aps", "raps", "saps", "topk", "margin"];
const repeated = (count, row, label) => ({
  probabilities: times(count, () => row),
  y: times(count, label),
});

function sample(rows, columns, seed) {
  const random = seeded(seed);
  // Whole-number logits tie often.
  const logits = times(rows, () => times(columns, () => Math.round(2 * random.normal())));
  const probabilities = logits.map(softmax);
  return { logits, probabilities, y: probabilities.map(random.pick) };
}

/** The published formulas, with no regard for speed. */
function plainScore(score, row, label) {
  const above = row.filter((p) => p > row[label]);
  const rank = above.length + 1;
  const top = Math.max(...row);
  return {
    lac: 1 - row[label],
    aps: sum(above) + row[label],
    raps: sum(above) + row[label] + 0.01 * (rank - 1),
    saps: top + 0.2 * (rank - 1),
    topk: rank,
    margin: Math.max(...row.toSpliced(label, 1)) - row[label],
  }[score];
}

describe.each(SCORES)("%s", (score) => {
  test.each([3, 16, 70])("scores are as published, with %i classes", (columns) => {
    const { probabilities, y } = sample(50, columns, 1);
    const { scores } = ConformalClassifier.calibrate(
      { probabilities, y },
      { score, randomized: false },
    );
    for (let i = 0; i < 50; i++)
      expect(scores[i]).toBeCloseTo(plainScore(score, probabilities[i], y[i]), 12);
  });

  test.each([
    [5, false],
    [70, false],
    [5, true],
    [21, true],
  ])(
    "a set is the classes whose p-value exceeds alpha, likeliest first (%i classes, byClass %s)",
    (columns, byClass) => {
      const { probabilities, y } = sample(1500, columns, 2);
      const model = ConformalClassifier.calibrate(
        { probabilities, y },
        { score, byClass, alpha: 0.15 },
      );
      const expected = model.pValues({ probabilities }).map((values, i) =>
        times(columns, (k) => k)
          .filter((k) => values[k] > 0.15)
          .sort((a, b) => probabilities[i][b] - probabilities[i][a]),
      );
      expect([...model.predict({ probabilities })]).toEqual(expected);
      expect([...reopened(model).predict({ probabilities })]).toEqual(expected);
      expect(
        probabilities.slice(0, 40).map((row) => model.predict({ probabilities: [row] }).at(0)),
      ).toEqual(expected.slice(0, 40));
    },
  );

  test("a tie stays covered when prediction has another precision or form", () => {
    const row = [0.7, 0.2, 0.1];
    const forms = [
      { probabilities: row },
      { probabilities: Float32Array.from(row) },
      { logits: row.map(Math.log) },
      { logits: Float32Array.from(row, Math.log) },
    ];
    const rows = (form, count) =>
      Object.fromEntries(
        Object.entries(form).map(([key, values]) => [key, times(count, () => values)]),
      );
    for (const label of [0, 1, 2]) {
      for (const first of forms) {
        const model = ConformalClassifier.calibrate(
          { ...rows(first, 9), y: times(9, () => label) },
          { score },
        );
        for (const second of forms)
          expect(model.predict(rows(second, 1)).at(0)).toEqual([0, 1, 2].slice(0, label + 1));
      }
    }
  });
});

test("APS keeps the last class of a float32 row", () => {
  const data = repeated(9, Float32Array.of(0.6, 0.3, 0.1), () => 2);
  const model = ConformalClassifier.calibrate(data, { score: "aps", randomized: false });
  expect(model.predict(data).at(0)).toEqual([0, 1, 2]);
});

test("APS keeps a class of probability 0 eligible", () => {
  const data = repeated(100, [1, 0, 0], (i) => Number(i < 20));
  expect(ConformalClassifier.calibrate(data, { score: "aps" }).predict(data).at(0)).toContain(1);
});

test("a class that calibration never saw is in every set, with byClass", () => {
  const model = ConformalClassifier.calibrate(
    repeated(30, [0.5, 0, 0.5], (i) => 2 * (i % 2)),
    { byClass: true },
  );
  expect([
    ...model.predict({
      probabilities: [
        [1, 0, 0],
        [0, 0, 0],
      ],
    }),
  ]).toEqual([[0, 1], [1]]);
  expect([model.threshold({ group: 0 }), model.threshold({ label: 1 })]).toEqual([0.5, Infinity]);
  expect(model.warnings[0].message).toMatch("class 1 has 0");
});

test("LAC tells tiny probabilities apart", () => {
  const model = ConformalClassifier.calibrate(repeated(9, [1, 1e-30, 1e-40], () => 1));
  expect(model.predict({ probabilities: [[1, 1e-30, 1e-40]] }).at(0)).toEqual([0, 1]);
});

test("the seed changes the draws", () => {
  const { probabilities, y } = sample(50, 4, 3);
  const scores = (seed) =>
    ConformalClassifier.calibrate({ probabilities, y }, { score: "aps", seed }).scores;
  expect(scores(1)).toEqual(scores(1));
  expect(scores(1)).not.toEqual(scores(2));
});

test("named classes, nonEmpty and evaluate", () => {
  const data = repeated(9, [0.9, 0.1], () => "cat");
  const test = {
    probabilities: [
      [0.4, 0.6],
      [0.95, 0.05],
    ],
  };
  const sets = (options) =>
    ConformalClassifier.calibrate(data, { classes: ["cat", "dog"], ...options }).predict(test);
  expect([...sets({})]).toEqual([[], ["cat"]]);
  expect([...sets({ nonEmpty: true })]).toEqual([["dog"], ["cat"]]);
  expect([...sets({ nonEmpty: true, byClass: true })]).toEqual([["dog"], ["cat", "dog"]]);
  expect(evaluate(sets({}), ["dog", "cat"])).toMatchObject({
    coverage: 0.5,
    meanSize: 0.5,
    emptyRate: 0.5,
    singletonRate: 0.5,
  });
  expectRefusal(() => sets({}).contains(["cat", "fox"]), /y, row 1.*"fox"/);
});

test("logits may be -Infinity, huge, or raw half-precision bits", () => {
  const model = ConformalClassifier.calibrate(repeated(9, [0.4, 0.6, 0], () => 0));
  expect([
    ...model.predict({
      logits: [
        [-Infinity, 1e300, 1e300],
        [-Infinity, -Infinity, -Infinity],
      ],
    }),
  ]).toEqual([[1, 2], []]);
  const halves = { type: "float16", data: Uint16Array.of(0xfc00, 0x3c00, 0x3c01), dims: [1, 3] };
  expect(model.predict({ logits: halves }).at(0)).toEqual([2, 1]);
});

test("rows that are not probabilities are refused with the likely cause", () => {
  const calibrate = (row) => () =>
    ConformalClassifier.calibrate({
      probabilities: [...times(30, () => [0.5, 0.5]), row],
      y: times(31, () => 0),
    });
  expectRefusal(calibrate([0.9, 0.8]), "row 30", "logits", "percentages", "multi-label");
  expectRefusal(calibrate([0.5, -2]), /row 30, column 1.*logits.*-2/);
  expectRefusal(calibrate([0.5]), /row 30.*length 2/);
  expectRefusal(calibrate([0.5, null]), /row 30, column 1.*null/);
});

describe("ScoreConformal", () => {
  const model = ScoreConformal.calibrate({ scores: times(19, (i) => i + 1) });

  test("keeps candidates from lists of any length, lowest score first", () => {
    const sets = model.predict({ scores: [[19, 18, -Infinity, 3], [], [Infinity]] });
    expect([...sets]).toEqual([[2, 3, 1], [], []]);
    expect([...sets.contains([1, -1, 0])]).toEqual([1, 0, 0]);
  });

  test("gives p-values in the shape of the scores", () => {
    expect([...model.pValues({ scores: [18, 18.5, 0, 99] })]).toEqual([0.15, 0.1, 1, 0.05]);
    expect(model.pValues({ scores: [[18], [], [0, 99]] }).map((row) => [...row])).toEqual([
      [0.15],
      [],
      [1, 0.05],
    ]);
    expectRefusal(() => model.pValues({ scores: [[1], [2, NaN]] }), /row 1, column 1.*NaN/);
  });

  test("weights and groups reach the p-values", () => {
    const weighted = ScoreConformal.calibrate({
      scores: [1, 2, 3],
      weights: [1, 2, 9],
      groups: ["a", "a", "b"],
    });
    const [first, second] = weighted.pValues({
      scores: [[2, 3], [4]],
      weights: [1, 3],
      groups: ["a", "b"],
    });
    expect([...first, ...second]).toEqual([0.75, 0.25, 0.25]);
  });
});

test("logits that underflow in float32 rank alike when prediction has doubles, and labels may be a tensor", () => {
  const logits = [0, -200, -300, -400];
  const y = { data: new BigInt64Array(9).fill(3n), dims: [9] };
  const model = ConformalClassifier.calibrate(
    { logits: times(9, () => Float32Array.from(logits)), y },
    { score: "topk" },
  );
  expect(model.predict({ logits: [logits] }).at(0)).toContain(3);
});

test("a fitted model counts a class that it never saw as a miss", () => {
  const features = times(60, (i) => [i]);
  const model = fitClassification({ features, y: times(60, (i) => (i < 30 ? "low" : "high")) });
  expect([...model.predict({ features: [[0], [0]] }).contains(["low", "new"])]).toEqual([1, 0]);
});

test.each([0.1, 0.3, 0.7, 0.9, 0.999, 0.9999, 0.99999])(
  "a tie at %s survives one flat list being a Float32Array",
  (p) => {
    for (const [Old, New] of [
      [Float32Array, Float64Array],
      [Float64Array, Float32Array],
    ]) {
      for (const label of [0, 1]) {
        const data = { probabilities: new Old(20).fill(p), y: Array(20).fill(label) };
        const sets = ConformalClassifier.calibrate(data).predict({ probabilities: New.of(p) });
        expect(sets.at(0)).toContain(label);
      }
    }
  },
);
