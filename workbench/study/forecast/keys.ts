// Which columns say when a row is, and which series it belongs to.
import { greatest } from "d3-array";
import { labelKey } from "../../table/labels";
import { sampleOf } from "../../table/numbers";
import { findColumn, type Table } from "../../table/table";
import { CALENDAR, CLOCK, findTime, named, type Profile } from "../clues";
import { partNamed, YEAR } from "./time-parts";

/** statsforecast, its sister packages and Prophet all write "cutoff". */
export const CUTOFF = /\bcut ?off\b/;
/** These may also be an airport or the day of an invoice. */
const ORIGIN = /\b(origin|issued?|as ?of|made|run|vintage|snapshot)\b/;
export const SERIES = /^(unique id|(time ?)?series( id| name)?|item id|sku|ticker|symbol)$/;
const CODE = /\b(id|code|no|nr|nbr|number|key|store|shop|item|product|dept|site|station|sensor)$/;

const TIMES_INSPECTED = 12;
const MOST_ROWS_INSPECTED = 10_000;
const MOST_CANDIDATES = 12;
/** A few repeats are slips, which the reader will ask about. */
const APART = 0.9;
/** A series has a row at this share of the times. A film's distributor, say, has not. */
const PRESENT = 0.3;

export function findClock(profiles: Profile[]): { time?: Profile; cutoff?: Profile } {
  const cutoff =
    profiles.filter(({ dated, numeric }) => dated || numeric).find(named(CUTOFF)) ??
    profiles.filter(({ dated }) => dated).find(named(ORIGIN));
  const others = profiles.filter((column) => column !== cutoff && column.present > 0);
  const counts = others.filter(({ numeric, whole }) => numeric && whole);
  const time =
    (others.some(({ dated }) => dated) ? undefined : counts.find(named(YEAR))) ??
    findTime(others) ??
    others.find(({ dated }) => dated) ??
    counts.find(named(CALENDAR)) ??
    counts.find(named(CLOCK));
  return time || !cutoff?.dated ? { time, cutoff } : { time: cutoff };
}

/** Every row of a few times, without copies. A sample of rows would seldom hold one time twice. */
function rowsOfSomeTimes({ columns }: Table, times: string[]): number[] {
  const sample = [...new Set(sampleOf(times))].filter((cell) => cell.trim() !== "");
  const stride = Math.ceil(sample.length / TIMES_INSPECTED);
  const wanted = new Set(sample.filter((_, k) => k % stride === 0));
  const rows = new Map<string, number>();
  const first = columns.slice(0, 2 * MOST_CANDIDATES);
  for (let row = 0; row < times.length && rows.size < MOST_ROWS_INSPECTED; row++)
    if (wanted.has(times[row])) rows.set(first.map(({ cells }) => cells[row]).join("\n"), row);
  return [...rows.values()];
}

/** A year takes any finer part of a time, and a date only its hour. */
export const isPartOf = (time: Profile | undefined, { name }: Profile): boolean =>
  time?.dated ? partNamed(name) === "hour" : !!time && named(YEAR)(time) && !!partNamed(name);

/** The time, and the fewest other columns that tell its rows apart. None, if nothing does. */
export function findKeys(table: Table, profiles: Profile[]): Profile[] {
  const { time, cutoff } = findClock(profiles);
  if (!time) return [];
  const rows = rowsOfSomeTimes(table, findColumn(table, time.name).cells);
  const labels = new Map<Profile, string[]>();
  const labelsOf = (column: Profile): string[] => {
    const { cells } = findColumn(table, column.name);
    const known = labels.get(column) ?? rows.map((row) => labelKey(cells[row]));
    labels.set(column, known);
    return known;
  };
  const count = (columns: Profile[]): number => {
    const lists = columns.map(labelsOf);
    return new Set(rows.map((_, k) => lists.map((list) => list[k]).join("\n"))).size;
  };
  const clock = [time, ...(cutoff ? [cutoff] : [])];
  const sure = profiles.filter(named(SERIES));
  const parts = profiles.filter((column) => column !== time && isPartOf(time, column));
  const names = profiles
    .filter((column) => !column.dated && !column.responses && !column.counter)
    .filter((column) => !column.numeric || (column.whole && named(CODE)(column)))
    .slice(0, MOST_CANDIDATES);
  const found: Profile[] = [];
  const recurs = (column: Profile): boolean =>
    count([time, ...found, column]) >= PRESENT * count([time]) * count([...found, column]);
  const apartWith = (...more: Profile[]): number => count([...clock, ...sure, ...found, ...more]);
  for (let apart = apartWith(); apart < rows.length; ) {
    const best = greatest([...parts, ...names.filter(recurs)], (column) => apartWith(column));
    const next = best ? apartWith(best) : 0;
    if (!best || APART * next <= apart) break;
    found.push(best);
    apart = next;
  }
  return apartWith() >= APART * rows.length ? [...clock, ...sure, ...found] : [];
}
