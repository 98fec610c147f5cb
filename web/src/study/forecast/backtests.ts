// Cones for the visitor's own forecasts, judged on their latest backtests.
import { type Cones, ForecastConformal, holdOut } from "coverset";
import { group, max, rollup, sum } from "d3-array";
import { plural } from "../../base/format";
import { quote, TableError } from "../../table/table";
import { type Dialect, literal } from "../../table/write";
import { linesOf, problemOf, readNewRows } from "../batch";
import { cellsOf, csvOf } from "../csv";
import { type Rows, setAside } from "../rows";
import type { Plan } from "../study";
import { snippetHead } from "../trained";
import { judge } from "./check";
import { inFileTerms } from "./columns";
import { coneOptions, type Forecast, type Outlook } from "./forecast";
import { alongSteps, hasSteps, longRows, type Run, readRuns, stepsOf } from "./runs";

interface Split {
  kept: Run[];
  heldOut: Run[];
  method: string;
}

/** Each series' latest backtests. The rest keep only the outcomes that had arrived by then. */
function splitRuns(bySeries: Run[][], { heldOut: share, seed }: Plan): Split {
  const rest = "The calibration that you download has learnt from every backtest.";
  if (bySeries.some((runs) => runs.length > 1)) {
    const parts = bySeries.map((runs) => {
      const cut = Math.max(1, runs.length - Math.max(1, Math.round(share * runs.length)));
      const now = runs[cut]?.cutoff ?? Infinity;
      const known = runs.slice(0, cut).map((run) => stepsOf(run, (step) => run.time[step] <= now));
      return [known.filter(hasSteps), runs.slice(cut)];
    });
    const [kept, heldOut] = [0, 1].map((side) => parts.flatMap((part) => part[side]));
    const method = `The latest ${plural(heldOut.length, "backtest")} were held out, and their cones made from the outcomes known before them. ${rest}`;
    return { kept, heldOut, method };
  }
  const runs = bySeries.flat();
  if (runs.length < 2)
    return { kept: runs, heldOut: [], method: "A single backtest leaves nothing to judge it on." };
  const parts = holdOut({ rows: runs.length }, { share, seed });
  const [kept, heldOut] = [parts.kept, parts.heldOut].map((places) =>
    Array.from(places.toSorted(), (k) => runs[k]),
  );
  const method = `Each series has one backtest, so those of ${heldOut.length} random series were held out. That shows nothing of later times: for those, export more cutoffs. ${rest}`;
  return { kept, heldOut, method };
}

function rowsCsv(rows: Rows, lines: Int32Array, runs: Run[], cones: Cones, dialect: Dialect): Blob {
  const places = new Map(Array.from(alongSteps(cones, runs, "rows"), (row, at) => [row, at]));
  const cells = (line: number): string[] => {
    const at = places.get(line);
    if (at === undefined) return ["", "", "", `not used: ${problemOf(rows, line)}`];
    const set = cellsOf({ pieces: [[cones.lower[at], cones.upper[at]]] }, dialect);
    return [String((at % cones.horizon) + 1), ...Object.values(set)];
  };
  const added = ["set_step", "set_lower", "set_upper", "set_status"];
  return csvOf(rows.table, dialect, lines, added, (chunk) => Array.from(chunk, cells));
}

