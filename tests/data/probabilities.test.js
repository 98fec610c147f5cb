import { reliabilityCurve, ThresholdControl, VennAbers } from "coverset";
import { expect, test } from "vitest";
import { columnsOf, mean, seeded, times } from "../support/random.js";
import { hasData, readCsv } from "../support/real-data.js";

test.skipIf(!hasData).each([
  ["mmlu_gpt4o.csv", 0.1],
  ["mmlu_gpt4o_mini.csv", 0.2],
  ["mmlu_llama31_8b.csv", 0.1],
])("VennAbers mends the probabilities of %s", (file, errorBefore) => {
  const classes = [..."ABCD"];
  const rows = readCsv(file).map((row) => ({
    probabilities: classes.map((name) => row[`p_${name}`]),
    y: row.label,
  }));
  const random = seeded(1);
  const splits = times(20, () => {
    const shuffled = random.shuffled(rows);
    const heldOut = columnsOf(shuffled.slice(2000));
    const model = VennAbers.calibrate(columnsOf(shuffled.slice(0, 2000)), { classes });
    const mended = { probabilities: model.predict(heldOut).probability, y: heldOut.y };
    return [heldOut, mended].map((data) => reliabilityCurve(data, { classes }));
  });
  const [errors, briers] = ["expectedCalibrationError", "brierScore"].map((name) =>
    [0, 1].map((side) => mean(splits.map((split) => split[side][name]))),
  );
  console.log(file, "calibration error", errors, "Brier score", briers);
  expect(errors[0]).toBeGreaterThan(errorBefore);
  expect(errors[1]).toBeLessThan(0.03);
  expect(briers[1]).toBeLessThan(briers[0]);
});

const TASKS = {
  cats: () =>
    readCsv("cifar10_softmax.csv").map((row) => ({ scores: row.p_cat, y: row.label === "cat" })),
  effusions: () =>
    readCsv("chest_xray14.csv").map((row) => ({ scores: row.p_Effusion, y: row.y_Effusion === 1 })),
};

// The file is the population, so its own rates are the true ones.
test.skipIf(!hasData).each([
  ["cats", "precision", 0.9, 0.65],
  ["effusions", "precision", 0.4, 0.5],
  ["effusions", "recall", 0.9, 0.9],
  ["effusions", "falsePositiveRate", 0.05, 0.5],
])("ThresholdControl finds %s at a %s of %d", (task, rate, target, leastRecall) => {
  const rows = TASKS[task]();
  const { scores, y } = columnsOf(rows);
  const positives = y.filter(Boolean).length;
  const random = seeded(2);
  const trials = times(1000, () => {
    const sample = columnsOf(times(3000, () => rows[random.below(rows.length)]));
    const flags = ThresholdControl.calibrate(sample, { [rate]: target }).predict({ scores });
    let [caught, wronged] = [0, 0];
    flags.forEach((flag, row) => {
      if (y[row]) caught += flag;
      else wronged += flag;
    });
    const broken = {
      precision: caught < target * (caught + wronged),
      recall: caught < target * positives,
      falsePositiveRate: wronged > target * (rows.length - positives),
    };
    return { broken: Number(broken[rate]), recall: caught / positives };
  });
  const [broken, recall] = ["broken", "recall"].map((name) =>
    mean(trials.map((trial) => trial[name])),
  );
  console.log(task, rate, target, { broken, recall });
  // Three standard errors above delta.
  expect(broken).toBeLessThan(0.071);
  expect(recall).toBeGreaterThan(leastRecall);
});
