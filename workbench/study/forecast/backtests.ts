// A calibration for the visitor's own forecasts, judged on their latest backtests.
import { ForecastConformal } from "coverset";
import { group, max, rollup, sum } from "d3-array";
import { labelKey } from "../../table/labels";
import { quote, TableError } from "../../table/table";
import { readNewRows } from "../batch";
import { firstProblem, type Rows, setAside } from "../rows";
import type { Plan } from "../study";
import { judge } from "./check";
import { inFileTerms, seriesAt } from "./columns";
import { coneOptions, type Forecast } from "./forecast";
import { splitRuns } from "./held-out-runs";
import { conesOn, outlookOf, pastReach, type Wanted } from "./run-outlook";
import { alongSteps, hasSteps, longRows, type Run, readRuns, stepsOf } from "./runs";

const nameOf = ({ name }: Run): string => name;

function leaveOut(rows: Rows, run: Run, keep: (step: number) => boolean, reason: string): Run {
  for (const [step, row] of run.rows.entries()) if (!keep(step)) setAside(rows, row, reason);
  return stepsOf(run, keep);
}

/** Does all that alpha has no say in, and gives the rest as a function of the plan. */
export function prepareBacktests(rows: Rows, plan: Plan): (plan: Plan) => Forecast {
  const { mapping } = plan;
  const { runs, calendar } = readRuns(rows, mapping);
  const arrived = runs.map((run) => stepsOf(run, (k) => !Number.isNaN(run.y[k]))).filter(hasSteps);
  if (arrived.length === 0) {
    throw new TableError(
      `No usable row has an outcome in ${quote(mapping.columns.y[0])}.${firstProblem(rows)}`,
    );
  }
  const known = group(arrived, nameOf);
  const latest = rollup(arrived, (own) => max(own, ({ time }) => time.at(-1)), nameOf);
  const isNew = ({ name, time }: Run, step: number): boolean =>
    time[step] > (latest.get(name) ?? -Infinity);
  const open = runs.filter((run) => isNew(run, run.time.length - 1));
  const split = splitRuns([...known.values()], plan);
  const heldOut: Wanted = { origin: "held-out", rows, mapping, runs: split.heldOut };
  const distinct = sum(
    group(split.heldOut, nameOf).values(),
    (same) => new Set(same.flatMap(({ time }) => time)).size,
  );

  function readNew(given: Rows, model: ForecastConformal): Wanted {
    const { runs: all, times } = readRuns(given, mapping, known.keys());
    const faulty = group(given.problems.keys(), (row) => labelKey(seriesAt(given, row)));
    const fromFirstStep = (run: Run): Run => {
      // Prophet's forecast begins with its fit to the whole history.
      const ahead = leaveOut(given, run, (k) => isNew(run, k), "It is no later than the backtests");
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

  return (own) => {
    const calibrate = (from: Run[]): ForecastConformal =>
      inFileTerms(rows, mapping, from, () =>
        ForecastConformal.calibrate(longRows(from), coneOptions(own)),
      );
    const model = calibrate(arrived);
    const { horizon } = model;
    const earlier = split.heldOut.length > 0 && split.kept.length > 0 && calibrate(split.kept);
    const cones = earlier && conesOn(earlier, heldOut);
    const trials = cones ? [{ cones, y: alongSteps(cones, split.heldOut, "y") }] : [];
    return {
      rows,
      calendar,
      horizon,
      seriesCount: known.size,
      positive: arrived.every(({ y }) => y.every((value) => value >= 0)),
      check: judge(trials, distinct, own.forecast?.joint),
      method: split.method,
      saved: model,
      async outlook(request, dialect, report) {
        const context = { known, horizon, dialect };
        if (request.newRows) {
          const after = { conventions: rows.conventions, withOutcomes: true };
          const given = await readNewRows(request, request.newRows, dialect, after, report);
          return outlookOf(model, readNew(given.rows, model), {
            ...context,
            dialect: given.dialect,
          });
        }
        if (open.length > 0)
          return outlookOf(model, { origin: "blank", rows, mapping, runs: open }, context);
        return earlier ? outlookOf(earlier, heldOut, context) : undefined;
      },
    };
  };
}
