// Dates as people write them: 2024-03-01, 1.3.24, 3/1/2024, 1 March 2024, 03.2024 or 2024-Q1.
import { refuse } from "../base/error.js";
import { readChoice } from "../base/inputs/fields.js";

/** Which comes first in a date such as 03/04/2021. */
export type DateOrder = "day-first" | "month-first";
/** @internal */
export const DATE_ORDERS: readonly DateOrder[] = ["day-first", "month-first"];

const LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl"];
const LONGEST = 90;
const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** What every engine parses alike, as UTC. Engines differ on a day that its month may lack. */
const ISO = /^\d{4}-\d\d-([01]\d|2[0-8])(T[\d:.]+Z)?$/;
const CLOCK =
  /(?:t|,? )(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:z|utc|[a-z]{2,3}t)?(?:([-+])(\d\d):?(\d\d)?)?(?: utc| \(.*\))?$/;
/** C's ctime puts the year after the clock. */
const YEAR_AFTER_CLOCK = /( \d\d:\d\d:\d\d(?: \S+)?)( \d{4})(?= |$)/;
const EAST_ASIAN = /^(\d{4})(?:年|년 ?|\. )(\d\d?)(?:月|월 ?|\. )(\d\d?)[日일.]?$/;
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

function parseDay(text: string, order: DateOrder | undefined): number {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return dayAt(parts[1], parts[3], parts[4]);
  parts = EAST_ASIAN.exec(text);
  if (parts) return dayAt(parts[1], parts[2], parts[3]);
  parts = YEAR_LAST.exec(text);
  if (parts) {
    const [, first, separator, second, year] = parts;
    const dayFirst = order === "day-first" || separator === ".";
    if (!dayFirst && order === undefined) return Number.NaN;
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

/**
 * The milliseconds since 1970 that a text spells, or NaN. A time without an offset counts as UTC.
 * Without `order`, a date such as 03/04/2021 is NaN too.
 */
export function parseDate(cell: string, order?: DateOrder): number {
  if (typeof cell !== "string") refuse("text", "must be a string", cell);
  if (order !== undefined) readChoice(order, "order", DATE_ORDERS);
  if (ISO.test(cell)) return Date.parse(cell);
  if (cell.length > LONGEST) return Number.NaN;
  const plain = cell.normalize("NFKC").replace(/\s+/g, " ").trim().toLowerCase();
  const text = plain.replace(YEAR_AFTER_CLOCK, "$2$1");
  const clock = CLOCK.exec(text);
  if (!clock) return parseDay(text, order);
  const [, hour, minute, second = 0, half, sign, zoneHours = 0, zoneMinutes = 0] = clock;
  const hours = half ? (Number(hour) % 12) + (half === "pm" ? 12 : 0) : Number(hour);
  const zone = (sign === "-" ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  const minutes = 60 * hours + Number(minute) - zone;
  return parseDay(text.slice(0, clock.index), order) + MINUTE_MS * minutes + 1000 * Number(second);
}
