import { evaluate, fitClassification } from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, softmax, sum, times } from "../../support/random.js";
import { simulate } from "../../support/tables.js";

const NAMES = ["cat", "dog", "eel"];
const labelled = (logitsOf, columns) => (random) => {
  const x = times(columns, random.normal);
  return [x, NAMES[random.pick(softmax(logitsOf(x)))]];
};
const linear = labelled((x) => [sum(x.slice(0, 6)), sum(x.slice(6)), -1], 12);
const checkered = labelled(([a, b]) => [4 * Math.sin(3 * a), 4 * Math.cos(3 * b), 0], 3);
const judge = (model, make) => {
  const { features, y } = simulate(3000, 9, make);
  return evaluate(model.predict({ features }), y, { groups: y });
};

test.each([
  ["linear", linear, "softmax", "forest"],
  ["checkered", checkered, "forest", "softmax"],
])("on %s data the default is as tight as the better model", (_, make, better, worse) => {
  const data = simulate(2000, 1, make);
  const [chosen, good, bad] = ["auto", better, worse].map((model) =>
    judge(fitClassification(data, { model }), make),
  );
  for (const { coverage } of [chosen, good, bad])
    expect(Math.abs(coverage - 0.9)).toBeLessThan(0.035);
  expect(chosen.meanSize).toBeLessThan(1.04 * good.meanSize);
  expect(chosen.meanSize).toBeLessThan(bad.meanSize);
});

test("scores and byClass reach the calibration", () => {
  const model = fitClassification(simulate(3000, 2, linear), {
    score: "aps",
    byClass: true,
    nonEmpty: true,
    model: "softmax",
  });
  const { groups, emptyRate } = judge(model, linear);
  expect(groups.eel.coverage).toBeGreaterThan(0.83);
  expect(emptyRate).toBe(0);
});

test("a saved model gives the same sets and probabilities", () => {
  const data = simulate(300, 3, checkered);
  const model = fitClassification(data, { score: "aps", seed: 4 });
  const restored = reopened(model);
  expect(restored.classes).toEqual(NAMES);
  expect([...restored.predict(data)]).toEqual([...model.predict(data)]);
  expect(restored.probabilities(data)).toEqual(model.probabilities(data));
  expect(sum(model.probabilities(data)[0])).toBeCloseTo(1, 5);
});

test.each(["auto", "forest", "softmax"])("%s copes with one class, and with two rows", (model) => {
  const { features } = simulate(60, 1, linear);
  expect(
    fitClassification({ features, y: features.map(() => "only") }, { model })
      .predict({ features })
      .at(0),
  ).toEqual(["only"]);
  const tiny = fitClassification({ features: features.slice(0, 2), y: [10, 2] }, { model });
  expect(tiny.classes).toEqual([2, 10]);
  expect(new Set(tiny.predict({ features }).at(0))).toEqual(new Set([2, 10, null]));
  expect(tiny.warnings.map((warning) => warning.code)).toContain("too-few-points");
});

test("a listed class that has no rows is in every set with byClass", () => {
  const data = simulate(400, 1, linear);
  const model = fitClassification(data, { classes: [...NAMES, "yak"], byClass: true });
  expect([...model.predict(data)].every((set) => set.includes("yak"))).toBe(true);
});

describe("labels that the table never had", () => {
  const make = (random) => {
    const x = random.uniform();
    const isNew = x > 0.9 && random.uniform() < 0.5;
    return [[x], isNew ? `rare ${random.below(1e9)}` : NAMES[Math.floor(3 * x)]];
  };
  const data = simulate(1500, 1, make);
  const model = fitClassification(data, { alpha: 0.01, trees: 30 });

  test("are covered by null, which only the rows that need it get", () => {
    const { coverage, meanSize } = judge(model, make);
    expect(coverage).toBeGreaterThan(0.975);
    expect(meanSize).toBeLessThan(1.4);
    const edge = { features: times(50, (i) => [0.901 + i / 520]) };
    expect(mean([...model.predict(edge).other])).toBeGreaterThan(0.7);
    const unsure = edge.features[model.predict(edge).other.indexOf(1)];
    const sets = reopened(model).predict({ features: [[0.15], unsure] });
    expect(sets.at(0)).toEqual(["cat"]);
    expect(sets.at(1)).toContain(null);
    expect([...sets.other]).toEqual([0, 1]);
    expect([...sets.contains(["yak", "yak"])]).toEqual([0, 1]);
    expect([...sets.contains(["dog", "dog"])]).toEqual([0, 0]);
  });

  test("leave the calibration in step with the probabilities", () => {
    const sets = model.calibration.predict({ probabilities: model.probabilities(data) });
    expect([...sets]).toEqual([...model.predict(data)]);
  });

  test("are misses where the classes are listed, or no label is rare", () => {
    const closed = fitClassification(data, { classes: [...new Set(data.y)], trees: 9 });
    for (const one of [
      closed,
      fitClassification(simulate(300, 1, (r) => [[r.normal()], r.below(2)])),
    ]) {
      const sets = one.predict({ features: [[0.95]] }, { alpha: 0.001 });
      expect([sets.other[0], sets.contains(["yak"])[0]]).toEqual([0, 0]);
    }
  });
});

test("300 products that decide 10 classes give sets of one", () => {
  const make = (random) => {
    const product = random.below(300);
    return [{ product: `p${product}` }, (product * product * 7 + (product >> 2)) % 10];
  };
  const { coverage, meanSize } = judge(
    fitClassification(simulate(6000, 1, make), { trees: 30 }),
    make,
  );
  expect(coverage).toBeGreaterThan(0.87);
  expect(meanSize).toBeLessThanOrEqual(1);
});

test("bad input is named before any fit", () => {
  const data = simulate(1200, 1, linear);
  const onProgress = () => expect.unreachable();
  expectRefusal(() => fitClassification(data, { score: "best", onProgress }), /^score/);
  expectRefusal(() => fitClassification({ ...data, y: data.y.with(31, 0.5) }), "y, row 31");
  expectRefusal(() => fitClassification(data, { classes: ["cat", "dog"] }), '"eel"');
  expectRefusal(() => fitClassification({ ...data, y: data.y.map((_, i) => i) }), "fitRegression");
});
