import { readFileSync } from "node:fs";
import { ConformalClassifier, expectedCalibrationError, VennAbers } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { seeded, softmax, times } from "../../support/random.js";

const reference = JSON.parse(readFileSync("tests/js/fixtures/probabilities.json", "utf8"));
const four = { scores: [1, 2, 3, 4], y: [0, 1, 0, 1] };
const near = (values) => values.map((value) => expect.closeTo(value, 12));

/** The isotonic fit at `score` once it is added with `label`, by the min-max formula. */
function isotonicAt({ scores, y }, score, label) {
  const rows = [...scores.map((value, i) => [value, y[i]]), [score, label]];
  const meanOf = (from, to) => {
    const inside = rows.filter(([value]) => value >= from && value <= to);
    return inside.filter(([, outcome]) => outcome === 1).length / inside.length;
  };
  const ends = rows.map(([value]) => value);
  const lowest = (from) =>
    Math.min(...ends.filter((to) => to >= score).map((to) => meanOf(from, to)));
  return Math.max(...ends.filter((from) => from <= score).map(lowest));
}

test("gives the worked example", () => {
  const result = VennAbers.calibrate(four).predict({ scores: [2.5, 0] });
  expect(result.at(0)).toEqual({
    lower: 1 / 3,
    upper: 2 / 3,
    probability: expect.closeTo(0.5, 14),
  });
  expect(result.at(-1)).toEqual({ lower: 0, upper: 0.5, probability: 1 / 3 });
  expect(result.lower).toEqual(Float64Array.of(1 / 3, 0));
  expect(JSON.parse(JSON.stringify(result)).rows).toEqual([...result]);
  expectRefusal(() => result.at(2), "index");
});

test("equals isotonic regression from its definition, with ties, infinities and one class", () => {
  const random = seeded(1);
  const places = [-Infinity, ...times(13, (i) => (i - 6) / 2), Infinity];
  const levels = [-Infinity, -2, -1, -0, 0, 1, 2, Infinity];
  for (let trial = 0; trial < 300; trial++) {
    const scores = times(trial % 14, () => (trial % 3 ? levels[random.below(8)] : random.normal()));
    const share = [0, 1, 0.5, 0.2, 0.8][trial % 5];
    const data = { scores, y: scores.map(() => Number(random.uniform() < share)) };
    const { lower, upper } = VennAbers.calibrate(data).predict({ scores: places });
    expect([...lower]).toEqual(places.map((score) => isotonicAt(data, score, 0)));
    expect([...upper]).toEqual(places.map((score) => isotonicAt(data, score, 1)));
  }
});

test.each(reference.vennAbers)("agrees with the venn-abers package, case %#", (known) => {
  const model = VennAbers.calibrate({ probabilities: known.probabilities, y: known.y });
  const result = reopened(model).predict({ probabilities: known.new });
  for (const part of ["lower", "upper", "probability"]) {
    expect(result[part].map((row) => [...row])).toEqual(known[part].map(near));
    expect(result.at(1)[part]).toEqual(near(known[part][1]));
  }
});

test("every form of two classes gives the same numbers, in the shape that it came in", () => {
  const random = seeded(2);
  const scores = times(200, () => 3 * random.normal());
  const y = scores.map((score) => score + random.normal() > 0);
  const expected = VennAbers.calibrate({ scores, y }).predict({ scores }).probability;
  const probabilities = scores.map((score) => 1 / (1 + Math.exp(-score)));
  const flat = [
    { logits: scores },
    { probabilities },
    { scores: { data: scores, dims: [200, 1] } },
  ];
  for (const data of flat)
    expect(VennAbers.calibrate({ ...data, y }).predict(data).probability).toEqual(expected);
  const wide = [
    // A softmax would round most of these to 0 or 1.
    { logits: scores.map((score) => [7, 7 + 100 * score]) },
    { probabilities: probabilities.map((p) => [1 - p, p]) },
    {
      probabilities: probabilities.map((p) => [
        { label: false, score: 1 - p },
        { label: true, score: p },
      ]),
    },
  ];
  for (const data of wide) {
    const rows = VennAbers.calibrate({ ...data, y }).predict(data).probability;
    expect(rows.map((row) => [...row])).toEqual([...expected].map((p) => [1 - p, p]));
  }
  const named = VennAbers.calibrate(
    { scores, y: y.map((spam) => (spam ? "spam" : "ham")) },
    { classes: ["ham", "spam"] },
  );
  expect(reopened(named).classes).toEqual(["ham", "spam"]);
  expect(named.predict({ scores }).probability).toEqual(expected);
});

test("mends an overconfident model of many classes, over several chunks", () => {
  const random = seeded(3);
  const draw = (count) => {
    const honest = times(count, () => times(5, () => 1.5 * random.normal()));
    const logits = honest.map((row) => Float32Array.from(row, (logit) => 3 * logit));
    return { logits, y: honest.map((row) => random.pick(softmax(row))) };
  };
  const [model, heldOut] = [VennAbers.calibrate(draw(4000)), draw(6000)];
  const result = model.predict(heldOut);
  const mended = { probabilities: result.probability, y: heldOut.y };
  expect(expectedCalibrationError(heldOut)).toBeGreaterThan(0.2);
  expect(expectedCalibrationError(mended)).toBeLessThan(0.03);
  expect(model.predict({ logits: [heldOut.logits[5999]] }).at(0)).toEqual(result.at(5999));
  expect(ConformalClassifier.calibrate(mended).size).toBe(6000);
});

