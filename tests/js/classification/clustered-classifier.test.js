import { ClusteredClassifier, ConformalClassifier } from "coverset";
import { expect, test } from "vitest";
import { exactRank } from "../../audit/rotation.js";
import { expectRefusal, reopened } from "../../support/expect.js";
import { manyClasses } from "../../support/many-classes.js";
import { mean, seeded, times } from "../../support/random.js";

test("with 1,000 classes of 20 rows, is far smaller than byClass and far more even than the default", () => {
  const world = manyClasses(1000, seeded(1));
  const data = world.draw(20_000);
  const [plain, byClass, clustered] = world
    .measure(
      [
        ConformalClassifier.calibrate(data),
        ConformalClassifier.calibrate(data, { byClass: true }),
        ClusteredClassifier.calibrate(data),
      ],
      100,
    )
    .map(({ size, coverages }) => ({
      size,
      coverage: mean(coverages),
      gap: mean(coverages.map((coverage) => Math.abs(coverage - 0.9))),
      slighted: mean(coverages.map((coverage) => Number(coverage < 0.795))),
    }));
  console.table({ plain, byClass, clustered });
  expect(clustered.coverage).toBeCloseTo(0.9, 1.7);
  expect(clustered.size).toBeLessThan(byClass.size / 2);
  expect(clustered.gap).toBeLessThan(plain.gap / 2);
  expect(clustered.slighted).toBeLessThan(plain.slighted / 3);
});

/** The model is sure of even classes and unsure of odd ones. Class 8 never occurs. */
function twoKinds(rows, random) {
  const y = times(rows, () => random.below(8));
  const probabilities = y.map((label) => {
    const own = (label % 2 ? 0.1 : 0.7) + 0.1 * random.uniform();
    return times(9, (k) => (k === label ? own : (1 - own) / 8));
  });
  return { probabilities, y };
}

test("gives each cluster the conformal rank of its own calibration rows", () => {
  const classes = [..."abcdefghi"];
  const { probabilities, y } = twoKinds(800, seeded(2));
  const model = reopened(
    ClusteredClassifier.calibrate(
      { probabilities, y: y.map((k) => classes[k]) },
      { classes, maxClusters: 2, calibrationShare: 0.25 },
    ),
  );
  expect([...model.classClusters]).toEqual([0, 1, 0, 1, 0, 1, 0, 1, 1]);
  expect(model.size).toBe(200);
  for (const [label, isHard] of [
    ["a", false],
    ["d", true],
    ["i", true],
  ]) {
    const own = model.scores.filter((score) => score > 0.5 === isHard).sort();
    expect(model.threshold({ label })).toBe(own[exactRank(own.length, 0.1) - 1]);
  }
  expect(
    model.predict({ probabilities: [probabilities[0]] }, { alpha: 0.001 }).warnings[0].message,
  ).toMatch(/class cluster 0 has \d+; class cluster 1 has \d+.*alpha\.$/);
});

test.each([
  ["lac", {}],
  ["aps", {}],
  ["margin", { basis: (i) => [i % 2] }],
  ["saps", { groups: (i) => "ab"[i % 2] }],
  ["raps", { weights: (i) => 1 + (i % 3), clusters: (i) => i >> 1 }],
])("holds a class exactly when its p-value exceeds alpha: %s", (score, conditions) => {
  const world = manyClasses(70, seeded(3));
  const draw = (rows) => ({
    ...world.draw(rows),
    ...Object.fromEntries(Object.entries(conditions).map(([name, of]) => [name, times(rows, of)])),
  });
  const model = ClusteredClassifier.calibrate(draw(3000), { score });
  expect(Math.max(...model.classClusters)).toBeGreaterThan(1);
  const fresh = draw(60);
  expect(Array.from(model.predict(fresh), (set) => set.toSorted((a, b) => a - b))).toEqual(
    model.pValues(fresh).map((row) => times(70, (k) => k).filter((k) => row[k] > 0.1)),
  );
});

test("calibrates on every row when there are too few for two clusters", () => {
  const data = twoKinds(90, seeded(4));
  const model = ClusteredClassifier.calibrate(data);
  expect([model.size, Math.max(...model.classClusters)]).toEqual([90, 0]);
  expect([...model.predict(data)]).toEqual([...ConformalClassifier.calibrate(data).predict(data)]);
  const none = ClusteredClassifier.calibrate({ probabilities: [], y: [] }, { classes: ["a", "b"] });
  expect(none.predict({ probabilities: [[1, 0]] }).at(0)).toEqual(["a", "b"]);
});

test("is named by the warning of byClass, and refuses bad options", () => {
  const data = twoKinds(40, seeded(5));
  expect(ConformalClassifier.calibrate(data, { byClass: true }).warnings[0].message).toMatch(
    "ClusteredClassifier",
  );
  expectRefusal(() => ClusteredClassifier.calibrate(data, { maxClusters: 0 }), "maxClusters");
  expectRefusal(
    () => ClusteredClassifier.calibrate(data, { calibrationShare: 1 }),
    "calibrationShare",
  );
  expectRefusal(() => ClusteredClassifier.calibrate(data, { byClass: true }), "byClass");
});
