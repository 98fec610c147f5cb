// Which columns say when a row is, and which series it belongs to.
import { greatest } from "d3-array";
import { labelKey } from "../../table/labels";
import { sampleOf } from "../../table/numbers";
import { findColumn, type Table } from "../../table/table";
import { CALENDAR, CLOCK, findTime, named, type Profile } from "../clues";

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

export function findClock(profiles: Profile[]): { time?: Profile; cutoff?: Profile } {
  const cutoff =
    profiles.filter(({ dated, numeric }) => dated || numeric).find(named(CUTOFF)) ??
    profiles.filter(({ dated }) => dated).find(named(ORIGIN));
  const others = profiles.filter((column) => column !== cutoff && column.present > 0);
  const counts = others.filter(({ numeric, whole }) => numeric && whole);
  const time =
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

/** The time, and the fewest names that tell the rows of one time apart. None, if nothing does. */
export function findKeys(table: Table, profiles: Profile[]): Profile[] {
  const { time, cutoff } = findClock(profiles);
  if (!time) return [];
  const rows = rowsOfSomeTimes(table, findColumn(table, time.name).cells);
  const keys = [time, ...(cutoff ? [cutoff] : []), ...profiles.filter(named(SERIES))];
  const count = (columns: Profile[]): number => {
    const lists = columns.map(({ name }) => findColumn(table, name).cells);
    return new Set(rows.map((row) => lists.map((cells) => labelKey(cells[row])).join("\n"))).size;
  };
  const candidates = profiles
    .filter((column) => !column.dated && !column.responses && !column.counter)
    .filter((column) => !column.numeric || (column.whole && named(CODE)(column)))
    .slice(0, MOST_CANDIDATES)
    // A series comes back at other times, and an order's number does not.
    .filter((column) => count([column]) < APART * count([time, column]));
  for (let apart = count(keys); apart < rows.length; ) {
    const best = greatest(candidates, (column) => count([...keys, column]));
    const next = best ? count([...keys, best]) : 0;
    if (!best || APART * next <= apart) return apart >= APART * rows.length ? keys : [];
    keys.push(best);
    apart = next;
  }
  return keys;
}
