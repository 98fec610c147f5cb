// What each column is like, judged from a sample of it.
import { inspectTable } from "coverset";
import { median, pairs, quantile, sum } from "d3-array";
import { hasYearLast, isDated, likelyDates } from "../table/dates";
import { lacksValue } from "../table/gaps";
import { labelKey, readLabels } from "../table/labels";
import { likelyMark } from "../table/marks";
import { amountsOf, isNumeric, parseNumber, sampleOf } from "../table/numbers";
import type { Column, Table } from "../table/table";
import type { Profile } from "./clues";
import { findKeys } from "./forecast/keys";

export type { Profile };

const MOST_LABELS = 200;
/** The package looks at neighbouring rows, so it gets the table's top rather than a sample. */
const CELLS_INSPECTED = 100_000;

function profileOf(
  table: Table,
  column: Column,
): Omit<Profile, "counter" | "rowsPerSubject" | "key"> {
  const dated = !column.responses && isDated(column);
  const numeric = !dated && isNumeric(column);
  const sound = (cells: string[]): string[] =>
    table.broken.size > 0 ? cells.filter((_, row) => !table.broken.has(row)) : cells;
  const cells = sampleOf(sound(column.cells)).filter((cell) => !lacksValue(cell));
  const mark = numeric ? likelyMark(column) : ".";
  const numbers = (numeric ? sampleOf(sound(amountsOf(column))) : [])
    .map((cell) => parseNumber(cell, mark))
    .filter(Number.isFinite);
  const [min, max] = [0.02, 0.98].map((level) => quantile(numbers, level) ?? 0);
  const steps = new Set(pairs(numbers, (before, after) => Math.sign(after - before)));
  const distinct = new Set(cells.map(labelKey)).size;
  const few = distinct <= MOST_LABELS && !column.responses;
  const labels = few
    ? readLabels({ name: column.name, cells: [...new Set(column.cells)] }).labels
    : [];
  return {
    name: column.name,
    numeric,
    whole: numbers.every(Number.isInteger),
    dated,
    yearLast: dated && cells.some(hasYearLast),
    responses: column.responses === true,
    role: column.role,
    sorted: numeric && !(steps.has(1) && steps.has(-1)),
    min,
    max,
    mean: sum(numbers, (value) => Math.min(max, Math.max(min, value))) / (numbers.length || 1),
    middle: median(dated ? likelyDates(cells) : numbers) ?? 0,
    present: cells.length,
    distinct,
    labels: [...new Set(labels)].filter(Boolean).slice(0, MOST_LABELS),
  };
}

const profiled = new WeakMap<Table, Profile[]>();

export function profilesOf(table: Table): Profile[] {
  let profiles = profiled.get(table);
  if (profiles) return profiles;
  const plain = table.columns.map((column) => profileOf(table, column));
  const length = Math.min(table.rowNumbers.length, Math.ceil(CELLS_INSPECTED / plain.length));
  const top = table.columns.map((column, k) => {
    if (!plain[k].numeric) return column.responses ? [] : column.cells;
    const mark = likelyMark(column);
    return amountsOf(column)
      .slice(0, length)
      .map((cell) => parseNumber(cell, mark));
  });
  const { counters, identifiers } = inspectTable(
    { features: Array.from({ length }, (_, row) => top.map((cells) => cells[row])) },
    { categorical: [...plain.keys()].filter((k) => !plain[k].numeric) },
  );
  const has = (keys: readonly (string | number)[], k: number): boolean =>
    keys.some((key) => Number(key) === k);
  profiles = plain.map((profile, k) => ({
    ...profile,
    counter: has(counters, k),
    rowsPerSubject: has(identifiers, k)
      ? length / new Set(table.columns[k].cells.slice(0, length)).size
      : 0,
    key: false,
  }));
  for (const key of findKeys(table, profiles)) key.key = true;
  profiled.set(table, profiles);
  return profiles;
}
