import * as api from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, seeded, times } from "../../support/random.js";

const { JointBoxes, JointEllipsoids } = api;
const { CrossConformal, FalseNegativeControl, RiskControl, ScoreConformal, SplitConformal } = api;

/** The definition, in whole numbers: each cluster weighs 840, and so does the test point. */
function byDefinition(scores, clusters, percent) {
  const weights = clusters.map((id) => 840 / clusters.filter((other) => other === id).length);
  const total = 840 * (new Set(clusters).size + 1);
  const upTo = (cut) =>
    weights.reduce((sum, weight, i) => sum + (scores[i] <= cut ? weight : 0), 0);
  return (
    scores.toSorted((a, b) => a - b).find((cut) => 100 * upTo(cut) >= (100 - percent) * total) ??
    Infinity
  );
}

function drawClusters(random, count) {
  const clusters = random.shuffled(
    times(count, (id) => Array(1 + random.below(8)).fill(`c${id}`)).flat(),
  );
  return { clusters, scores: clusters.map(() => random.below(200)) };
}

test.each([1, 8, 9, 10, 19, 39])(
  "%i clusters give the threshold of the definition, in every method",
  (count) => {
    const random = seeded(count);
    for (const percent of [5, 10, 20, 25, 50]) {
      const { scores, clusters } = drawClusters(random, count);
      const [alpha, expected] = [percent / 100, byDefinition(scores, clusters, percent)];
      const model = ScoreConformal.calibrate({ scores, clusters }, { alpha });
      expect(reopened(model).threshold()).toBe(expected);
      const [inside, outside] = model.pValues({ scores: [expected, expected + 0.5] });
      expect([inside > alpha, outside > alpha]).toEqual([true, expected === Infinity]);

      const data = { predictions: scores.map(() => 0), y: scores, clusters };
      const weighted = SplitConformal.calibrate(
        { ...data, weights: scores.map(() => 4) },
        { alpha },
      );
      expect(weighted.threshold({ weight: 4 })).toBe(expected);
      const ids = [...new Set(clusters)];
      for (const folds of [undefined, clusters.map((id) => ids.indexOf(id) % 2)]) {
        const cross = reopened(CrossConformal.calibrate({ ...data, folds }, { alpha }));
        expect(cross.predict({ predictions: [times(cross.folds, () => 0)] }).upper[0]).toBe(
          expected,
        );
      }
    }
  },
);

test("clusters of one row change nothing", () => {
  const scores = times(149, (i) => i + 1);
  for (const options of [{ alpha: 0.18 }, { alpha: 0.18, delta: 0.05 }]) {
    expect(ScoreConformal.calibrate({ scores, clusters: scores }, options).threshold()).toBe(
      ScoreConformal.calibrate({ scores }, options).threshold(),
    );
  }
});

test("a cluster counts once in each group that it has rows in", () => {
  const random = seeded(1);
  const { scores, clusters } = drawClusters(random, 40);
  const groups = scores.map(() => random.below(2));
  const model = ScoreConformal.calibrate({ scores, clusters, groups });
  for (const group of [0, 1]) {
    const own = (values) => values.filter((_, row) => groups[row] === group);
    expect(model.threshold({ group })).toBe(byDefinition(own(scores), own(clusters), 10));
  }
});

test("too few clusters give the whole space, however many rows they have", () => {
  const scores = times(800, (i) => i);
  const model = ScoreConformal.calibrate({ scores, clusters: scores.map((i) => i % 8) });
  expect(model.threshold()).toBe(Infinity);
  expect(model.warnings[0].message).toMatch(/9 calibration clusters, but the calibration has 8/);
});

test("risk control weighs a cluster as one row", () => {
  const losses = [...times(30, () => [0, 0]), ...times(9, (i) => [Number(i < 3), 0])];
  const clusters = losses.map((_, row) => Math.max(row, 29));
  expect(RiskControl.calibrate({ losses, lambdas: [1, 2] }, { alpha: 0.2 }).lambda).toBe(1);
  const control = RiskControl.calibrate({ losses, lambdas: [1, 2], clusters }, { alpha: 0.2 });
  expect([control.lambda, control.size, control.risks[0]]).toEqual([2, 10, 0.3]);

  const probabilities = losses.map((_, row) => [row < 30 ? 0.875 : (row - 29) / 16]);
  const data = { probabilities, y: losses.map(() => [1]) };
  expect(FalseNegativeControl.calibrate(data, { alpha: 0.2 }).threshold()).toBe(8 / 16);
  expect(FalseNegativeControl.calibrate({ ...data, clusters }, { alpha: 0.2 }).threshold()).toBe(
    2 / 16,
  );
});

