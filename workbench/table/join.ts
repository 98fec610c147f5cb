// Outcomes that are kept in a second file, as those of a batch of requests are.
import { greatest, range } from "d3-array";
import { plural } from "../base/format";
import { REQUEST_ID } from "./batch-output";
import {
  type Column,
  findColumn,
  lookUpColumn,
  nameColumns,
  quote,
  type Table,
  TableError,
} from "./table";

/** The second file may call its key anything, so it is the column that names the most rows. */
function findKey(labels: Table, own: Column, name: string): Column {
  const ids = new Set(own.cells.map((cell) => cell.trim()).filter(Boolean));
  const known = ({ cells }: Column): number =>
    new Set(cells.map((cell) => cell.trim()).filter((cell) => ids.has(cell))).size;
  const key = lookUpColumn(labels, own.name) ?? greatest(labels.columns, known);
  if (key && known(key) > 0) return key;
  throw new TableError(
    `No row of ${quote(name)} has one of the values of ${quote(own.name)}, such as ${quote(own.cells[0])}.`,
  );
}

function indexRows(labels: Table, key: Column, name: string): Map<string, number> {
  const rows = new Map<string, number>();
  key.cells.forEach((cell, row) => {
    const id = cell.trim();
    if (id === "" || labels.broken.has(row)) return;
    const first = rows.get(id) ?? row;
    if (labels.columns.some(({ cells }) => cells[first] !== cells[row])) {
      throw new TableError(
        `Rows ${labels.rowNumbers[first]} and ${labels.rowNumbers[row]} of ${quote(name)} differ, but both are for ${quote(id)}.`,
      );
    }
    rows.set(id, first);
  });
  return rows;
}

/**
 * The table with the other columns of `labels` beside it. Its rows take the order of `labels`, so
 * that the order in which a batch happened to finish changes nothing.
 */
export function joinLabels(table: Table, labels: Table, name: string, keyName = REQUEST_ID): Table {
  if (!lookUpColumn(table, keyName))
    throw new TableError(
      `The rows have no column ${quote(keyName)} to find their labels by.`,
      "key",
    );
  const own = findColumn(table, keyName);
  const key = findKey(labels, own, name);
  const index = indexRows(labels, key, name);
  const partners = own.cells.map((cell) => index.get(cell.trim()) ?? labels.rowNumbers.length);
  const order = range(partners.length).sort((a, b) => partners[a] - partners[b] || a - b);

  const broken = new Map<number, string>();
  const used = new Map<number, number>();
  order.forEach((row, place) => {
    const earlier = used.get(partners[row]);
    const problem =
      table.broken.get(row) ??
      (partners[row] === labels.rowNumbers.length
        ? `${quote(name)} has no row for ${quote(own.cells[row])}`
        : earlier && `It has the same ${quote(own.name)} as row ${earlier}`);
    if (problem) broken.set(place, problem);
    else used.set(partners[row], table.rowNumbers[row]);
  });

  const added = labels.columns.filter((column) => column !== key);
  const names = nameColumns([...table.columns, ...added].map((column) => column.name));
  const columns = [
    ...table.columns.map((column) => ({ ...column, cells: order.map((row) => column.cells[row]) })),
    ...added.map(({ cells }) => ({
      role: "label",
      cells: order.map((row) => cells[partners[row]] ?? ""),
    })),
  ].map((column, k) => ({ ...column, name: names[k].name }));
  const unanswered = index.size - used.size;
  const notes = [
    ...table.notes,
    `The labels come from ${quote(name)}, matched by ${quote(key.name)}.`,
    ...(unanswered > 0 ? [`${plural(unanswered, "label")} matched no usable row.`] : []),
  ];
  const rowNumbers = order.map((row) => table.rowNumbers[row]);
  return { ...table, columns, rowNumbers, broken, emptyRuns: [], notes };
}
