import { evaluate, fitClassification, fitRegression, memoryUsage } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { columnsOf, mean, seeded, times } from "../../support/random.js";

function noisyRows(count, random) {
  return times(count, () => {
    const x = random.uniform();
    return { features: [x, random.uniform()], y: 5 * x + (0.1 + 2 * x) * random.normal() };
  });
}
const asLabel = ({ features, y }) => ({ features, y: y < 1.5 ? "low" : y < 3.5 ? "mid" : "high" });
const coverageOf = (model, data) => evaluate(model.predict(data), data.y).coverage;

test.each(["auto", "ridge", "linear-quantile"])(
  "cross-cqr on %s uses every row and follows the noise",
  (kind) => {
    const random = seeded(1);
    const model = fitRegression(columnsOf(noisyRows(300, random)), {
      method: "cross-cqr",
      model: kind,
    });
    const fresh = columnsOf(noisyRows(2000, random));
    const copy = reopened(model);
    expect([copy.method, copy.scores.length, copy.calibration]).toEqual([
      "cross-cqr",
      300,
      undefined,
    ]);
    expect([...copy.predict(fresh)]).toEqual([...model.predict(fresh)]);
    expect(coverageOf(model, fresh)).toBeGreaterThan(0.86);
    const [calm, wild] = model.predict({
      features: [
        [0.1, 0.5],
        [0.9, 0.5],
      ],
    }).sizes;
    expect(wild).toBeGreaterThan(2 * calm);
    // A drift alarm ranks new scores among the old.
    const cut = model.scores.sort()[240];
    expect(mean([...model.score(fresh)].map((score) => Number(score <= cut)))).toBeCloseTo(
      0.8,
      0.8,
    );
  },
);

test("cv+ label sets use every row, and come back from a save", () => {
  const random = seeded(2);
  const draw = (rows) => columnsOf(noisyRows(rows, random).map(asLabel));
  const progress = [];
  const model = fitClassification(draw(150), {
    method: "cv+",
    folds: 4,
    onProgress: (done) => progress.push(done),
  });
  const fresh = draw(2000);
  const copy = reopened(model);
  expect([copy.method, copy.scores.length, copy.calibration]).toEqual(["cv+", 150, undefined]);
  expect(progress).toEqual([...progress.slice(0, -1).sort(), 1]);
  expect([...copy.predict(fresh)]).toEqual([...model.predict(fresh)]);
  expect(coverageOf(model, fresh)).toBeGreaterThan(0.85);
  expect(mean([...model.predict(fresh).sizes])).toBeLessThan(2.1);
  expect(mean([...model.probabilities(fresh)[0]]) * 3).toBeCloseTo(1, 6);
  expect(model.score({ features: [[0, 0]], y: ["none"] })[0]).toBe(Infinity);
  expect(model.predict({ features: [] }).length).toBe(0);
});

// A forest learns these rows by heart, so a copy in another fold would give it a perfect score.
const untidy = {
  copies: (rows) => columnsOf([...rows, ...rows, ...rows]),
  clusters: (rows) => ({
    ...columnsOf(
      rows.flatMap((row) =>
        times(3, (k) => ({ ...row, features: row.features.map((x) => x + k * 1e-6) })),
      ),
    ),
    clusters: times(3 * rows.length, (i) => Math.floor(i / 3)),
  }),
};
test.each(Object.keys(untidy))("folds keep %s whole", (kind) => {
  const random = seeded(3);
  const [rows, fresh] = [noisyRows(150, random), noisyRows(1500, random)];
  const forest = { model: "forest", leafSize: 1, trees: 20 };
  const bands = fitRegression(untidy[kind](rows), { method: "cross-cqr", ...forest });
  expect(coverageOf(bands, columnsOf(fresh))).toBeGreaterThan(0.85);
  const labels = fitClassification(untidy[kind](rows.map(asLabel)), { method: "cv+", ...forest });
  expect(coverageOf(labels, columnsOf(fresh.map(asLabel)))).toBeGreaterThan(0.85);
});

test("cv+ label sets allow for later dates and for groups", () => {
  const random = seeded(4);
  const draw = (from, count) => ({
    ...columnsOf(noisyRows(count, random).map(asLabel)),
    time: times(count, (i) => from + i / count),
    groups: times(count, (i) => i % 2),
  });
  const model = reopened(fitClassification(draw(0, 200), { method: "cv+", trees: 10 }));
  const later = draw(1.01, 500);
  expect(model.predict(later).warnings.map(({ code }) => code)).toContain("later-dates");
  expect(coverageOf(model, later)).toBeGreaterThan(0.85);
  expect(model.predict({ features: [[0, 0]], groups: ["new"] }).at(0)).toHaveLength(3);
});

test("cv+ label sets refuse what they cannot do, and free the folds of a cancelled fit", () => {
  const data = columnsOf(noisyRows(30, seeded(5)).map(asLabel));
  const fit = (options, more) => () =>
    fitClassification({ ...data, ...more }, { method: "cv+", ...options });
  expectRefusal(fit({ delta: 0.1 }), "delta", "does not apply");
  expectRefusal(fit({ method: "split", folds: 3 }), "folds", "does not apply");
  expectRefusal(fit({ folds: 31 }), "at least 31 rows");
  expectRefusal(fit({}, { weights: times(30, () => 1) }), "weights", "cv+");
  const cancel = fit({
    onProgress(done) {
      if (done > 0.7) throw new Error("stop");
    },
  });
  expectRefusal(cancel, "stop");
  const before = memoryUsage().inUse;
  for (let i = 0; i < 5; i++) expectRefusal(cancel, "stop");
  expect(memoryUsage().inUse - before).toBeLessThan(20_000);
});
