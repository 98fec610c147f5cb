import type { Report } from "../base/report";
import { joinLabels } from "../table/join";
import { readTable } from "../table/read";
import type { Table } from "../table/table";
import { type Profile, profilesOf } from "./profiles";

export interface Source {
  /** Differs for each file that the visitor gives, and for each sheet that they pick in it. */
  id: number;
  name: string;
  file: Blob;
  sheet?: string;
  /** A second file with the outcomes, and the column that its rows are found by. */
  labels?: { name: string; file: Blob; key?: string };
}

export interface Description {
  rows: number;
  columns: Profile[];
  firstRows: string[][];
  notes: string[];
  sheets: Table["sheets"];
  log: Table["log"];
}

const SEPARATORS =
  "Only commas, semicolons, tabs and pipes separate cells, so save it with one of those.";
const PREVIEW_ROWS = 4;
/** The visitor's table, and their new rows. */
const KEPT_TABLES = 2;

const tables = new Map<number, Table>();

async function readSource(
  { file, sheet, labels }: Source,
  report?: Report,
  expected?: string[],
): Promise<Table> {
  const table = await readTable(file, report, { sheet, expected });
  return labels ? joinLabels(table, await readTable(labels.file), labels.name, labels.key) : table;
}

/** A cancelled job takes the worker's memory with it, so every job can read the file again. */
export async function openTable(
  source: Source,
  report?: Report,
  expected?: string[],
): Promise<Table> {
  const { id } = source;
  const table = tables.get(id) ?? (await readSource(source, report, expected));
  tables.delete(id);
  tables.set(id, table);
  if (tables.size > KEPT_TABLES) tables.delete([...tables.keys()][0]);
  return table;
}

export async function describeFile(source: Source, report?: Report): Promise<Description> {
  const table = await openTable(source, report);
  const { rowNumbers, sheets, log } = table;
  const isUnsplit = table.format === "delimited" && table.columns.length === 1;
  const notes = isUnsplit ? [...table.notes, SEPARATORS] : table.notes;
  const firstRows = rowNumbers
    .slice(0, PREVIEW_ROWS)
    .map((_, row) => table.columns.map(({ cells }) => cells[row].slice(0, 200)));
  return { rows: rowNumbers.length, columns: profilesOf(table), firstRows, notes, sheets, log };
}
