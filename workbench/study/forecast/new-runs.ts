// The forecasts to put cones on, in a file of new rows.
import type { ForecastConformal } from "coverset";
import { group } from "d3-array";
import { labelKey } from "../../table/labels";
import { TableError } from "../../table/table";
import { firstProblem, type Rows, setAside } from "../rows";
import type { Mapping } from "../tasks";
import { seriesAt } from "./columns";
import { pastReach, type Wanted } from "./run-outlook";
import { hasSteps, type Run, readRuns, stepsOf } from "./runs";

/** By series, the time of the last outcome in the backtests. */
export type Latest = Map<string, number>;

export const isNew = (latest: Latest, { name, time }: Run, step: number): boolean =>
  time[step] > (latest.get(name) ?? -Infinity);

function leaveOut(rows: Rows, run: Run, keep: (step: number) => boolean, reason: string): Run {
  for (const [step, row] of run.rows.entries()) if (!keep(step)) setAside(rows, row, reason);
  return stepsOf(run, keep);
}

export function readNewRuns(
  given: Rows,
  mapping: Mapping,
  latest: Latest,
  model: ForecastConformal,
): Wanted {
  const { runs: all, times } = readRuns(given, mapping, latest.keys());
  const faulty = group(given.problems.keys(), (row) => labelKey(seriesAt(given, row)));
  const fromFirstStep = (run: Run): Run => {
    // Prophet's forecast begins with its fit to the whole history.
    const isAhead = (step: number): boolean => isNew(latest, run, step);
    const ahead = leaveOut(given, run, isAhead, "It is no later than the backtests");
    const since = latest.get(run.name) ?? -Infinity;
    const startsLate = faulty
      .get(labelKey(run.name))
      ?.some((row) => times[row] > since && times[row] < ahead.time[0]);
    const reason = "The first row of its series cannot be used, so its step is unknown";
    return leaveOut(given, ahead, () => !startsLate, reason);
  };
  const usable = all
    .map((run) => (Number.isNaN(run.cutoff) ? fromFirstStep(run) : run))
    .map((run) => leaveOut(given, run, (step) => step < model.horizon, pastReach(model)))
    .filter(hasSteps);
  if (usable.length > 0) return { origin: "given", rows: given, mapping, runs: usable };
  throw new TableError(`None of the new rows can be used.${firstProblem(given)}`);
}
