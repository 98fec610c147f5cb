// Bounds for new forecasts, and the forecast that a series' calibration holds.
import { ForecastConformal, ForecastModel } from "coverset";
import { linesOf } from "../../workbench/study/batch";
import { futureCells, futureHeader, futureSteps } from "../../workbench/study/forecast/future";
import { readNewRuns } from "../../workbench/study/forecast/new-runs";
import {
  conesOn,
  STEP_FIELDS,
  stepCells,
  stepFinder,
} from "../../workbench/study/forecast/run-outlook";
import {
  type BacktestsRecipe,
  conventionsOf,
  type Opened,
  type SeriesRecipe,
} from "../../workbench/study/recipe";
import { openSource } from "../files/input";
import { firstDialect, hintsOf, readNew } from "../files/new-rows";
import type { Flags } from "../options/flags";
import { spellingOf } from "../options/reading";
import { valuesOf, type Writer } from "./writer";

/** The steps of a forecast may lie anywhere in the file, so it is read whole. */
export async function predictCones(
  { content, recipe }: Opened<BacktestsRecipe>,
  path: string,
  flags: Flags,
  writer: Writer,
): Promise<string[]> {
  const model = ForecastConformal.restore(content);
  const spelling = spellingOf(flags);
  const { table } = await openSource(path, flags, hintsOf(recipe));
  const after = { conventions: conventionsOf(recipe), withOutcomes: true };
  const { rows, dialect } = readNew(table, recipe, spelling, after);
  const wanted = readNewRuns(rows, recipe.mapping, new Map(recipe.latest), model);
  const cones = conesOn(model, wanted);
  const find = stepFinder(model, wanted, cones);
  await writer.lines(
    { table, lines: linesOf(table), find: (lines) => Array.from(lines, find) },
    {
      dialect,
      fields: STEP_FIELDS,
      cells: (result) => stepCells(result, dialect),
      values: (result) => ({
        ...(typeof result !== "string" && { step: result.step }),
        ...valuesOf(result),
      }),
    },
  );
  return cones.warnings.map(({ message }) => message);
}

export async function predictFuture(
  { content, recipe }: Opened<SeriesRecipe>,
  flags: Flags,
  writer: Writer,
): Promise<string[]> {
  const cones = ForecastModel.restore(content).predict();
  const dialect = firstDialect(recipe, spellingOf(flags));
  for (const steps of futureSteps(recipe, cones)) {
    if (writer.json) {
      await writer.records(
        steps.map(({ keys, shown, ...step }) => ({
          input: Object.fromEntries(keys.map((key, k) => [recipe.headings[k], key])),
          ...step,
          ...valuesOf(shown),
        })),
      );
    } else {
      const rows = steps.map((step) => futureCells(step, recipe, dialect));
      await writer.csv(futureHeader(recipe), rows, dialect);
    }
  }
  return cones.warnings.map(({ message }) => message);
}
