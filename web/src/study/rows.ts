// The values in a table's chosen columns, and the rows that cannot be used.
import type { Candidate } from "coverset";
import type { DateOrder } from "../table/dates";
import type { DecimalMark, Table } from "../table/table";
import type { Magnitude } from "./percent-signs";
import type { Scale } from "./shares";

export type Values = Float64Array | string[] | Candidate[][];

/** How the first file was read. New rows follow it, since a few of them could not show it. */
export interface Conventions {
  /** By column. */
  kinds: Map<string, "number" | "date" | "text">;
  units: Map<string, string>;
  magnitudes: Map<string, Magnitude>;
  /** By role. */
  scales: Map<string, Scale>;
  dateOrder?: DateOrder;
  /** What a true label is called in the sets, where class columns name it otherwise. */
  classOf?(label: string): string | undefined;
  /** The only answers that raw responses can give, if they are few. */
  choices?: string[];
}

export interface Rows {
  table: Table;
  /** For each role, the values of each of its columns, in every row of the table. */
  values: Record<string, Values[]>;
  /** The first reason why each row cannot be used. */
  problems: Map<number, string>;
  notes: string[];
  conventions: Conventions;
  /** The decimal mark that the visitor chose or that the columns in use show, if any. */
  mark?: DecimalMark;
}

export interface Unusable {
  count: number;
  first: { row: number; reason: string }[];
}

export const UNUSABLE_SHOWN = 50;

export function setAside(rows: Rows, row: number, reason: string): void {
  if (!rows.problems.has(row)) rows.problems.set(row, reason);
}

export function usableRows({ table, problems }: Rows): Int32Array {
  const all = new Int32Array(table.rowNumbers.length).map((_, row) => row);
  return problems.size > 0 ? all.filter((row) => !problems.has(row)) : all;
}

export const unusableRows = ({ problems }: Rows): Int32Array =>
  Int32Array.from(problems.keys()).sort();
