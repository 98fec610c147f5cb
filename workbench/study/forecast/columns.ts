// What files of series and of backtests read alike: each row's time and series.
import { CoversetError } from "coverset";
import { findColumn, quote, TableError } from "../../table/table";
import { BLANK_GROUP } from "../inputs";
import { firstProblem, type Rows, setAside } from "../rows";
import type { Mapping } from "../tasks";
import { startOfYear, withParts } from "./time-parts";
import { findDateCode, withEvenWeeks } from "./times";

export interface Clock {
  times: Float64Array;
  /** They are milliseconds since 1970, and not plain numbers. */
  calendar: boolean;
}

function readColumn(rows: Rows, given: Float64Array, name: string): Clock {
  if (rows.conventions.kinds.get(name) !== "number")
    return { times: withEvenWeeks(given, findColumn(rows.table, name).cells), calendar: true };
  const code = findDateCode(given);
  if (code) rows.notes.push(`${quote(name)} is read as ${code[0]}.`);
  return { times: code ? given.map(code[1]) : given, calendar: code !== undefined };
}

/** A role's times. Numbers that spell dates become dates. */
export function readClock(rows: Rows, key: string, { columns }: Mapping): Clock {
  const { [key]: own, timeParts = [] } = columns;
  let clock = readColumn(rows, rows.values[key][0] as Float64Array, own[0]);
  if (timeParts.length > 0) {
    const starts = clock.calendar ? clock.times : clock.times.map(startOfYear);
    const times = withParts(starts, timeParts, rows.values.timeParts as string[][]);
    clock = { times, calendar: true };
  }
  const problem = `${[...own, ...timeParts].map(quote).join(" with ")} is not a date`;
  clock.times.forEach((time, row) => {
    if (Number.isNaN(time)) setAside(rows, row, problem);
  });
  if (key === "time" && !clock.times.some(Number.isFinite)) {
    throw new TableError(
      `No row has a time that can be read.${firstProblem(rows)} Choose another column, or write dates as 2024-03-01.`,
      "time",
    );
  }
  return clock;
}

/** The cells that name a row's series. */
export const keysAt = ({ values }: Rows, row: number): string[] =>
  (values.series ?? []).map((labels) => (labels[row] as string) || BLANK_GROUP);

export const nameOf = (keys: string[]): string => keys.join(" / ");

export const seriesAt = (rows: Rows, row: number): string => nameOf(keysAt(rows, row));

/** So that the order of a file's rows changes nothing. */
export const byName = new Intl.Collator("en", { numeric: true }).compare;

/** The lists end to end. */
export function joined<Item>(items: readonly Item[], list: (item: Item) => number[]): Float64Array {
  const all = new Float64Array(items.reduce((total, item) => total + list(item).length, 0));
  let end = 0;
  for (const own of items.map(list)) {
    all.set(own, end);
    end += own.length;
  }
  return all;
}

/** The package counts the rows of these items end to end. The visitor knows the file's rows. */
export function inFileTerms<Value>(
  { table }: Rows,
  { columns }: Mapping,
  items: readonly { rows: number[] }[],
  work: () => Value,
): Value {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof CoversetError)) throw error;
    const rows = joined(items, (item) => item.rows);
    const message = error.message
      .replace("must lie inside the range option", "must not be below 0, as you chose")
      .replace(/\brow (\d+)/g, (_, row) => `row ${table.rowNumbers[rows[row]]}`)
      .replace(/^\w+(?=, row)/, (key) =>
        columns[key]?.length === 1 ? quote(columns[key][0]) : key,
      );
    const uneven = message.includes("whole number of steps");
    const advice =
      "A forecast needs even steps, such as days or months. Correct the time, or add up the rows of each step first.";
    throw new TableError(uneven ? `${message.replace(/\.$/, "")}. ${advice}` : message);
  }
}
