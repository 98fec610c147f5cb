// The values in a table's chosen columns, and the rows that cannot be used.
import type { Candidate } from "coverset";
import type { DecimalMark, Table } from "../table/table";
import type { Conventions } from "./conventions";

export type Values = Float64Array | string[] | Candidate[][];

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

export const listUnusable = (rows: Rows): Unusable => ({
  count: rows.problems.size,
  first: Array.from(unusableRows(rows).subarray(0, UNUSABLE_SHOWN), (row) => ({
    row: rows.table.rowNumbers[row],
    reason: rows.problems.get(row) ?? "",
  })),
});

/** A sentence to add to a message, if any row cannot be used. */
export function firstProblem({ table, problems }: Rows): string {
  const [[row, reason] = []] = problems;
  return row === undefined ? "" : ` In row ${table.rowNumbers[row]}: ${reason}.`;
}
