import { evaluate } from "coverset";
import type { Report } from "../../../../workbench/base/report";
import { draw, population, type Setup } from "./data";

/** Kept so that one more draw costs one draw. */
let known = { key: "", coverages: [] as number[] };

/** The held-out coverage of each draw. */
export function drawCoverages({ draws, ...setup }: Setup, report: Report): number[] {
  const key = JSON.stringify(setup);
  if (known.key !== key) known = { key, coverages: [] };
  const { coverages } = known;
  const all = population(setup);
  while (coverages.length < draws) {
    const { model, heldOut } = draw(all, setup, coverages.length + 1);
    const sets = model.predict({ predictions: heldOut.predictions }, { alpha: setup.alpha });
    coverages.push(evaluate(sets, heldOut.y).coverage);
    report(coverages.length / draws);
  }
  return coverages.slice(0, draws);
}
