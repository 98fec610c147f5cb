import {
  evaluate,
  FalseNegativeControl,
  fitClassification,
  fitRegression,
  restore,
} from "coverset";
import { describe, expect, test } from "vitest";
import { columnsOf, mean, seeded, standardError, times } from "../support/random.js";
import { hasData, readCsv } from "../support/real-data.js";
import { foundInSave } from "../support/saved-numbers.js";

const SPLITS = 20;

/** Rows whose last column is the target, which `relative` divides by its mean absolute value. */
function readTable(name, relative = true) {
  const rows = readCsv(name).map(Object.values);
  const unit = relative ? mean(rows.map((row) => Math.abs(row.at(-1)))) : 1;
  return rows.map((row) => ({ features: row.slice(0, -1), y: row.at(-1) / unit }));
}

/** Fits on 80% of the rows and measures on the rest, and asserts the promise. */
function meanSize(name, rows, fit, options, splits = SPLITS) {
  const { coverage, meanSize: sizes } = columnsOf(
    times(splits, (seed) => {
      const shuffled = seeded(seed).shuffled(rows);
      const cut = Math.round(0.8 * rows.length);
      const model = fit(columnsOf(shuffled.slice(0, cut)), { seed, ...options });
      const { features, y } = columnsOf(shuffled.slice(cut));
      const result = evaluate(model.predict({ features }), y);
      model.dispose();
      return result;
    }),
  );
  console.log(
    `${name}: coverage ${mean(coverage).toFixed(3)}, mean size ${mean(sizes).toFixed(3)}`,
  );
  expect(Math.abs(mean(coverage) - 0.9)).toBeLessThan(3 * standardError(coverage) + 0.002);
  return mean(sizes);
}

test.skipIf(!hasData).each([
  ["concrete.csv", 0.47],
  ["bike.csv", 0.58],
  ["bio.csv", 1.15],
])("the default is narrow on %s", (name, width) => {
  expect(meanSize(name, readTable(name), fitRegression)).toBeLessThan(width);
});

// The widths are those of these splits with format 2, whose forests had no budget of bytes.
describe.skipIf(!hasData).each([
  ["concrete.csv", 300_000, 30, 0.3757],
  ["bike.csv", 1_000_000, 8, 0.4702],
  ["bio.csv", 3_000_000, 6, 0.9675],
])("a save that a page can ship, on %s", (name, characters, splits, width) => {
  test("costs under 3% of width", () => {
    expect(meanSize(name, readTable(name), fitRegression, {}, splits)).toBeLessThan(1.03 * width);
  });

  test("is small, holds no target and predicts alike", () => {
    const data = columnsOf(readTable(name));
    const model = fitRegression(data);
    const saved = JSON.stringify(model);
    expect(saved.length).toBeLessThan(characters);
    // Some proteins have the target 0, which every save holds for reasons of its own.
    const targets = data.y.filter((y) => y !== 0);
    const { doubles, singles } = foundInSave(model, targets);
    expect(doubles).toEqual([]);
    // Megabytes match some floats by chance. Decoys that lie just beside the targets say how many.
    const decoys = [1.0001, 1.0002, 1.0003, 1.0004].map(
      (factor) =>
        foundInSave(
          model,
          targets.map((y) => y * factor),
        ).singles.length,
    );
    console.log(
      `${name}: ${singles.length} targets and ${decoys} decoys match in single precision`,
    );
    expect(singles.length).toBeLessThan(mean(decoys) + 4 * Math.sqrt(mean(decoys) + 1));
    const rows = { features: data.features.slice(0, 1000) };
    expect([...restore(saved).predict(rows)]).toEqual([...model.predict(rows)]);
  });
});

test.skipIf(!hasData)("on speed_flow.csv, sets in pieces are shorter than CQR's", () => {
  const rows = readTable("speed_flow.csv", false);
  const [cqr, cti] = ["cqr", "cti"].map((method) =>
    meanSize(`speed_flow.csv, ${method}`, rows, fitRegression, { method }),
  );
  expect(cti).toBeLessThan(cqr);
});

test.skipIf(!hasData)("the default classifier covers on anomaly_cardio.csv", () => {
  expect(
    meanSize(
      "anomaly_cardio.csv",
      readTable("anomaly_cardio.csv", false),
      fitClassification,
      {},
      10,
    ),
  ).toBeLessThan(1);
});

test.skipIf(!hasData)("X-ray sets miss at most a tenth of an image's findings", () => {
  const images = readCsv("chest_xray14.csv").map((record) => {
    const cells = Object.values(record);
    return { probabilities: cells.slice(1, 15), y: cells.slice(15) };
  });
  const trials = times(300, (seed) => {
    const shuffled = seeded(seed).shuffled(images);
    const { probabilities, y } = columnsOf(shuffled.slice(3000));
    const sets = FalseNegativeControl.calibrate(columnsOf(shuffled.slice(0, 3000))).predict({
      probabilities,
    });
    return { rate: sets.falseNegatives({ y }).rate, size: mean(sets.sizes) };
  });
  const { rate, size } = columnsOf(trials);
  console.log(
    `chest_xray14.csv: false-negative rate ${mean(rate).toFixed(4)} ± ${standardError(rate).toFixed(4)}, ${mean(size).toFixed(2)} labels`,
  );
  expect(mean(rate)).toBeLessThan(0.1 + 2 * standardError(rate));
  expect(mean(rate)).toBeGreaterThan(0.095);
});