/** Does all that alpha has no say in, and gives the rest as a function of the plan. */
export function prepareBacktests(rows: Rows, plan: Plan): (plan: Plan) => Forecast {
  const { mapping } = plan;
  const { runs, calendar } = readRuns(rows, mapping);
  const known = runs.map((run) => stepsOf(run, (k) => !Number.isNaN(run.y[k]))).filter(hasSteps);
  if (known.length === 0) {
    const [[row, reason] = []] = rows.problems;
    const example = row === undefined ? "" : ` In row ${rows.table.rowNumbers[row]}: ${reason}.`;
    throw new TableError(
      `No usable row has an outcome in ${quote(mapping.columns.y[0])}.${example}`,
    );
  }
  const bySeries = group(known, ({ name }) => name);
  const latest = rollup(
    known,
    (own) => max(own, ({ time }) => time.at(-1)) as number,
    ({ name }) => name,
  );
  const isNew = ({ name, time }: Run, step: number): boolean =>
    time[step] > (latest.get(name) ?? -Infinity);
  const split = splitRuns([...bySeries.values()], plan);

  const calibrate = (from: Run[], own: Plan): ForecastConformal =>
    inFileTerms(rows, mapping, from, () =>
      ForecastConformal.calibrate(longRows(from), coneOptions(own)),
    );
  const predict = (model: ForecastConformal, source: Rows, wanted: Run[], alpha?: number): Cones =>
    inFileTerms(source, mapping, wanted, () => {
      const { cutoff, y, ...long } = longRows(wanted);
      return model.predict(Number.isNaN(cutoff[0]) ? long : { ...long, cutoff }, { alpha });
    });
  const pastOf = ({ name, time: [start] }: Run) => {
    const outcomes = new Map<number, number>();
    for (const { time, y } of bySeries.get(name) ?? [])
      for (const [k, when] of time.entries()) if (when < start) outcomes.set(when, y[k]);
    const time = [...outcomes.keys()].sort((a, b) => a - b);
    return { time, y: time.map((when) => outcomes.get(when) as number) };
  };

  return (own) => {
    const model = calibrate(known, own);
    const { horizon } = model;
    const earlier = split.heldOut.length > 0 && split.kept.length > 0 && calibrate(split.kept, own);
    const heldOut = earlier ? withinReach(split.heldOut, earlier.horizon) : [];
    const cones = earlier && predict(earlier, rows, heldOut);
    const trials = cones ? [{ cones, y: alongSteps(cones, heldOut, "y") }] : [];
    const distinct = sum(
      group(heldOut, ({ name }) => name).values(),
      (same) => new Set(same.flatMap(({ time }) => time)).size,
    );

    const outlookOf = (
      origin: Outlook["origin"],
      source: Rows,
      wanted: Run[],
      dialect: Dialect,
    ): Outlook => {
      const used = origin === "held-out" && earlier ? earlier : model;
      const made = predict(used, source, wanted);
      const y = alongSteps(made, wanted, "y");
      const rowsUsed = Int32Array.from(wanted.flatMap((run) => run.rows)).sort();
      const lines = origin === "given" ? linesOf(source.table) : rowsUsed;
      return {
        origin,
        given: origin === "given" ? source : undefined,
        paths: wanted.map((run, k) => ({
          name: run.name || mapping.columns.y[0],
          past: () => pastOf(run),
          outcomes: [...y.subarray(k * made.horizon, (k + 1) * made.horizon)],
        })),
        cones: (alpha) => (alpha === undefined ? made : predict(used, source, wanted, alpha)),
        count: rowsUsed.length,
        csv: () => rowsCsv(source, lines, wanted, made, dialect),
        snippet(k) {
          const steps = made.center.subarray(k * made.horizon, (k + 1) * made.horizon);
          const forecast = Array.from({ length: horizon }, (_, at) => steps[at] ?? steps.at(-1));
          const { name } = wanted[k];
          return `${snippetHead("ForecastConformal")}
const model = ForecastConformal.restore(saved);
// A row for each forecast, with a number for each of its ${plural(horizon, "step")}.
const cones = model.predict(${literal({ predictions: [forecast], ...(name && { series: [name] }) })});
console.log(cones.at(0));
`;
        },
      };
    };

    return {
      rows,
      calendar,
      horizon,
      seriesCount: bySeries.size,
      positive: known.every(({ y }) => y.every((value) => value >= 0)),
      check: judge(trials, distinct, own.forecast?.joint),
      method: split.method,
      saved: model,
      async outlook(request, dialect, report) {
        if (!request.newRows) {
          const open = runs.filter((run) => isNew(run, run.time.length - 1));
          if (open.length > 0) return outlookOf("blank", rows, withinReach(open, horizon), dialect);
          return cones ? outlookOf("held-out", rows, heldOut, dialect) : undefined;
        }
        const after = { conventions: rows.conventions, withOutcomes: true };
        const given = await readNewRows(request, request.newRows, dialect, after, report);
        const leaveOut = (run: Run, keep: (step: number) => boolean, reason: string): Run => {
          for (const [k, row] of run.rows.entries())
            if (!keep(k)) setAside(given.rows, row, reason);
          return stepsOf(run, keep);
        };
        const wanted = readRuns(given.rows, mapping, bySeries.keys())
          // Prophet's forecast begins with its fit to the whole history.
          .runs.map((run) =>
            Number.isNaN(run.cutoff)
              ? leaveOut(run, (k) => isNew(run, k), "It is no later than the backtests")
              : run,
          )
          .map((run) =>
            leaveOut(
              run,
              (k) => k < horizon,
              `The backtests reach only ${plural(horizon, "step")}`,
            ),
          )
          .filter(hasSteps);
        if (wanted.length > 0) return outlookOf("given", given.rows, wanted, given.dialect);
        const [[row, reason]] = given.rows.problems;
        throw new TableError(
          `None of the new rows can be used. In row ${given.rows.table.rowNumbers[row]}: ${reason}.`,
        );
      },
    };
  };
}

const withinReach = (runs: Run[], horizon: number): Run[] =>
  runs.map((run) => stepsOf(run, (step) => step < horizon));
