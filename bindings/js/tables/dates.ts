// Dates written as text. Without an offset they are read as UTC, so that every machine agrees.

/** Which comes first in a date such as 03/04/2021. One that starts with the year needs no rule. */
export type DateOrder = "year-first" | "day-first" | "month-first";
export const DATE_ORDERS: readonly DateOrder[] = ["year-first", "day-first", "month-first"];

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const CLOCK =
  /(?:(?:t|,? +)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)? ?(?:z|utc|gmt|([-+])(\d\d):?(\d\d)?)?)?$/
    .source;
const YEAR_FIRST = new RegExp(`^(\\d{4})(?:[-/.](\\d\\d?)[-/.](\\d\\d?)|-(\\d\\d))${CLOCK}`);
const YEAR_LAST = new RegExp(
  `^(\\d\\d?|[a-z]{3,9})[-/. ]+(\\d\\d?|[a-z]{3,9})[-/., ]+(\\d{4})${CLOCK}`,
);

function moment(year: string, month: number, day: number, clock: (string | undefined)[]): number {
  const [hours = 0, minutes = 0, seconds = "0", half, sign, zoneHours = 0, zoneMinutes = 0] = clock;
  const date = new Date(Date.UTC(Number(year), month - 1, day));
  if (Number(year) < 1000 || Number(year) > 2999) return NaN;
  if (date.getUTCMonth() !== month - 1 || Number(hours) > 24 || Number(minutes) > 59) return NaN;
  const hour = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours);
  const zone = (sign === "-" ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  const elapsed = 60 * (60 * hour + Number(minutes) - zone) + Number(seconds.replace(",", "."));
  return date.getTime() + Math.round(1000 * elapsed);
}

const monthNamed = (word: string) => MONTHS.indexOf(word.slice(0, 3)) + 1;

/** Milliseconds since 1970, or NaN. The text must be trimmed and in lower case. */
export function readDate(text: string, order: DateOrder): number {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return moment(iso[1], Number(iso[2] ?? iso[4]), Number(iso[3] ?? 1), iso.slice(5));
  const [, first, second, year, ...clock] = YEAR_LAST.exec(text) ?? [];
  if (year === undefined) return NaN;
  if (monthNamed(first)) return moment(year, monthNamed(first), Number(second), clock);
  if (monthNamed(second)) return moment(year, monthNamed(second), Number(first), clock);
  if (order === "year-first") return NaN;
  const [month, day] = order === "day-first" ? [second, first] : [first, second];
  return moment(year, Number(month), Number(day), clock);
}

/** "Unknown", or "0000-00-00": what people write for a date that they lack. */
export const isPlaceholder = (text: string) => !/[1-9]/.test(text);

/** Monthly rows over several years are likelier than the first days of each January. */
function orderOfMonthStarts(texts: readonly string[]): DateOrder | "ambiguous" {
  const parts = texts.map((text) => YEAR_LAST.exec(text) ?? []);
  const varies = (field: number) =>
    parts.some((own) => Number(own[field]) !== Number(parts[0][field]));
  if (!varies(3) || varies(1) === varies(2)) return "ambiguous";
  return varies(1) ? "month-first" : "day-first";
}

/** The order that reads nearly all of these texts, if there is one. */
export function findDateOrder(all: readonly string[]): DateOrder | "ambiguous" | undefined {
  const texts = all.filter((text) => !isPlaceholder(text));
  if (2 * texts.length < all.length) return undefined;
  const count = (order: DateOrder) =>
    texts.reduce((sum, text) => sum + Number(!Number.isNaN(readDate(text, order))), 0);
  const plain = count("year-first");
  if (plain === texts.length) return "year-first";
  // Seasons and codes such as 2012-13 read as a year and a month only now and then.
  if (texts.every((text) => /^\d{4}-\d\d$/.test(text))) return undefined;
  const [byDay, byMonth] = [count("day-first"), count("month-first")];
  if (2 * Math.max(byDay, byMonth) <= texts.length) return undefined;
  if (byDay === byMonth) return byDay === plain ? "year-first" : orderOfMonthStarts(texts);
  return byDay > byMonth ? "day-first" : "month-first";
}
