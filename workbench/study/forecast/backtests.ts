// A calibration for the visitor's own forecasts, judged on their latest backtests.
import { ForecastConformal } from "coverset";
import { group, max, rollup, sum } from "d3-array";
import { quote, TableError } from "../../table/table";
import { readNewRows } from "../batch";
import { basicsOf } from "../recipe";
import { firstProblem, type Rows } from "../rows";
import type { Plan } from "../study";
import { judge } from "./check";
import { inFileTerms } from "./columns";
import { coneOptions, type Forecast, promiseOf } from "./forecast";
import { splitRuns } from "./held-out-runs";
import { isNew, readNewRuns } from "./new-runs";
import { conesOn, outlookOf, type Wanted } from "./run-outlook";
import { alongSteps, hasSteps, longRows, type Run, readRuns, separateRuns, stepsOf } from "./runs";

const nameOf = ({ name }: Run): string => name;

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
  const latest = rollup(arrived, (own) => max(own, ({ time }) => time.at(-1)) as number, nameOf);
  const open = runs.filter((run) => isNew(latest, run, run.time.length - 1));
  const split = splitRuns([...known.values()], plan);
  const heldOut: Wanted = { origin: "held-out", rows, mapping, runs: split.heldOut };
  const distinct = sum(
    group(split.heldOut, nameOf).values(),
    (same) => new Set(same.flatMap(({ time }) => time)).size,
  );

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
      recipe: {
        ...basicsOf(rows, own, promiseOf(own, known.size)),
        gives: "cones",
        joint: own.forecast?.joint === true,
        latest: [...latest],
        cases: separateRuns(arrived).length,
      },
      async outlook(request, dialect, report) {
        const context = { known, horizon, dialect };
        if (request.newRows) {
          const after = { conventions: rows.conventions, withOutcomes: true };
          const given = await readNewRows(request, request.newRows, dialect, after, report);
          return outlookOf(model, readNewRuns(given.rows, mapping, latest, model), {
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
