// The columns of a file of series or of backtests, and whether a file looks like one.
import { parseDate } from "coverset";
import { CLOCK, isIdentifier, named, type Profile, SURE_PREDICTION } from "../clues";
import { ALL_TASKS, checkMapping, type ForecastTask, type Mapping } from "../tasks";
import { CUTOFF, findClock, SERIES } from "./keys";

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
  const series = others.filter((column) => column.key || named(SERIES)(column));
  const numbers = others.filter((column) => column.numeric && !series.includes(column));
  const amounts = numbers.filter((column) => !isIdentifier(column) && !named(CLOCK)(column));
  const predicted = named(SURE_PREDICTION);
  const { hint } = ALL_TASKS[task].roles.y;
  const truth = numbers.find((column) => named(hint)(column) && !predicted(column));
  const columns = { time: namesOf(time), series: namesOf(...series) };
  if (task === "series") {
    // Values that rise evenly can pass for the numbers of the rows.
    const values = amounts.length > 0 ? amounts : numbers.slice(-1);
    const chosen = truth ? [truth] : series.length > 0 ? values.slice(-1) : values;
    return { task, columns: { ...columns, y: y ?? namesOf(...chosen) } };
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

/** Any two of these are enough: a "cutoff", a named outcome and a named forecast. */
export function findBacktests(profiles: Profile[]): Mapping | undefined {
  const mapping = guessForecast("backtests", profiles);
  if (checkMapping(mapping)) return undefined;
  const [time, cutoff, y, prediction] = ["time", "cutoff", "y", "predictions"].map(
    (key) => profiles.find(({ name }) => name === mapping.columns[key][0]) as Profile,
  );
  // A numeric cutoff may be a threshold, which is not on the scale of the times.
  const isEarlier = cutoff.max < time.max && cutoff.min >= 2 * time.min - time.max - 1;
  const alike = time.dated ? cutoff.dated : cutoff.numeric && cutoff.whole && isEarlier;
  const signs = [
    named(CUTOFF)(cutoff),
    named(ALL_TASKS.backtests.roles.y.hint)(y),
    named(SURE_PREDICTION)(prediction),
  ];
  // Only forecasts of several steps have fewer cutoffs than rows.
  const recurs = signs[0] || cutoff.distinct < cutoff.present / 1.5;
  const apart = signs[0] || cutoff.key;
  return alike && recurs && apart && signs.filter(Boolean).length >= 2 ? mapping : undefined;
}

/** For a file without a model's output: the series that it could be read as instead. */
export function findSeries(profiles: Profile[]): Mapping | undefined {
  const inRows = profiles.filter(isTimeName).length >= FEWEST_DATE_COLUMNS;
  const mapping = guessForecast(inRows ? "seriesInRows" : "series", profiles);
  // Dates and amounts alone may be sales to add up. With more columns, repeated dates are cases.
  const fits = inRows || profiles.length <= 2 || profiles.some(({ key }) => key);
  return fits && !checkMapping(mapping) ? mapping : undefined;
}
