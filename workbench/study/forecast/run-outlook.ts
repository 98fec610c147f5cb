// Cones on the visitor's own forecasts, beside the rows that hold them.
import type { Cones, ForecastConformal } from "coverset";
import { plural } from "../../base/format";
import { type Dialect, literal } from "../../table/write";
import { linesOf, problemOf } from "../batch";
import { csvOf, resultCells } from "../csv";
import type { Rows } from "../rows";
import type { Mapping } from "../tasks";
import { snippetHead } from "../trained";
import { inFileTerms } from "./columns";
import type { Outlook } from "./forecast";
import { alongSteps, longRows, type Run, stepsOf } from "./runs";

/** Some forecasts, and the file that they come from. */
export interface Wanted {
  origin: Outlook["origin"];
  rows: Rows;
  mapping: Mapping;
  runs: Run[];
}

export const pastReach = ({ horizon }: ForecastConformal): string =>
  `The backtests reach only ${plural(horizon, "step")}`;

/** It leaves out the steps that the model does not reach. */
export function conesOn(model: ForecastConformal, wanted: Wanted, alpha?: number): Cones {
  const runs = wanted.runs.map((run) => stepsOf(run, (step) => step < model.horizon));
  const { cutoff, y, ...long } = longRows(runs);
  return inFileTerms(wanted.rows, wanted.mapping, runs, () =>
    model.predict(Number.isNaN(cutoff[0]) ? long : { ...long, cutoff }, { alpha }),
  );
}

export const STEP_FIELDS = ["step", "lower", "upper", "status"];

/** A line's step and bounds, or why it has none. */
export type StepResult = { step: number; pieces: number[][] } | string;

export function stepFinder(
  model: ForecastConformal,
  { rows, runs }: Wanted,
  cones: Cones,
): (line: number) => StepResult {
  const places = new Map(Array.from(alongSteps(cones, runs, "rows"), (row, at) => [row, at]));
  return (line) => {
    const at = places.get(line);
    if (at === undefined) return problemOf(rows, line) ?? pastReach(model);
    return { step: (at % cones.horizon) + 1, pieces: [[cones.lower[at], cones.upper[at]]] };
  };
}

export const stepCells = (result: StepResult, dialect: Dialect): string[] => [
  typeof result === "string" ? "" : String(result.step),
  ...resultCells(result, STEP_FIELDS.slice(1), dialect),
];

function outcomesBefore(start: number, runs: Run[] = []): { time: number[]; y: number[] } {
  const outcomes = new Map<number, number>();
  for (const { time, y } of runs)
    for (const [k, when] of time.entries()) if (when < start) outcomes.set(when, y[k]);
  const time = [...outcomes.keys()].sort((a, b) => a - b);
  return { time, y: time.map((when) => outcomes.get(when) as number) };
}

/** `known` has each series' backtests, and `horizon` is that of the calibration to download. */
export function outlookOf(
  model: ForecastConformal,
  wanted: Wanted,
  { known, horizon, dialect }: { known: Map<string, Run[]>; horizon: number; dialect: Dialect },
): Outlook {
  const { origin, rows, runs } = wanted;
  const cones = conesOn(model, wanted);
  const stepsAt = (values: Float64Array, k: number): number[] => [
    ...values.subarray(k * cones.horizon, (k + 1) * cones.horizon),
  ];
  const y = alongSteps(cones, runs, "y");
  const rowAt = alongSteps(cones, runs, "rows");
  return {
    origin,
    given: origin === "given" ? rows : undefined,
    paths: runs.map(({ name, time }, k) => ({
      name: name || wanted.mapping.columns.y[0],
      past: () => outcomesBefore(time[0], known.get(name)),
      outcomes: stepsAt(y, k),
    })),
    cones: (alpha) => (alpha === undefined ? cones : conesOn(model, wanted, alpha)),
    count: rowAt.filter(Number.isFinite).length,
    csv() {
      const find = stepFinder(model, wanted, cones);
      const cells = (line: number): string[] => stepCells(find(line), dialect);
      const lines =
        origin === "given"
          ? linesOf(rows.table)
          : Int32Array.from(runs.flatMap((run) => run.rows)).sort();
      const added = STEP_FIELDS.map((field) => `set_${field}`);
      return csvOf(rows.table, dialect, lines, added, (chunk) => Array.from(chunk, cells));
    },
    snippet(k) {
      const steps = stepsAt(cones.center, k);
      const forecast = Array.from({ length: horizon }, (_, at) => steps[at] ?? steps.at(-1));
      const { name } = runs[k];
      return `${snippetHead("ForecastConformal")}
const model = ForecastConformal.restore(saved);
// A row for each forecast, with a number for each of its ${plural(horizon, "step")}.
const cones = model.predict(${literal({ predictions: [forecast], ...(name && { series: [name] }) })});
console.log(cones.at(0));
`;
    },
  };
}
