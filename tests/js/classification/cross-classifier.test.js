import { readFileSync } from "node:fs";
import { ConformalClassifier, CrossClassifier } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { seeded, sum, times } from "../../support/random.js";

const { labels: mapie } = JSON.parse(
  readFileSync(new URL("../fixtures/mapie-cross.json", import.meta.url)),
);
const asFolds = (matrices) => ({ folds: matrices.map((probabilities) => ({ probabilities })) });
const small = { probabilities: [0.9, 0.8, 0.7, 0.6], y: [1, 1, 1, 1], folds: [0, 0, 1, 1] };

test("counts each row against the model that omitted it", () => {
  const model = CrossClassifier.calibrate(small, { alpha: 0.4 });
  const fresh = asFolds([[0.85], [0.35]]);
  // Class 1 beats 0.8 in fold 0. Class 0 has 0.65 in fold 1, and beats 0.6.
  expect([...model.pValues(fresh)[0]]).toEqual([0.4, 0.4]);
  expect(model.predict(fresh).at(0)).toEqual([]);
  expect(model.predict(fresh, { alpha: 0.39 }).at(0)).toEqual([1, 0]);
  expect(
    CrossClassifier.calibrate(small, { alpha: 0.4, nonEmpty: true }).predict(fresh).at(0),
  ).toEqual([1]);
  expect([model.folds, model.size, model.classes]).toEqual([2, 4, [0, 1]]);
});

test("gives MAPIE's sets", () => {
  const sets = reopened(CrossClassifier.calibrate(mapie.data)).predict(asFolds(mapie.new));
  expect(Array.from(sets, (set) => set.toSorted())).toEqual(mapie.sets);
});

test.each([
  ["plain", {}, []],
  ["top-k", { score: "topk" }, []],
  ["by class", { byClass: true }, []],
  ["clusters", {}, ["clusters"]],
  ["by class, groups and clusters", { byClass: true }, ["groups", "clusters"]],
])("has the p-values of the definition, with ties: %s", (_, options, fields) => {
  const random = seeded(4);
  const shapes = [
    [4, 2, 1, 1],
    [2, 2, 2, 2],
    [5, 3, 0, 0],
    [3, 2, 2, 1],
  ];
  const row = () => random.shuffled(shapes[random.below(4)]).map((eighths) => eighths / 8);
  const all = {
    clusters: times(90, () => random.below(30)),
    groups: times(90, () => random.below(2)),
  };
  const data = {
    probabilities: times(90, row),
    y: times(90, () => random.below(3)),
    folds: all.clusters.map((cluster) => cluster % 4),
    ...Object.fromEntries(fields.map((field) => [field, all[field]])),
  };
  const model = CrossClassifier.calibrate(data, options);
  const scorer = ConformalClassifier.calibrate({ probabilities: [row()], y: [0] }, options);
  const scores = model.scores;
  const fresh = times(4, () => times(12, row));
  const groups = data.groups && times(12, (i) => i % 3);
  model.pValues({ ...asFolds(fresh), groups }).forEach((found, i) => {
    found.forEach((p, label) => {
      const alike = times(90, (j) => j).filter(
        (j) => (!options.byClass || data.y[j] === label) && data.groups?.[j] === groups?.[i],
      );
      const weight = (j) =>
        data.clusters ? 1 / alike.filter((k) => all.clusters[k] === all.clusters[j]).length : 1;
      const own = fresh.map((rows) => scorer.score({ probabilities: [rows[i]], y: [label] })[0]);
      const worse = alike.filter((j) => scores[j] >= own[data.folds[j]]);
      expect(p).toBeCloseTo((1 + sum(worse.map(weight))) / (1 + sum(alike.map(weight))), 7);
    });
  });
});

test("is the split method when the folds agree, over many chunks and without folds", () => {
  const random = seeded(5);
  const logits = (rows) => times(rows, () => Float32Array.from(times(50, random.normal)));
  const data = { logits: logits(19), y: times(19, () => random.below(50)) };
  const fresh = { logits: logits(700) };
  const cross = CrossClassifier.calibrate(data, { score: "raps" });
  expect([...cross.predict({ folds: times(19, () => fresh) })]).toEqual([
    ...ConformalClassifier.calibrate(data, { score: "raps" }).predict(fresh),
  ]);
});

test("gives every class and a warning with too few rows, and takes no rows", () => {
  const model = CrossClassifier.calibrate(small, { classes: ["0", "1"] });
  const sets = model.predict(asFolds([[0.99], [0.99]]));
  expect([sets.at(0), sets.warnings[0].code]).toEqual([["1", "0"], "too-few-points"]);
  expect(model.predict(asFolds([[], []])).length).toBe(0);
});

test("names the fold of bad input", () => {
  const model = CrossClassifier.calibrate(small);
  expectRefusal(() => model.predict(asFolds([[0.5]])), "must list 2 objects");
  expectRefusal(() => model.predict({ folds: [[0.5], [0.5]] }), "folds[0]: must be an object");
  expectRefusal(() => model.predict(asFolds([[0.5], [0.5, 0.5]])), "folds[1]", "length 1");
  expectRefusal(
    () =>
      model.predict(
        asFolds([
          [0.5, 0.5],
          [0.5, NaN],
        ]),
      ),
    "folds[1]",
    "row 1",
    "NaN",
  );
  expectRefusal(
    () => CrossClassifier.calibrate({ ...small, clusters: [0, 1, 1, 2] }),
    "same for all rows",
  );
  expectRefusal(() => CrossClassifier.calibrate({ ...small, weights: [1, 1, 1, 1] }), "weights");
  expectRefusal(() => CrossClassifier.calibrate(small, { delta: 0.1 }), "delta");
});
