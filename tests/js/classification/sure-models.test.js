import {
  AdaptiveConformal,
  ConformalClassifier,
  coverageByClass,
  evaluate,
  R2CConformal,
} from "coverset";
import { describe, expect, test } from "vitest";
import { reopened } from "../../support/expect.js";
import { seeded, softmax, times } from "../../support/random.js";

const SURE = [1, 1e-18, 1e-26, 1e-34, 0];

/** A model that is right about the order of the classes, and `times` too sure of it. */
function overconfident(rows, sureness) {
  const random = seeded(1);
  const logits = times(rows, () => times(20, () => 2 * random.normal()));
  return {
    probabilities: logits.map((row) => softmax(row.map((logit) => sureness * logit))),
    y: logits.map((row) => random.pick(softmax(row))),
  };
}

describe.each([
  { score: "aps" },
  { score: "aps", randomized: false },
  { score: "raps", freeRanks: 9 },
  { score: "raps" },
  { score: "saps" },
])("%o", (options) => {
  test("tells tiny probabilities apart, in any precision or form", () => {
    const forms = [
      { probabilities: times(40, () => SURE) },
      { probabilities: times(40, () => Float32Array.from(SURE)) },
      { logits: times(40, () => SURE.map(Math.log)) },
      { probabilities: times(40, () => Float32Array.from(SURE.with(0, 1 - 1e-7))) },
    ];
    for (const label of [1, 2]) {
      for (const [i, form] of forms.entries()) {
        const model = reopened(
          ConformalClassifier.calibrate(
            { ...form, y: times(40, (row) => (row < 9 ? label : 0)) },
            options,
          ),
        );
        for (const other of i < 3 ? forms.slice(0, 3) : [form])
          expect(model.predict(other).at(0)).toEqual([0, 1, 2].slice(0, label + 1));
      }
    }
  });

  test("an overconfident model's sets are about as small as LAC's, or as the top k", () => {
    const data = overconfident(2000, 30);
    const size = (chosen) =>
      evaluate(ConformalClassifier.calibrate(data, chosen).predict(data), data.y).meanSize;
    expect(size(options)).toBeLessThan(
      1.2 * size({ score: options.score === "aps" ? "lac" : "topk" }),
    );
  });
});

test.each(["aps", "raps", "saps", "topk"])("no draw of %s leaves out the top label", (score) => {
  const data = {
    probabilities: times(300, (i) => times(30, (k) => Number(k === i % 30))),
    y: times(300, (i) => i % 30),
  };
  for (const byClass of [false, true]) {
    const model = ConformalClassifier.calibrate(data, {
      score,
      byClass,
      randomized: true,
      alpha: 0.3,
    });
    expect([...model.predict(data)]).toEqual(data.y.map((label) => [label]));
    expect(model.pValues(data).map((row, i) => row[data.y[i]])).toEqual(data.y.map(() => 1));
  }
  const tracker = new AdaptiveConformal({ score, randomized: true });
  const sets = tracker.replay(data);
  expect([coverageByClass(sets, data.y).worst.coverage, tracker.status.misses]).toEqual([1, 0]);
});

test("a tracker's APS sets stay small on an overconfident model, and it counts what they cover", () => {
  const data = overconfident(3000, 30);
  const tracker = new AdaptiveConformal({ score: "aps" });
  const { coverage, meanSize } = evaluate(tracker.replay(data), data.y);
  expect(coverage).toBeCloseTo(tracker.status.coverage, 12);
  expect(meanSize).toBeLessThan(
    1.2 * evaluate(ConformalClassifier.calibrate(data).predict(data), data.y).meanSize,
  );
});

test("APS counts what a truncated row lacks as mass below", () => {
  const model = ConformalClassifier.calibrate(
    { probabilities: times(3, () => [0.5, 0.25, 0]), y: [0, 1, 2] },
    { score: "aps", randomized: false },
  );
  expect([...model.scores]).toEqual([0.5, 0.75, 0.75]);
});

test("bins of tiny probability are told apart", () => {
  const probabilities = times(40, () => SURE);
  const model = R2CConformal.calibrate(
    { probabilities, y: times(40, (row) => (row < 9 ? 1.5 : 0.5)) },
    { binEdges: [0, 1, 2, 3, 4, 5] },
  );
  expect(reopened(model).predict({ probabilities }).at(0)).toEqual([[0, 2]]);
  expect([model.scores[0], model.scores[39]]).toEqual([1, 0]);
});
