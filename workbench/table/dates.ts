// Which columns hold dates, and whether their day or their month comes first.
import { type DateOrder, parseDate } from "coverset";
import { max, pairs } from "d3-array";
import { lacksValue } from "./gaps";
import { sampleOf } from "./numbers";
import { type Column, quote, type Table, TableError } from "./table";

export type { DateOrder };

const DAY_MS = 86_400_000;

/** It starts with the day or with the month, and its separator does not say which. */
export const hasYearLast = (cell: string): boolean => /^\s*\d\d?[-/] ?\d\d?[-/]/.test(cell);

const countDates = (cells: string[], order: DateOrder): number =>
  cells.filter((cell) => !Number.isNaN(parseDate(cell, order))).length;

export function isDated({ cells }: Column): boolean {
  const present = sampleOf(cells).filter((cell) => !lacksValue(cell));
  const dates = Math.max(countDates(present, "day-first"), countDates(present, "month-first"));
  return dates > 0.7 * present.length;
}

/** Each row's time, with NaN where it has none. */
export function readDates({ cells }: Column, order: DateOrder = "day-first"): Float64Array {
  const times = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++)
    times[row] = cells[row] === cells[row - 1] ? times[row - 1] : parseDate(cells[row], order);
  return times;
}

/** For a guess: the dates among some cells, in the order that reads more of them. */
export function likelyDates(cells: string[]): Float64Array {
  const some = cells.filter((_, k) => k % Math.ceil(cells.length / 200) === 0);
  const byMonth = countDates(some, "month-first") > countDates(some, "day-first");
  return readDates({ name: "", cells: some }, byMonth ? "month-first" : "day-first");
}

/**
 * Only a day past the 12th shows whether 01/02/2024 is in February. Failing that, it is as `chosen`,
 * or either where the rows keep their order.
 */
export function findOrder(
  table: Table,
  { name, cells }: Column,
  chosen?: DateOrder,
): DateOrder | undefined {
  const doubtful = [...new Set(cells.filter(hasYearLast))];
  const lead = countDates(doubtful, "day-first") - countDates(doubtful, "month-first");
  if (lead !== 0) return lead > 0 ? "day-first" : "month-first";
  if (chosen || doubtful.length === 0) return chosen;
  const readings = doubtful
    .map((cell) => [parseDate(cell, "day-first"), parseDate(cell, "month-first")])
    .filter(([time]) => !Number.isNaN(time))
    .sort(([a], [b]) => a - b);
  const gaps = pairs(readings, (before, after) => [after[0] - before[0], after[1] - before[1]]);
  if (gaps.every(([, gap]) => gap >= 0)) {
    // The first of each month would otherwise be twelve days of January.
    const [byDay = 0, byMonth = 0] = [0, 1].map((side) => max(gaps, (gap) => gap[side]));
    return byDay <= byMonth ? "day-first" : "month-first";
  }
  const differs = (cell: string): boolean =>
    Math.abs(parseDate(cell, "day-first") - parseDate(cell, "month-first")) > 0;
  throw askForOrder(table, { name, cells }, cells.findIndex(differs));
}

export const askForOrder = (table: Table, { name, cells }: Column, row: number): TableError =>
  new TableError(
    `In row ${table.rowNumbers[row]}, ${quote(name)} is ${quote(cells[row])}, which could start with the day or the month. Choose the order of dates.`,
    "dateOrder",
  );

/** With the time of day only where the dates on show lie within `spread` of a few days. */
export const showDate = (time: number, spread = Infinity): string =>
  new Date(time)
    .toISOString()
    .slice(0, spread < 6 * DAY_MS ? 16 : 10)
    .replace("T", " ");
