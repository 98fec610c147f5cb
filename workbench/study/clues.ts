// What a column's name and values suggest, whatever the file holds.
import { wordsOf } from "../table/table";

export interface Profile {
  name: string;
  numeric: boolean;
  whole: boolean;
  dated: boolean;
  /** Its dates start with the day or with the month. */
  yearLast: boolean;
  responses: boolean;
  /** The part that it plays, where the file's format tells. A "label" came from a second file. */
  role?: string;
  /** Its numbers never fall, or never rise. */
  sorted: boolean;
  /** The range of nearly all its numbers, and their mean within it: a stray one must not change a guess. */
  min: number;
  max: number;
  mean: number;
  /** Its median date or number, roughly. */
  middle: number;
  /** The cells that hold something, and how many of those differ. */
  present: number;
  distinct: number;
  /** Its different values, if they are few. */
  labels: string[];
  /** The package takes it for a row's number. */
  counter: boolean;
  /** If the package takes it for the name of a subject: how many rows each has. Otherwise 0. */
  rowsPerSubject: number;
  /** It is the time, or names a series, and these columns between them tell the rows apart. */
  key: boolean;
}

const IDENTIFIER = /^(id|index|idx|row|unnamed: \d+(\.\d+)?|.* id)$/;
export const CALENDAR = /^(date|datum|datetime|timestamp|ds|created( at)?|.* date|.* timestamp)$/;
export const CLOCK = /^(t|time|step|period|year|month|week|day|hour)$/;
const BIRTH = /\b(birth\w*|born|dob)\b/;
/** Surer than "mean" or "location", which may be features. */
export const SURE_PREDICTION = /\b(pred\w*|forecast\w*|y?hat|fit|fitted)\b|ŷ/;
const MOST_CATEGORIES = 50;

export const named = (pattern: RegExp) => (column: Profile) => pattern.test(wordsOf(column.name));

/** It names rows or subjects, and says nothing of a new one. pandas leaves its index unnamed. */
export const isIdentifier = (column: Profile): boolean =>
  column.counter ||
  named(IDENTIFIER)(column) ||
  (column.name === "Column 1" && column.numeric && column.whole && column.sorted) ||
  (!column.numeric &&
    !column.dated &&
    column.distinct > Math.min(MOST_CATEGORIES, Math.max(10, column.present / 2)));

/** How far two columns are from spanning the same numbers. */
export const rangeGap = (one: Profile, other: Profile): number =>
  Math.abs(one.min - other.min) + Math.abs(one.max - other.max);

/** Dates, or else numbers whose name or order says that they tell the time. */
export function findTime(columns: Profile[]): Profile | undefined {
  const varied = columns.filter((column) => column.distinct > 2 && !named(BIRTH)(column));
  const dated = varied.filter((column) => column.dated);
  const numeric = varied.filter((column) => column.numeric);
  return (
    dated.find(named(CALENDAR)) ??
    dated[0] ??
    numeric.find(named(CALENDAR)) ??
    numeric.find((column) => named(CLOCK)(column) && column.sorted && column.distinct > 12)
  );
}