test("reads a pipeline's output as calibration had it: a list for each text, or its top label", () => {
  const texts = times(9, (i) => [
    { label: "abc"[i % 3], score: 0.7 },
    { label: "abc"[(i + 1) % 3], score: 0.2 },
  ]);
  const y = texts.map(([top]) => top.label);
  const lists = reopened(VennAbers.calibrate({ probabilities: texts, y }));
  expect(lists.predict({ probabilities: texts[0] }).lower).toEqual([Float64Array.of(0.75, 0, 0)]);
  const tops = texts.map(([top]) => top);
  const flat = reopened(VennAbers.calibrate({ probabilities: tops, y }));
  expect(flat.predict({ probabilities: tops }).at(1).lower).toEqual([0, 0.75, 0]);
});

test("a class that never occurred gets a small probability, and never 0", () => {
  const probabilities = times(99, (i) => (i % 2 ? [0.8, 0.1, 0.1] : [0.1, 0.8, 0.1]));
  const model = VennAbers.calibrate({ probabilities, y: times(99, (i) => 1 - (i % 2)) });
  const { lower, upper } = model.predict({ probabilities }).at(0);
  expect([lower[2], upper[2]]).toEqual([0, 0.01]);
});

test("each group is calibrated alone, and an unseen one gets the bounds 0 and 1", () => {
  const data = { scores: [...four.scores, 1, 9], y: [...four.y, 1, 1], groups: [..."aaaabb"] };
  const result = reopened(VennAbers.calibrate(data)).predict({
    scores: [2.5, 2.5, 2.5, 2.5],
    groups: [..."aabc"],
  });
  expect([...result.lower]).toEqual([1 / 3, 1 / 3, 1 / 2, 0]);
  expect([...result.upper]).toEqual([2 / 3, 2 / 3, 1, 1]);
  expect(result.warnings).toEqual([
    { code: "unseen-group", message: expect.stringMatching('"c"') },
  ]);
});

test("copies of a row count once when they share a cluster", () => {
  const copies = (values) => values.flatMap((value) => times(50, () => value));
  const scores = copies(four.scores);
  const model = VennAbers.calibrate({ scores, y: copies(four.y), clusters: scores });
  expect(model.size).toBe(4);
  expect(model.predict({ scores: [2.5] }).at(0)).toMatchObject({ lower: 1 / 3, upper: 2 / 3 });
});

test("refuses bad input", () => {
  const model = VennAbers.calibrate(four);
  const calibrate = (data, options) => () => VennAbers.calibrate(data, options);
  expectRefusal(calibrate({ scores: [1, NaN], y: [0, 1] }), "scores, row 1", "NaN");
  expectRefusal(calibrate({ scores: [1, 2], y: [0, 2] }), "y, row 1", "2");
  expectRefusal(calibrate({ probabilities: [0.5, 1.5], y: [0, 1] }), "probabilities, row 1", "1.5");
  expectRefusal(calibrate({ logits: [[0, NaN]], y: [0] }), "logits, row 0, column 1");
  expectRefusal(calibrate({ ...four, logits: four.scores }), "either scores or logits");
  expectRefusal(calibrate({ y: [] }), "either scores or probabilities");
  expectRefusal(calibrate(four, { classes: [0, 1, 2] }), "classes", "3");
  expectRefusal(calibrate({ probabilities: [[1]], y: ["a"] }, { classes: ["a"] }), "at least 2");
  expectRefusal(calibrate({ ...four, weights: four.scores }), "weights");
  expectRefusal(() => model.predict({ probabilities: [0.5] }), "must have scores");
  expectRefusal(() => model.predict({ scores: [1], groups: [1] }), "groups");
  const late = Float64Array.from({ length: 20_000 }, (_, i) => (i === 19_999 ? NaN : i));
  expectRefusal(() => model.predict({ scores: late }), "scores, row 19999");
  const wide = { data: new Float32Array(26_000_000), dims: [26_000, 1000] };
  expect(expectRefusal(calibrate({ logits: wide, y: new Int32Array(26_000) })).code).toBe(
    "too-large",
  );
  expect(model.predict({ scores: [] }).length).toBe(0);
});

test.each(["scores", "probabilities", "logits"])("ties among %s survive float32", (form) => {
  const random = seeded(4);
  const levels = times(11, (i) => (form === "probabilities" ? i : i - 5) / 10);
  const drawn = times(2000, () => random.below(11));
  const y = drawn.map((level) => random.uniform() < level / 10);
  const predict = (Old, New) =>
    reopened(VennAbers.calibrate({ [form]: Old.from(drawn, (level) => levels[level]), y })).predict(
      { [form]: New.from(levels) },
    );
  const expected = [...predict(Array, Array)];
  expect([...predict(Float32Array, Array)]).toEqual(expected);
  expect([...predict(Array, Float32Array)]).toEqual(expected);
});
