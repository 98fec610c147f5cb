// Dates as people write them: 2024-03-01, 1.3.24, 3/1/2024, 1 March 2024, 03.2024 or 2024-Q1.
import { max, pairs } from "d3-array";
import { isMissing, sampleOf } from "./numbers";
import { type Column, quote, type Table, TableError } from "./table";

export type DateOrder = "day-first" | "month-first";

const LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl"];
const LONGEST = 60;
const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** What every engine parses alike, as UTC. Engines differ on a day that its month may lack. */
const ISO = /^\d{4}-\d\d-([01]\d|2[0-8])(T[\d:.]+Z)?$/;
const CLOCK =
  /(?:t|,? )(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?$/;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const YEAR_MONTH = /^(?<year>(?:19|20)\d\d)[-/m](?<month>\d\d?)$/;
const MONTH_YEAR = /^(?<month>\d\d|\d(?!\.))[-/.](?<year>(?:19|20)\d\d)$/;
const QUARTER = /^(?:(\d{4})[- ]?q([1-4])|q([1-4])[-/ ]?(\d{4}))$/;
const WEEK = /^(\d{4})[- ]?w(\d\d?)$/;

let monthNames: Map<string, number> | undefined;

function monthOf(word: string): number | undefined {
  monthNames ??= new Map(
    LANGUAGES.flatMap((language) => {
      const format = new Intl.DateTimeFormat(language, { month: "long", timeZone: "UTC" });
      return Array.from({ length: 12 }, (_, month) => {
        const name = format.format(Date.UTC(2000, month)).toLowerCase();
        return [name, name.slice(0, 3), name.slice(0, 4)].map((key) => [key, month + 1] as const);
      }).flat();
    }),
  );
  return monthNames.get(word);
}

/** NaN for a day that the calendar lacks. Two-digit years pivot at 1969, as in POSIX. */
function dayAt(year: string | number, month: string | number, day: string | number = 1): number {
  const full = Number(year) + (Number(year) >= 100 ? 0 : Number(year) < 69 ? 2000 : 1900);
  const time = Date.UTC(full, Number(month) - 1, Number(day));
  return new Date(time).getUTCMonth() === Number(month) - 1 ? time : Number.NaN;
}

/** "5 Jan 2024", "Friday, January 5th, 2024", "05-Jan-24" or "Jan 2024". */
function parseNamedMonth(text: string): number {
  const numbers = text.match(/\d+/g) ?? [];
  const words = text.match(/\p{L}{3,}/gu) ?? [];
  const month = monthOf(words[words.length - 1] ?? "");
  if (!month || words.length > 2 || numbers.length > 2) return Number.NaN;
  const [year = "", day] = numbers[0]?.length === 4 ? numbers : numbers.reverse();
  return year.length === 2 || year.length === 4 ? dayAt(year, month, day) : Number.NaN;
}

function parseDay(text: string, order: DateOrder): number {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return dayAt(parts[1], parts[3], parts[4]);
  parts = YEAR_LAST.exec(text);
  if (parts) {
    const [, first, separator, second, year] = parts;
    const dayFirst = order === "day-first" || separator === ".";
    return dayFirst ? dayAt(year, second, first) : dayAt(year, first, second);
  }
  const named = (YEAR_MONTH.exec(text) ?? MONTH_YEAR.exec(text))?.groups;
  if (named) return dayAt(named.year, named.month);
  parts = QUARTER.exec(text);
  if (parts) return dayAt(parts[1] ?? parts[4], 3 * Number(parts[2] ?? parts[3]) - 2);
  parts = WEEK.exec(text);
  if (parts) return dayAt(parts[1], 1) + 7 * DAY_MS * (Number(parts[2]) - 1);
  return parseNamedMonth(text);
}

/** Milliseconds since 1970, or NaN. A time without a zone counts as UTC. */
export function parseDate(cell: string, order: DateOrder): number {
  if (ISO.test(cell)) return Date.parse(cell);
  if (cell.length > LONGEST) return Number.NaN;
  const text = cell.normalize("NFKC").replace(/\s+/g, " ").trim().toLowerCase();
  const clock = CLOCK.exec(text);
  if (!clock) return parseDay(text, order);
  const [, hour, minute, second = 0, half, sign, zoneHours = 0, zoneMinutes = 0] = clock;
  const hours = half ? (Number(hour) % 12) + (half === "pm" ? 12 : 0) : Number(hour);
  const zone = (sign === "-" ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  const minutes = 60 * hours + Number(minute) - zone;
  return parseDay(text.slice(0, clock.index), order) + MINUTE_MS * minutes + 1000 * Number(second);
}

/** It starts with the day or with the month, and its separator does not say which. */
export const hasYearLast = (cell: string): boolean => /^\s*\d\d?[-/] ?\d\d?[-/]/.test(cell);

const countDates = (cells: string[], order: DateOrder): number =>
  cells.filter((cell) => !Number.isNaN(parseDate(cell, order))).length;

export function isDated({ cells }: Column): boolean {
  const present = sampleOf(cells).filter((cell) => !isMissing(cell));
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
  const row = cells.findIndex(differs);
  throw new TableError(
    `In row ${table.rowNumbers[row]}, ${quote(name)} is ${quote(cells[row])}, which could start with the day or the month. Choose the order of dates.`,
  );
}

/** With the time of day only where the dates on show lie within `spread` of a few days. */
export const showDate = (time: number, spread = Infinity): string =>
  new Date(time)
    .toISOString()
    .slice(0, spread < 6 * DAY_MS ? 16 : 10)
    .replace("T", " ");
