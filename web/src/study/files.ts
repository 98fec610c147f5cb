import { quantile } from "d3-array";
import type { Report } from "../base/report";
import { labelKey } from "../table/labels";
import { isMissing, isNumeric, markOf, parseNumber, sampleOf } from "../table/numbers";
import { readTable } from "../table/read";
import type { Table } from "../table/table";

export interface Source {
  /** Differs for each file that the visitor gives. */
  id: number;
  name: string;
  file: Blob;
}

/** What a sample of a column is like. */
export interface Profile {
  name: string;
  numeric: boolean;
  whole: boolean;
  /** The range of nearly all its numbers: a stray one must not change a guess. */
  min: number;
  max: number;
  /** The cells that hold something, and how many of those differ. */
  present: number;
  distinct: number;
}

export interface Description {
  rows: number;
  columns: Profile[];
  firstRows: string[][];
  notes: string[];
}

const PREVIEW_ROWS = 4;
/** The visitor's table, and their new rows. */
const KEPT_TABLES = 2;

const tables = new Map<number, Table>();

/** A cancelled job takes the worker's memory with it, so every job can read the file again. */
export async function openTable({ id, file }: Source, report?: Report): Promise<Table> {
  const table = tables.get(id) ?? (await readTable(file, report));
  tables.delete(id);
  tables.set(id, table);
  if (tables.size > KEPT_TABLES) tables.delete([...tables.keys()][0]);
  return table;
}

export async function describeFile(source: Source, report?: Report): Promise<Description> {
  const table = await openTable(source, report);
  const mark = markOf(table) ?? ".";
  const columns = table.columns.map((column) => {
    const cells = sampleOf(column.cells.filter((_, row) => !table.broken.has(row))).filter(
      (cell) => !isMissing(cell),
    );
    const numbers = cells.map((cell) => parseNumber(cell, mark)).filter(Number.isFinite);
    const [min, max] = [0.02, 0.98].map((level) => quantile(numbers, level) ?? 0);
    const whole = numbers.every(Number.isInteger);
    return {
      name: column.name,
      numeric: isNumeric(column),
      whole,
      min,
      max,
      present: cells.length,
      distinct: new Set(cells.map(labelKey)).size,
    };
  });
  const firstRows = table.rowNumbers
    .slice(0, PREVIEW_ROWS)
    .map((_, row) => table.columns.map(({ cells }) => cells[row].slice(0, 200)));
  return { rows: table.rowNumbers.length, columns, firstRows, notes: table.notes };
}
