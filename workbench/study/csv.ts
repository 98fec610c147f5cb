// Sets as cells, beside the rows that they belong to.
import type { Report } from "../base/report";
import type { DecimalMark, Table } from "../table/table";
import { type Dialect, dialectOf, ownCells, writeCsv, writeNumber } from "../table/write";
import { type Rows, unusableRows } from "./rows";
import type { Shown } from "./trained";

const CHUNK_ROWS = 20_000;

/** An infinite bound is left blank, and the status says so: spreadsheets have no infinity. */
export function cellsOf(shown: Shown, dialect: Dialect): Record<string, string> {
  if ("decision" in shown) {
    const { action, answer = "", set, unbounded, reason } = shown.decision;
    const status = unbounded ? "unbounded" : set.length > 0 ? "ok" : "empty";
    return {
      action,
      ...(!shown.unnamed && { answer, labels: JSON.stringify(set) }),
      reason,
      status,
    };
  }
  if ("labels" in shown) {
    const { labels, other = false } = shown;
    return {
      labels: JSON.stringify(labels),
      size: String(labels.length + Number(other)),
      status: other ? "or something else" : labels.length > 0 ? "ok" : "empty",
    };
  }
  const number = (value: number): string => writeNumber(value, dialect);
  const ends = shown.pieces.flat();
  const [lower, upper] = [ends[0], ends[ends.length - 1]].map((end) =>
    Number.isFinite(end) ? number(end) : "",
  );
  const pieces =
    ends.length > 2
      ? shown.pieces.map((piece) => `[${piece.map(number).join(" to ")}]`).join(" ")
      : "";
  const bounded = pieces ? "in pieces" : "ok";
  const status = ends.length === 0 ? "empty" : ends.every(Number.isFinite) ? bounded : "unbounded";
  return { lower, upper, ...(shown.mayBreak && { pieces }), status };
}

export const fieldsOf = (shown: Shown): string[] =>
  Object.keys(cellsOf(shown, { delimiter: ",", mark: "." }));

/** A line's cells under these fields, from its set or from the reason why it has none. */
export function resultCells(result: Shown | string, fields: string[], dialect: Dialect): string[] {
  const cells: Record<string, string> =
    typeof result === "string" ? { status: `not used: ${result}` } : cellsOf(result, dialect);
  return fields.map((field) => cells[field] ?? "");
}

/** The table's own cells, then the added ones. `addTo` is given the lines in order. */
export function csvOf(
  table: Table,
  dialect: Dialect,
  lines: Int32Array,
  added: string[],
  addTo: (lines: Int32Array) => string[][],
  report?: Report,
): Blob {
  const { names, at } = ownCells(table, dialect);
  const parts = ["\uFEFF", writeCsv([[...names, ...added]], dialect.delimiter)];
  for (let start = 0; start < lines.length; start += CHUNK_ROWS) {
    report?.(start / lines.length);
    const chunk = lines.subarray(start, start + CHUNK_ROWS);
    parts.push(
      writeCsv(
        addTo(chunk).map((extra, k) => [...at(chunk[k]), ...extra]),
        dialect.delimiter,
      ),
    );
  }
  return new Blob(parts, { type: "text/csv" });
}

export function unusedCsv(rows: Rows, localMark: DecimalMark = ".", report?: Report): Blob {
  const { table, problems, mark } = rows;
  const why = (lines: Int32Array): string[][] =>
    Array.from(lines, (row) => [String(table.rowNumbers[row]), problems.get(row) ?? ""]);
  const dialect = dialectOf(table, mark, { mark: localMark });
  return csvOf(table, dialect, unusableRows(rows), ["source_row", "problem"], why, report);
}
