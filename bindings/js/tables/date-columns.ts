// Whether a column of text holds dates, and how they are to be read.
import { DATE_ORDERS, type DateOrder, parseDate } from "./dates.js";

/** "plain" dates need no rule for their order. */
export type DateStyle = DateOrder | "plain";
export const DATE_STYLES: readonly DateStyle[] = ["plain", ...DATE_ORDERS];

/** Without a year in full, a version such as 3.11.20 would pass for a date. */
const FULL_YEAR = /(?<!\d)[12]\d{3}(?!\d)/;

export function readDate(text: string, style: DateStyle): number {
  return FULL_YEAR.test(text) ? parseDate(text, style === "plain" ? undefined : style) : Number.NaN;
}

/** "Unknown", or "0000-00-00": what people write for a date that they lack. */
export const isPlaceholder = (text: string) => !/[1-9]/.test(text);

/** Monthly rows over several years are likelier than the first days of each January. */
function orderOfMonthStarts(texts: readonly string[]): DateOrder | "ambiguous" {
  const parts = texts.map((text) => text.split(/\D+/, 3).map(Number));
  const varies = (field: number) => parts.some((own) => own[field] !== parts[0][field]);
  if (!varies(2) || varies(0) === varies(1)) return "ambiguous";
  return varies(0) ? "month-first" : "day-first";
}

/** The style that reads most of these texts, if there is one. */
export function findDateStyle(all: readonly string[]): DateStyle | "ambiguous" | undefined {
  const texts = all.filter((text) => !isPlaceholder(text));
  if (2 * texts.length < all.length) return undefined;
  const count = (style: DateStyle) =>
    texts.reduce((sum, text) => sum + Number(!Number.isNaN(readDate(text, style))), 0);
  const plain = count("plain");
  if (plain === texts.length) return "plain";
  // Seasons and codes such as 2012-13 read as a year and a month only now and then.
  if (texts.every((text) => /^\d{4}\D\d\d$/.test(text))) return undefined;
  const [byDay, byMonth] = [count("day-first"), count("month-first")];
  if (2 * Math.max(byDay, byMonth) <= texts.length) return undefined;
  if (byDay === byMonth) return byDay === plain ? "plain" : orderOfMonthStarts(texts);
  return byDay > byMonth ? "day-first" : "month-first";
}
