// Long rows as forecasts: one run of steps for each series and cutoff.
import type { Cones } from "coverset";
import { groups } from "d3-array";
import { labelKey } from "../../table/labels";
import { quote, TableError } from "../../table/table";
import { type Rows, setAside, usableRows } from "../rows";
import type { Mapping } from "../tasks";
import { byName, joined, readClock, seriesAt } from "./columns";

export interface Run {
  /** Its series, or "" if the file has only one. */
  name: string;
  /** NaN where new forecasts have none. */
  cutoff: number;
  /** Oldest first. `y` is NaN where the outcome has not arrived. */
  time: number[];
  predictions: number[];
  y: number[];
  rows: number[];
}

/** The run with only some of its steps. */
export function stepsOf(run: Run, keep: (step: number) => boolean): Run {
  const [time, predictions, y, rows] = [run.time, run.predictions, run.y, run.rows].map((list) =>
    list.filter((_, step) => keep(step)),
  );
  return { ...run, time, predictions, y, rows };
}

export const hasSteps = ({ time }: Run): boolean => time.length > 0;

/** In order of series, then cutoff. `known` are the series of the first file, for their spelling. */
export function readRuns(
  rows: Rows,
  mapping: Mapping,
  known: Iterable<string> = [],
): { runs: Run[]; times: Float64Array; calendar: boolean } {
  const { table, values } = rows;
  const { columns } = mapping;
  if (!values.time) throw new TableError(`These rows have no column ${quote(columns.time[0])}.`);
  const { times, calendar } = readClock(rows, "time", mapping);
  const cutoffs = values.cutoff && readClock(rows, "cutoff", mapping);
  if (cutoffs && cutoffs.calendar !== calendar) {
    throw new TableError(
      `${quote(columns.time[0])} and ${quote(columns.cutoff[0])} must both hold dates, or both hold numbers.`,
    );
  }
  times.forEach((time, row) => {
    if (cutoffs && !(time > cutoffs.times[row]))
      setAside(rows, row, `${quote(columns.time[0])} is not after ${quote(columns.cutoff[0])}`);
  });
  const predictions = values.predictions[0] as Float64Array;
  const y = (values.y?.[0] as Float64Array | undefined) ?? times.map(() => Number.NaN);
  const spellings = new Map(Array.from(known, (name) => [labelKey(name), name]));
  const isCopy = (row: number, before: number | undefined): boolean => {
    if (before === undefined || times[row] !== times[before]) return false;
    if (predictions[row] === predictions[before] && !(Math.abs(y[row] - y[before]) > 0))
      return true;
    const [first, second] = [before, row].map((at) => table.rowNumbers[at]).sort((a, b) => a - b);
    throw new TableError(
      `Rows ${first} and ${second} differ, but have the same series, cutoff and time. Remove one, or choose the columns that name each series.`,
      "series",
    );
  };
  const lacksOutcome = (row: number): number => Number(Number.isNaN(y[row]));
  const runs = groups(
    usableRows(rows),
    (row) => seriesAt(rows, row),
    (row) => cutoffs?.times[row] ?? Number.NaN,
  )
    .sort(([a], [b]) => byName(a, b))
    .flatMap(([name, byCutoff]) =>
      byCutoff
        .sort(([a], [b]) => a - b)
        .map(([cutoff, all]): Run => {
          all.sort((a, b) => times[a] - times[b] || lacksOutcome(a) - lacksOutcome(b) || a - b);
          const own = all.filter((row, k) => {
            if (!isCopy(row, all[k - 1])) return true;
            setAside(rows, row, `It repeats row ${table.rowNumbers[all[k - 1]]}`);
            return false;
          });
          const pick = (list: Float64Array): number[] => own.map((row) => list[row]);
          return {
            name: spellings.get(labelKey(name)) ?? name,
            cutoff,
            time: pick(times),
            predictions: pick(predictions),
            y: pick(y),
            rows: own,
          };
        }),
    );
  return { runs, times, calendar };
}

/** Of runs in order, those that share no outcome with an earlier one of their series. */
export function separateRuns(runs: Run[]): Run[] {
  const ends = new Map<string, number>();
  return runs.filter(({ name, time }) => {
    if (time[0] <= (ends.get(name) ?? -Infinity)) return false;
    ends.set(name, time[time.length - 1]);
    return true;
  });
}

/** The runs as the package's long rows. */
export function longRows(runs: Run[]) {
  const each = <Value>(value: (run: Run) => Value): Value[] =>
    runs.flatMap((run) => run.time.map(() => value(run)));
  return {
    series: runs[0].name === "" ? undefined : each(({ name }) => name),
    cutoff: each(({ cutoff }) => cutoff),
    time: joined(runs, ({ time }) => time),
    predictions: joined(runs, ({ predictions }) => predictions),
    y: joined(runs, ({ y }) => y),
  };
}

/** A list of each run, laid out as the steps of its cone are. A step without a row gets NaN. */
export function alongSteps(cones: Cones, runs: Run[], list: "y" | "rows"): Float64Array {
  const times = cones.time as Float64Array;
  const placed = times.map(() => Number.NaN);
  runs.forEach((run, cone) => {
    for (let at = cone * cones.horizon, k = 0; at < (cone + 1) * cones.horizon; at++)
      if (times[at] === run.time[k]) placed[at] = run[list][k++];
  });
  return placed;
}
