import { brierScore, expectedCalibrationError } from "coverset";
import { expect, test } from "vitest";
import { CLASSES, settings, simulate } from "../../web/src/demos/classes/data";
import { asPercent, card, runShownCode, setupOf, slide, stat, useSite } from "./support.js";

const open = useSite();

test("classification: the reliability curve, before and after Venn-Abers", async () => {
  const page = await open("#/classes");
  await slide(page, "Model's confidence", 3);
  const { calibration, heldOut } = simulate(setupOf(settings, "boldness=3"));
  const variables = { ...calibration, newProbabilities: heldOut.probabilities, newY: heldOut.y };
  const after = await runShownCode(page, variables, "curve");
  const before = expectedCalibrationError(heldOut, { classes: CLASSES });
  expect(await stat(page, "The model's own: calibration error")).toBe(asPercent(before));
  expect(await stat(page, "After Venn-Abers: calibration error")).toBe(
    asPercent(after.expectedCalibrationError),
  );
  expect(await stat(page, "The model's own: Brier score")).toBe(
    brierScore(heldOut, { classes: CLASSES }).toPrecision(3),
  );
  expect(after.expectedCalibrationError).toBeLessThan(before / 4);
  const panel = card(page, "Reliability curve").locator(".chart").last();
  expect(await panel.locator(".bin").count()).toBe(after.bins.length);
});
