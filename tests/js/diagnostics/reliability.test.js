import { readFileSync } from "node:fs";
import { brierScore, expectedCalibrationError, reliabilityCurve } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";
import { sum, times } from "../../support/random.js";

const reference = JSON.parse(readFileSync("tests/js/fixtures/probabilities.json", "utf8"));
const near = (values) => values.map((value) => expect.closeTo(value, 12));
const four = { probabilities: [0.2, 0.4, 0.6, 0.8], y: [0, 1, 1, 1] };

test("gives the worked example, in every form of two classes", () => {
  const logits = four.probabilities.map((p) => Math.log(p / (1 - p)));
  const forms = [
    four,
    { logits, y: four.y.map(Boolean) },
    { logits: logits.map((logit) => [0, logit]), y: four.y },
    { probabilities: four.probabilities.map((p) => [1 - p, p]), y: four.y },
  ];
  for (const data of forms) {
    const { bins, ...scores } = reliabilityCurve(data, { bins: 2 });
    expect(bins.map((bin) => Object.values(bin).flat())).toEqual([
      near([0, 0.5, 2, 0.3, 0.5, 1 - Math.sqrt(0.975), Math.sqrt(0.975)]),
      near([0.5, 1, 2, 0.7, 1, Math.sqrt(0.025), 1]),
    ]);
    expect([scores.expectedCalibrationError, scores.brierScore]).toEqual(near([0.25, 0.15]));
    expect(reliabilityCurve(data, { bins: 2, label: data.y[0] }).bins[0].predicted).toBeCloseTo(
      0.3,
      12,
    );
  }
});

test("agrees with scikit-learn and MAPIE", () => {
  const { scores, y, curve } = reference;
  const { bins } = reliabilityCurve({ probabilities: scores, y }, { bins: 8 });
  expect(bins.map((bin) => bin.observed)).toEqual(near(curve.observed));
  expect(bins.map((bin) => bin.predicted)).toEqual(near(curve.predicted));
  expect(brierScore({ probabilities: scores, y })).toBeCloseTo(reference.brier, 12);
  const aboveZero = (_, row) => scores[row] > 0;
  const positive = { probabilities: scores.filter(aboveZero), y: y.filter(aboveZero) };
  expect(expectedCalibrationError(positive, { bins: 8 })).toBeCloseTo(
    reference.calibrationError,
    12,
  );
  const many = reference.vennAbers[2];
  const probabilities = many.probabilities.map((row) => row.map((p) => p / sum(row)));
  expect(brierScore({ probabilities, y: many.y })).toBeCloseTo(many.brier, 12);
});

test("among more classes it looks at the likeliest, or at the one that is named", () => {
  const data = {
    probabilities: [
      [0.7, 0.2, 0.1],
      [0.1, 0.2, 0.7],
    ],
    y: ["cat", "dog"],
  };
  const classes = ["cat", "dog", "fox"];
  expect(reliabilityCurve(data, { classes }).bins).toMatchObject([
    { predicted: 0.7, observed: 0.5 },
  ]);
  const dog = reliabilityCurve(data, { classes, label: "dog" });
  expect([dog.expectedCalibrationError, dog.brierScore]).toEqual(near([0.3, 0.34]));
});

test("a probability at the end of a bin is in that bin, and 0 is in the first", () => {
  for (const count of [3, 10, 49, 100]) {
    const probabilities = times(count + 1, (i) => i / count);
    const { bins } = reliabilityCurve(
      { probabilities, y: probabilities.map(() => 0) },
      { bins: count },
    );
    expect(bins.map((bin) => bin.count)).toEqual(times(count, (i) => (i === 0 ? 2 : 1)));
  }
});

test("bins of equal counts keep ties together", () => {
  const data = { probabilities: [0.01, 0.02, 0.02, 0.02, 0.03, 0.9], y: [0, 0, 0, 1, 0, 1] };
  expect(reliabilityCurve(data, { bins: 2, binning: "count" }).bins).toMatchObject([
    { min: 0.01, max: 0.02, count: 4, observed: 0.25 },
    { min: 0.03, max: 0.9, count: 2, observed: 0.5 },
  ]);
});

test("refuses bad input", () => {
  expectRefusal(
    () => brierScore({ probabilities: [0.1, 40], y: [0, 1] }),
    "probabilities, row 1",
    "40",
  );
  expectRefusal(() => brierScore({ probabilities: [0.1, 0.4], y: [0, 2] }), "y, row 1");
  expectRefusal(() => brierScore({ probabilities: [], y: [] }), "at least 1");
  expectRefusal(() => reliabilityCurve(four, { bins: 0 }), "bins");
  expectRefusal(() => reliabilityCurve(four, { label: "cat" }), "label", "cat");
});
