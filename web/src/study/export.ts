// The files that the visitor takes away.
import type { Report } from "../base/report";
import type { Table } from "../table/table";
import { type Dialect, dialectOf, ownCells, writeCsv, writeNumber } from "../table/write";
import { type Batch, openBatch, problemOf, type Request } from "./batch";
import { unusableRows } from "./rows";
import { applyTo, openStudy, trainedOf } from "./study";
import { CALIBRATION_FILE, type Shown, type Trained } from "./trained";

const CHUNK_ROWS = 20_000;

/** An infinite bound is left blank, and the status says so: spreadsheets have no infinity. */
function cellsOf(shown: Shown, dialect: Dialect): Record<string, string> {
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

/** The table's own cells, then the added ones. `addTo` is given the lines in order. */
function csvOf(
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

function setsCsv({ study, trained, inputs, lines, dialect }: Batch, report?: Report): Blob {
  const { heldOut } = study;
  const specimen = applyTo(
    trained,
    trained.tracks ? heldOut : heldOut.with(heldOut.chosen.subarray(0, 1)),
  );
  const fields = Object.keys(cellsOf(specimen.at(0), dialect));
  const tracked = trained.tracks && inputs.chosen.length > 0 ? applyTo(trained, inputs) : undefined;
  let next = 0;
  const addTo = (chunk: Int32Array): string[][] => {
    const usable = chunk.filter((line) => problemOf(inputs.rows, line) === undefined);
    const result =
      tracked ?? (usable.length > 0 ? applyTo(trained, inputs.with(usable)) : specimen);
    if (!tracked) next = 0;
    return Array.from(chunk, (line) => {
      const problem = problemOf(inputs.rows, line);
      const cells: Record<string, string> = problem
        ? { status: `not used: ${problem}` }
        : cellsOf(result.at(next++), dialect);
      return fields.map((field) => cells[field] ?? "");
    });
  };
  return csvOf(
    inputs.rows.table,
    dialect,
    lines,
    fields.map((field) => `set_${field}`),
    addTo,
    report,
  );
}

/** The size of sets.csv, going by a few of its rows. */
export function estimateBytes(
  { inputs, lines, dialect }: Batch,
  sample: { row: number; shown: Shown }[],
): number {
  const { at } = ownCells(inputs.rows.table, dialect);
  const rows = sample.map(({ row, shown }) => [
    ...at(row),
    ...Object.values(cellsOf(shown, dialect)),
  ]);
  return (
    ((lines.length + 1) * new Blob([writeCsv(rows, dialect.delimiter)]).size) /
    Math.max(1, rows.length)
  );
}

const saves = new WeakMap<Trained, Blob>();

async function calibrationFile({ plan, method }: Request, report?: Report): Promise<Blob> {
  const trained = trainedOf(await openStudy(plan, report), method);
  const blob =
    saves.get(trained) ?? new Blob([JSON.stringify(trained.saved)], { type: "application/json" });
  saves.set(trained, blob);
  return blob;
}

/** A fitted forest can be far larger than the file that it came from. */
export const calibrationBytes = async (request: Request, report?: Report): Promise<number> =>
  (await calibrationFile(request, report)).size;

async function unusedCsv({ plan, localMark = "." }: Request, report?: Report): Promise<Blob> {
  const { rows } = await openStudy(plan, report);
  const { table, problems, mark } = rows;
  const why = (lines: Int32Array): string[][] =>
    Array.from(lines, (row) => [String(table.rowNumbers[row]), problems.get(row) ?? ""]);
  const dialect = dialectOf(table, mark, { mark: localMark });
  return csvOf(table, dialect, unusableRows(rows), ["source_row", "problem"], why, report);
}

export async function exportFile(
  request: Request & { what: "sets" | "calibration" | "unusable" },
  report?: Report,
): Promise<{ name: string; blob: Blob }> {
  if (request.what === "sets")
    return { name: "sets.csv", blob: setsCsv(await openBatch(request, report), report) };
  if (request.what === "unusable")
    return { name: "unused-rows.csv", blob: await unusedCsv(request, report) };
  return { name: CALIBRATION_FILE, blob: await calibrationFile(request, report) };
}
