// Times that are spread over columns: a year beside its month, or a date beside its hour.
import { parseDate } from "coverset";
import { quote, TableError, wordsOf } from "../../table/table";
import { DAY_MS, weekOf } from "./times";

const HOUR_MS = 3_600_000;

type Part = "quarter" | "month" | "week" | "day" | "hour";

/** In the order in which they are applied. */
const NAMES: [Part, RegExp][] = [
  ["quarter", /^(quarter|qtr|quartal|trimestre)$/],
  ["month", /^(month|monat|mois|mes|mese|maand)$/],
  ["week", /^(week|wk|kw|woche|semaine|semana)$/],
  ["day", /^(day|tag|jour|d[ií]a)$/],
  ["hour", /^(hour|hr|time|time of day|stunde|uhrzeit|heure|hora)$/],
];

export const YEAR = /^(year|yr|jahr|ann[ée]e|a[ñn]o|anno|jaar)$/;

export const partNamed = (name: string): Part | undefined =>
  NAMES.find(([, pattern]) => pattern.test(wordsOf(name)))?.[0];

/** From 0, for "Jan", "März" or "Q2". NaN for anything else. */
export const monthNamed = (text: string): number =>
  /^(\p{L}+\.?|q[1-4])$/iu.test(text)
    ? new Date(parseDate(`${text} 2000`)).getUTCMonth()
    : Number.NaN;

export const startOfYear = (year: number): number =>
  Number.isInteger(year) && year >= 1000 && year <= 9999 ? Date.UTC(year, 0) : Number.NaN;

export const inMonth = (time: number, month: number): number => new Date(time).setUTCMonth(month);

function refine(time: number, part: Part, text: string): number {
  const count = Number(/^[a-z]{0,4} ?(\d+)$/i.exec(text)?.[1]);
  const upTo = (most: number): number => (count >= 1 && count <= most ? count - 1 : Number.NaN);
  if (part === "quarter") return inMonth(time, 3 * upTo(4));
  if (part === "month") return inMonth(time, Number.isNaN(count) ? monthNamed(text) : upTo(12));
  if (part === "week") return weekOf(100 * new Date(time).getUTCFullYear() + count);
  if (part === "day") return time + DAY_MS * upTo(366);
  const clock = count <= 24 ? HOUR_MS * count : parseDate(`1970-01-01 ${text}`);
  return DAY_MS * Math.floor(time / DAY_MS) + clock;
}

/** Moves each start of a year, or of a day, on by the cells of these columns. NaN where one is unreadable. */
export function withParts(times: Float64Array, names: string[], columns: string[][]): Float64Array {
  const unknown = names.find((name) => !partNamed(name));
  if (unknown !== undefined) {
    throw new TableError(
      `It is not clear which part of a time ${quote(unknown)} holds. Name it quarter, month, week, day or hour.`,
    );
  }
  return NAMES.reduce((before, [part]) => {
    const cells = columns[names.findIndex((name) => partNamed(name) === part)];
    return cells ? before.map((time, row) => refine(time, part, cells[row])) : before;
  }, times);
}
