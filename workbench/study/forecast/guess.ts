// The columns of a file of series or of backtests, and whether a file looks like one.
import { parseDate } from "coverset";
import { CLOCK, isIdentifier, named, type Profile, rangeGap, SURE_PREDICTION } from "../clues";
import { ALL_TASKS, checkMapping, type ForecastTask, type Mapping } from "../tasks";
import { CUTOFF, findClock, isPartOf, SERIES } from "./keys";
import { monthNamed } from "./time-parts";

/** Prophet's "yhat_lower", statsforecast's "AutoETS-lo-90", and what is worked out from a forecast. */
const NOT_A_FORECAST = /\b(lower|upper|lo|hi|error|residual|horizon|step|lead|h)\b/;
const FEWEST_DATE_COLUMNS = 6;

const namesOf = (...columns: (Profile | undefined)[]): string[] =>
  columns.flatMap((column) => column?.name ?? []);

/** A date or a year, or a numbered step such as "d_12" or "week 3". */
const isTimeName = ({ name }: Profile): boolean =>
  /^(19|20)\d\d(\d\d){0,2}$|^(d|t|day|week|month|period)[ _]?\d+$/i.test(name) ||
  [parseDate(name, "day-first"), parseDate(name, "month-first")].some(Number.isFinite);

function guessRows(profiles: Profile[]): Mapping["columns"] {
  const timed = profiles.filter(isTimeName);
  const values =
    timed.length > 0 ? timed : profiles.filter((column) => column.numeric && !isIdentifier(column));
  const before = profiles.slice(0, Math.max(0, profiles.indexOf(values[0])));
  const texts = before.filter(({ numeric }) => !numeric);
  const unique = [...texts, ...before].find(({ distinct, present }) => distinct === present);
  return { y: namesOf(...values), series: unique ? namesOf(unique) : namesOf(...before) };
}

/** `y` is kept if it is given. */
export function guessForecast(task: ForecastTask, profiles: Profile[], y?: string[]): Mapping {
  if (task === "seriesInRows") return { task, columns: guessRows(profiles) };
  const { time, cutoff } = findClock(profiles);
  const others = profiles.filter((column) => column !== time && column !== cutoff);
  const keys = others.filter((column) => column.key || named(SERIES)(column));
  const parts = task === "series" ? keys.filter((column) => isPartOf(time, column)) : [];
  const series = keys.filter((column) => !parts.includes(column));
  const numbers = others.filter((column) => column.numeric && !keys.includes(column));
  const amounts = numbers.filter((column) => !isIdentifier(column) && !named(CLOCK)(column));
  const predicted = named(SURE_PREDICTION);
  const { hint } = ALL_TASKS[task].roles.y;
  const truth = numbers.find((column) => named(hint)(column) && !predicted(column));
  const columns = { time: namesOf(time), series: namesOf(...series) };
  if (task === "series") {
    // Values that rise evenly can pass for the numbers of the rows.
    const values = amounts.length > 0 ? amounts : numbers.slice(-1);
    const months = numbers.filter(({ name }) => monthNamed(name) >= 0);
    const all = months.length >= 4 ? months : series.length > 0 ? values.slice(-1) : values;
    const chosen = namesOf(...(truth ? [truth] : all));
    return { task, columns: { ...columns, y: y ?? chosen, timeParts: namesOf(...parts) } };
  }
  const free = amounts.filter((column) => column !== truth && !named(NOT_A_FORECAST)(column));
  const prediction = free.find(predicted) ?? free[0];
  return {
    task,
    columns: {
      ...columns,
      y: y ?? namesOf(truth ?? free.findLast((column) => column !== prediction)),
      predictions: namesOf(prediction),
      cutoff: namesOf(cutoff),
    },
  };
}

/** Going by names, and by whether the cutoffs come before the times. */
export function findBacktests(profiles: Profile[]): Mapping | undefined {
  const mapping = guessForecast("backtests", profiles);
  if (checkMapping(mapping)) return undefined;
  const [time, cutoff, y, prediction] = ["time", "cutoff", "y", "predictions"].map(
    (key) => profiles.find(({ name }) => name === mapping.columns[key][0]) as Profile,
  );
  // A "cutoff" may also be a threshold or a deadline.
  const alike = time.dated ? cutoff.dated : cutoff.whole && cutoff.min < time.min;
  if (!alike || cutoff.middle >= time.middle) return undefined;
  const isTruth = named(ALL_TASKS.backtests.roles.y.hint)(y);
  const isPrediction = named(SURE_PREDICTION)(prediction);
  // statsforecast names a forecast after its model, so its values must show what it is.
  const likely = named(CUTOFF)(cutoff)
    ? isPrediction || (isTruth && (time.name === "ds" || rangeGap(prediction, y) < y.max - y.min))
    : isTruth && isPrediction && cutoff.key && cutoff.distinct < cutoff.present / 1.5;
  return likely ? mapping : undefined;
}

/** For a file without a model's output: the series that it could be read as instead, perhaps of `y`. */
export function findSeries(profiles: Profile[], y?: string[]): Mapping | undefined {
  const inRows = profiles.filter(isTimeName).length >= FEWEST_DATE_COLUMNS;
  const mapping = guessForecast(inRows ? "seriesInRows" : "series", profiles, y);
  // Dates and amounts alone may be sales to add up. With more columns, repeated dates are cases.
  const fits = inRows || profiles.length <= 2 || profiles.some(({ key }) => key);
  return fits && !checkMapping(mapping) ? mapping : undefined;
}
