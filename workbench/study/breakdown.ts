// Held-out coverage in each group or range of one column.
import { coverageAlong, coverageByGroup, type Summary } from "coverset";
import { extent } from "d3-array";
import { amount } from "../base/format";
import type { Report } from "../base/report";
import { take } from "../base/take";
import { findOrder, isDated, readDates, showDate } from "../table/dates";
import { readLabels } from "../table/labels";
import { likelyMark, shownMark } from "../table/marks";
import { isNumeric, readNumbers } from "../table/numbers";
import { findColumn } from "../table/table";
import { BLANK_GROUP } from "./inputs";
import { applyTo, openStudy, type Plan, trainedOf } from "./study";
import type { Judged } from "./trained";

export interface Breakdown {
  parts: (Summary & { label: string })[];
  /** Of many groups, only the least covered are listed. */
  hidden: number;
}

const MOST_PARTS = 15;
const BINS = 6;

/** Years and other whole numbers keep every digit. */
const showNumber = (value: number): string =>
  Number.isInteger(value) || Math.abs(value) >= 100
    ? String(Number(value.toPrecision(Number.isInteger(value) ? 15 : 6)))
    : amount(value);

function byRange(
  { sets, y }: Judged,
  values: Float64Array,
  show: (value: number) => string,
): Breakdown {
  const label = ({ min, max }: { min: number; max: number }): string =>
    Number.isNaN(min) ? BLANK_GROUP : min === max ? show(min) : `${show(min)} to ${show(max)}`;
  const { strata } = coverageAlong(sets, y, values, { bins: BINS });
  return { parts: strata.map((part) => ({ ...part, label: label(part) })), hidden: 0 };
}

function byLabel({ sets, y }: Judged, labels: string[]): Breakdown {
  const { strata } = coverageByGroup(
    sets,
    y,
    labels.map((label) => label || BLANK_GROUP),
  );
  return weakest(
    strata.map((part) => ({ ...part, label: String(part.label) })),
    MOST_PARTS,
  );
}

function weakest(parts: Breakdown["parts"], most: number): Breakdown {
  if (parts.length > most) parts.sort((a, b) => a.coverageInterval[1] - b.coverageInterval[1]);
  return { parts: parts.slice(0, most), hidden: Math.max(0, parts.length - most) };
}

/** Each of the overlapping groups that have the promise. A row counts once in each column. */
export async function coverageInGroups(
  { plan, method }: { plan: Plan; method: string },
  report?: Report,
): Promise<Breakdown> {
  const study = await openStudy(plan, report);
  const { sets, y, rows } = applyTo(trainedOf(study, method), study.heldOut).judge();
  const { basis } = study.rows.conventions;
  if (!basis || rows.length === 0) return { parts: [], hidden: 0 };
  const { names } = basis;
  const { data } = basis.apply(study.heldOut.with(rows).groupRecords);
  const parts = names.flatMap((label, k) => {
    const inside = rows.map((_, row) => data[row * names.length + k]);
    const { strata } = coverageByGroup(sets, y, inside);
    return strata.filter((part) => part.label === 1).map((part) => ({ ...part, label }));
  });
  return weakest(parts, 2 * MOST_PARTS);
}

export async function coverageByColumn(
  { plan, method, column: name }: { plan: Plan; method: string; column: string },
  report?: Report,
): Promise<Breakdown> {
  const study = await openStudy(plan, report);
  const judged = applyTo(trainedOf(study, method), study.heldOut).judge();
  const { rows } = judged;
  if (rows.length === 0) return { parts: [], hidden: 0 };
  const { table, mark } = study.rows;
  const column = findColumn(table, name);
  if (isDated(column)) {
    const times = take(readDates(column, findOrder(table, column, plan.dateOrder)), rows);
    const [first = 0, last = 0] = extent(times);
    return byRange(judged, times, (time) => showDate(time, last - first));
  }
  const cells = Array.from(rows, (row) => column.cells[row]);
  const isClass = study.classes.length > 0 && plan.mapping.columns.y.includes(name);
  if (isClass || !isNumeric(column) || new Set(cells).size <= MOST_PARTS)
    return byLabel(judged, readLabels({ name, cells }).labels);
  const numbers = readNumbers(column, shownMark([column]) ?? mark ?? likelyMark(column));
  return byRange(judged, take(numbers, rows), showNumber);
}
