// The order of the rows can stand in for a date that the file lacks, or that cannot be read.
import type { Column, Table } from "../table/table";

export const OLDEST_FIRST = "(row order, oldest first)";
export const NEWEST_FIRST = "(row order, newest first)";
export const ROW_ORDERS = [OLDEST_FIRST, NEWEST_FIRST];

/** The column that one of these names stands for. It counts the rows from the oldest. */
export function rowOrderColumn({ rowNumbers }: Table, name: string): Column | undefined {
  if (!ROW_ORDERS.includes(name)) return undefined;
  const cells = rowNumbers.map((_, row) => String(row + 1));
  return { name, cells: name === NEWEST_FIRST ? cells.reverse() : cells };
}
