// A table as series, each with one value for each time, oldest first.
import { group, mean, range, sum } from "d3-array";
import { plural } from "../../base/format";
import { findOrder, isDated, readDates } from "../../table/dates";
import { quote, TableError } from "../../table/table";
import { type Rows, setAside } from "../rows";
import type { Plan } from "../study";
import { byName, type Clock, keysAt, nameOf, readClock } from "./columns";
import { inMonth, monthNamed, startOfYear } from "./time-parts";
import { findDateCode, timeWriter, usualGap, withEvenWeeks } from "./times";

export interface History {
  name: string;
  /** Its cells under `Histories.headings`. */
  keys: string[];
  time: number[];
  y: number[];
  /** The table's row for each value. */
  rows: number[];
}

export interface Histories {
  series: History[];
  /** What tells the series apart. A lone column of values needs nothing. */
  headings: string[];
  calendar: boolean;
}

interface Entry {
  time: number;
  y: number;
  row: number;
}

/** A last value is taken for a slip when it comes this many steps, and half the series, after the rest. */
const FAR_STEPS = 30;

/** The times that columns are named for. Without any, the columns count as steps from the left. */
function readHeader({ table }: Rows, { mapping, dateOrder }: Plan): Clock {
  const cells = mapping.columns.y;
  const header = { name: "the header", cells };
  if (isDated(header)) {
    const rowNumbers = cells.map(() => table.rowNumbers[0] - 1);
    const times = readDates(header, findOrder({ ...table, rowNumbers }, header, dateOrder));
    const odd = times.findIndex(Number.isNaN);
    if (odd < 0) return { times: withEvenWeeks(times, cells), calendar: true };
    throw new TableError(`${quote(cells[odd])} is not a date, unlike the other columns of values.`);
  }
  const numbers = Float64Array.from(cells, (name) => Number(/^\D*(\d+)$/.exec(name)?.[1]));
  if (!numbers.every(Number.isFinite) || new Set(numbers).size < cells.length)
    return { times: numbers.map((_, k) => k + 1), calendar: false };
  const dates = numbers.map(findDateCode(numbers)?.[1] ?? (() => Number.NaN));
  const calendar = dates.every(Number.isFinite);
  return { times: calendar ? dates : numbers, calendar };
}

/** Sorts the entries, and makes one of those that share a time. */
function settle(
  entries: Entry[],
  merge: (same: Entry[]) => number,
): Omit<History, "name" | "keys"> {
  entries.sort((a, b) => a.time - b.time || a.y - b.y);
  const history = { time: [] as number[], y: [] as number[], rows: [] as number[] };
  for (let from = 0, to = 1; from < entries.length; from = to++) {
    while (entries[to]?.time === entries[from].time) to++;
    history.time.push(entries[from].time);
    history.y.push(to - from > 1 ? merge(entries.slice(from, to)) : entries[from].y);
    history.rows.push(entries[from].row);
  }
  return history;
}

/** A mistyped year would otherwise be where the forecast starts. */
function dropStrayEnd(rows: Rows, history: History, gap: number): void {
  const { time } = history;
  const [before, last] = time.slice(-2);
  if (time.length < 10 || last - before <= Math.max(FAR_STEPS * gap, (before - time[0]) / 2))
    return;
  setAside(
    rows,
    history.rows.at(-1) as number,
    "Its time is far later than the rest of its series",
  );
  for (const list of [time, history.y, history.rows]) list.pop();
}

export function readHistories(rows: Rows, plan: Plan): Histories {
  const { mapping, forecast: { repeats } = {} } = plan;
  const { table } = rows;
  const inRows = mapping.task === "seriesInRows";
  const clock = inRows ? readHeader(rows, plan) : readClock(rows, "time", mapping);
  const { times } = clock;
  const columns = rows.values.y as Float64Array[];
  const { y: names, series: keyNames = [] } = mapping.columns;
  // A row for each year, with its months across, is one series.
  const months = names.map(monthNamed);
  const isYears = !inRows && !clock.calendar && times.some((time) => startOfYear(time) > -Infinity);
  const folded = isYears && names.length > 1 && !months.includes(Number.NaN);
  const calendar = clock.calendar || folded;
  const timeAt = (row: number, k: number): number =>
    folded ? inMonth(startOfYear(times[row]), months[k]) : times[inRows ? k : row];
  const numbered = inRows && keyNames.length === 0;
  const keysOf = (row: number): string[] =>
    numbered ? [String(table.rowNumbers[row])] : keysAt(rows, row);
  // A bad cell is a gap in its own series, and the rest of its row still counts.
  const usable = range(table.rowNumbers.length).filter(
    (row) => !table.broken.has(row) && (inRows || !Number.isNaN(timeAt(row, 0))),
  );
  const bySeries = [...group(usable, (row) => nameOf(keysOf(row)))].sort(([a], [b]) =>
    byName(a, b),
  );
  const wide = !inRows && !folded && names.length > 1;

  let repeated = 0;
  const merger = (name: string) => (same: Entry[]) => {
    repeated++;
    if (repeats) return (repeats === "sum" ? sum : mean)(same, ({ y }) => y) as number;
    const [low, high] = [same[0], same[same.length - 1]];
    if (low.y === high.y) return low.y;
    const [first, second] = [low, high]
      .map(({ row }) => table.rowNumbers[row])
      .sort((a, b) => a - b);
    const where = first === second ? `Row ${first} gives` : `Rows ${first} and ${second} give`;
    throw new TableError(
      `${where} ${quote(name)} different values for ${timeWriter([low.time], calendar)(low.time)}. Choose the columns that name each series, or what to do with a repeated time.`,
      "repeats",
    );
  };
  const series = bySeries
    .flatMap(([, own]) =>
      (wide ? columns.map((_, k) => [k]) : [[...columns.keys()]]).map((used): History => {
        const keys = [...keysOf(own[0]), ...(wide ? [names[used[0]]] : [])];
        const name = nameOf(keys) || (folded ? plan.source.name : names[0]);
        const entries: Entry[] = [];
        for (const row of own)
          for (const k of used)
            if (!Number.isNaN(columns[k][row]))
              entries.push({ time: timeAt(row, k), y: columns[k][row], row });
        return { name, keys, ...settle(entries, merger(name)) };
      }),
    )
    .filter(({ y }) => y.length > 0);
  if (repeated > 0) {
    const how = { sum: "added up", mean: "averaged", same: "copies, and count once" };
    rows.notes.push(
      `The rows of ${plural(repeated, "repeated time")} are ${how[repeats ?? "same"]}.`,
    );
  }
  const gap = usualGap(series);
  if (!inRows && !folded) for (const history of series) dropStrayEnd(rows, history, gap);
  const headings = numbered ? ["source_row"] : [...keyNames, ...(wide ? ["series"] : [])];
  return { series, headings, calendar };
}