test.each([
  ["JointBoxes", (model, y) => model.predict({ predictions: y.map(() => [0, 0]) }).contains(y)],
  [
    "JointEllipsoids",
    (model, y) => model.predict({ predictions: y.map(() => [0, 0]) }).contains(y),
  ],
  ["AnomalyDetector", (model, features) => model.detect({ features }).map((flag) => 1 - flag)],
])("%s learns from whole clusters, and holds for new ones", (method, passes) => {
  const shares = times(150, (seed) => {
    const random = seeded(seed);
    const centers = times(40, () => times(2, random.normal));
    const y = centers.flatMap((center) =>
      times(6, () => center.map((x) => x + 0.01 * random.normal())),
    );
    const clusters = y.map((_, row) => Math.floor(row / 6));
    const model =
      method === "AnomalyDetector"
        ? api.AnomalyDetector.calibrate({ features: y, clusters }, { score: "knn", neighbors: 2 })
        : { JointBoxes, JointEllipsoids }[method].calibrate({
            predictions: y.map(() => [0, 0]),
            y,
            clusters,
          });
    return mean([
      ...passes(
        model,
        times(200, () => times(2, random.normal)),
      ),
    ]);
  });
  expect(mean(shares)).toBeGreaterThan(0.885);
  expect(mean(shares)).toBeLessThan(0.95);
});

test("a gate draws one example from each cluster", () => {
  const example = (cluster) => ({
    candidates: [{ answer: "a", probability: 0.9 }],
    truth: "a",
    cluster,
  });
  const repeated = api.AnswerGate.calibrate(times(300, (i) => example(i % 10)));
  expect([repeated.summary().size, repeated.answerRate]).toEqual([10, 0]);
  expect(api.AnswerGate.calibrate(times(300, (i) => example(i % 100))).answerRate).toBe(1);
  expectRefusal(() => api.AnswerGate.calibrate([example("a"), example()]), "cluster, row 1");
});

test("token sets weigh each text as one", () => {
  const { scores, clusters } = drawClusters(seeded(3), 19);
  const steps = scores.map((score, i) => ({
    logits: [0, score / 50],
    token: 0,
    cluster: clusters[i],
  }));
  const sets = api.TokenSets.calibrate(steps);
  expect(sets.threshold()).toBe(byDefinition([...sets.scores], clusters, 10));
});

test("bad clusters are named", () => {
  const data = { predictions: [0, 0, 0], y: [1, 2, 3] };
  expectRefusal(
    () => SplitConformal.calibrate({ ...data, clusters: ["a", null, "b"] }),
    "clusters, row 1",
  );
  expectRefusal(
    () => SplitConformal.calibrate({ ...data, clusters: ["a"] }),
    "clusters",
    "length 3",
  );
  expectRefusal(
    () => CrossConformal.calibrate({ ...data, clusters: ["a", "b", "a"], folds: [0, 1, 1] }),
    "folds, row 2",
    "cluster",
  );
  expectRefusal(
    () => api.fitRegression({ features: [[1], [2], [3]], y: data.y, clusters: [7, 7, 7] }),
    "clusters",
    "at least 2",
  );
});

test("holdOut keeps clusters whole, and gives every row a side", () => {
  const { clusters } = drawClusters(seeded(2), 40);
  const { kept, heldOut } = api.holdOut(
    { rows: clusters.length, clusters },
    { share: 0.3, seed: 5 },
  );
  const [ofKept, ofHeld] = [kept, heldOut].map(
    (rows) => new Set([...rows].map((row) => clusters[row])),
  );
  expect([ofKept.size, ofHeld.size]).toEqual([28, 12]);
  expect([...kept, ...heldOut].sort((a, b) => a - b)).toEqual([...clusters.keys()]);
});
