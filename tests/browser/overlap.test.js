import { evaluate, SplitConformal } from "coverset";
import { expect, test } from "vitest";
import { settings, simulate } from "../../web/src/demos/conditional/data";
import { drawAll } from "../../web/src/demos/conditional/overlap";
import { mean } from "../support/random.js";
import { runModule } from "./snippet.js";
import { asPercent, card, copyCode, setupOf, stat, useSite } from "./support.js";

const open = useSite();

test("overlapping groups: only the basis covers each with finite bands", async () => {
  const page = await open("#/conditional");
  const { calibration, heldOut } = simulate(setupOf(settings));
  const data = ({ predictions, y, groups, sites, x }) => ({
    predictions,
    y,
    basis: x.map((at, row) =>
      [
        groups[row] === "Old sensor",
        sites[row] === "Rooftop",
        sites[row] === "Indoors",
        ...[2.5, 5, 7.5].map((cut) => at < cut),
      ].map(Number),
    ),
  });
  const predict = (known, fresh) => SplitConformal.calibrate(data(known)).predict(data(fresh));
  const draws = drawAll(setupOf(settings));
  const covered = draws.flatMap(({ known, fresh }) => [...predict(known, fresh).contains(fresh.y)]);
  const sites = draws.flatMap(({ fresh }) => fresh.sites);
  const rooftop = (name) => card(page, name).getByRole("row", { name: "Rooftop" }).textContent();

  expect(await stat(card(page, "Basis"), "Coverage")).toBe(asPercent(mean(covered)));
  expect(await stat(card(page, "Basis"), "Infinite")).toBe(asPercent(0));
  expect(await rooftop("Basis")).toContain(
    asPercent(mean(covered.filter((_, row) => sites[row] === "Rooftop"))),
  );
  expect(await rooftop("One column")).toContain("below the target");
  expect(await stat(card(page, "Every combination"), "Infinite")).not.toBe(asPercent(0));

  const { coverage, meanSize } = evaluate(predict(calibration, heldOut), heldOut.y);
  expect(runModule(await copyCode(page))).toContain(
    `one calibration: ${asPercent(coverage)} at a mean width of ${meanSize.toPrecision(3)}`,
  );
});
