// Sets for new rows, and the files that the visitor takes away.
import { type Decision, type Interval, Intervals, LabelSets } from "coverset";
import { level } from "../base/format";
import type { Report } from "../base/report";
import { labelKey } from "../table/labels";
import { markOf } from "../table/numbers";
import type { Table } from "../table/table";
import { writeCsv } from "../table/write";
import { listUnusable, type Unusable } from "./compare";
import { openTable, type Source } from "./files";
import { Inputs } from "./inputs";
import type { AnySets } from "./methods";
import { type Rows, readRows, usableRows } from "./rows";
import { CALIBRATION_FILE, writeSnippet } from "./snippet";
import { applyTo, openStudy, type Plan, type Study, trainedOf } from "./study";

export interface Request {
  plan: Plan;
  method: string;
  newRows?: Source;
}

/** One row's result, whatever its shape. */
export type Shown = { pieces: number[][] } | { labels: string[] } | { decision: Decision };

export interface Preview {
  /** Which rows these are: those given, the file's own that lack an outcome, or the held-out. */
  origin: "given" | "blank" | "held-out";
  count: number;
  unusable: Unusable;
  first: { row: number; truth?: string; shown: Shown }[];
  snippet: string;
  promise: string;
}

const PREVIEW_ROWS = 8;
const CHUNK_ROWS = 20_000;

/** New rows may spell a group in another case than calibration saw. */
function matchGroups(rows: Rows, study: Study): void {
  if (!rows.values.group) return;
  const known = new Map(
    [...new Set(study.rows.values.group[0] as string[])].map((group) => [labelKey(group), group]),
  );
  rows.values.group[0] = (rows.values.group[0] as string[]).map(
    (group) => known.get(labelKey(group)) ?? group,
  );
}

/** The rows to predict, and all the rows to report, which include those that cannot be used. */
async function chooseRows(
  study: Study,
  newRows: Source | undefined,
  report?: Report,
): Promise<{ origin: Preview["origin"]; inputs: Inputs; listed: Int32Array }> {
  const { mapping } = study.reading;
  const reading = { ...study.reading, withOutcome: false };
  if (newRows) {
    const table = await openTable(newRows, report);
    // The decimal mark was chosen for the first file, and says nothing of another kind.
    const mark = table.delimiter === study.rows.table.delimiter ? reading.mark : undefined;
    const rows = readRows(table, { ...reading, mark });
    matchGroups(rows, study);
    return {
      origin: "given",
      inputs: new Inputs(mapping, rows, usableRows(rows)),
      listed: Int32Array.from(rows.table.rowNumbers.keys()),
    };
  }
  const { table, problems } = study.rows;
  const outcomes = table.columns.filter(({ name }) => mapping.columns.y.includes(name));
  const blank = Int32Array.from(problems.keys())
    .filter((row) => outcomes.every(({ cells }) => cells[row].trim() === ""))
    .sort();
  const rows = blank.length > 0 ? readRows(table, reading) : study.rows;
  const chosen = blank.filter((row) => !rows.problems.has(row));
  if (chosen.length === 0)
    return { origin: "held-out", inputs: study.heldOut, listed: study.heldOut.chosen };
  return { origin: "blank", inputs: new Inputs(mapping, rows, chosen), listed: blank };
}

function shownAt(result: AnySets | Decision[], index: number): Shown {
  if (Array.isArray(result)) return { decision: result[index] };
  if (result instanceof LabelSets) return { labels: result.at(index).map(String) };
  if (!(result instanceof Intervals)) return { pieces: result.at(index) as number[][] };
  const { lower, upper, empty }: Interval = result.at(index);
  return { pieces: empty ? [] : [[lower, upper]] };
}

function promiseOf({ alpha, mapping }: Plan): string {
  const within = mapping.columns.group?.length ? ", within each group" : "";
  return `On new rows drawn like your file's, a set holds the truth at least ${level(1 - alpha)} of the time on average${within}.`;
}

export async function previewSets(
  { plan, method, newRows }: Request,
  report?: Report,
): Promise<Preview> {
  const study = await openStudy(plan, report);
  const trained = trainedOf(study, method);
  const { origin, inputs, listed } = await chooseRows(study, newRows, report);
  const { table, problems, values } = inputs.rows;
  // A file may be sorted, so its held-out rows are sampled from end to end.
  const stride = origin === "held-out" ? Math.ceil(inputs.chosen.length / PREVIEW_ROWS) : 1;
  const sample = inputs.chosen.filter((_, k) => k % stride === 0).subarray(0, PREVIEW_ROWS);
  const head = new Inputs(inputs.mapping, inputs.rows, sample);
  const result = head.chosen.length > 0 ? applyTo(trained, head, study.classes) : [];
  const failed = Array.from(
    listed.filter((row) => problems.has(row)),
    (row) => [row, problems.get(row) ?? ""] as const,
  );
  return {
    origin,
    count: inputs.chosen.length,
    unusable: listUnusable({ table, problems: new Map(failed) }),
    first: Array.from(head.chosen, (row, k) => ({
      row: table.rowNumbers[row],
      truth: values.y && String(values.y[0][row]),
      shown: shownAt(result, k),
    })),
    promise: "gate" in trained ? trained.gate.promise : promiseOf(plan),
    snippet: writeSnippet(trained, head.chosen.length > 0 ? head : study.heldOut, study.classes),
  };
}

/** An infinite bound is left blank, and the status says so: spreadsheets have no infinity. */
function cellsOf(shown: Shown, number: (value: number) => string): Record<string, string> {
  if ("decision" in shown) {
    const { action, answer = "", set, unbounded, reason } = shown.decision;
    return {
      action,
      answer,
      labels: JSON.stringify(set),
      reason,
      status: unbounded ? "unbounded" : set.length > 0 ? "ok" : "empty",
    };
  }
  if ("labels" in shown) {
    const { labels } = shown;
    return {
      labels: JSON.stringify(labels),
      size: String(labels.length),
      status: labels.length > 0 ? "ok" : "empty",
    };
  }
  const ends = shown.pieces.flat();
  const [lower, upper] = [ends[0], ends[ends.length - 1]].map((end) =>
    Number.isFinite(end) ? number(end) : "",
  );
  const pieces =
    ends.length > 2
      ? shown.pieces.map((piece) => `[${piece.map(number).join(" to ")}]`).join(" ")
      : "";
  const status =
    ends.length === 0
      ? "empty"
      : !ends.every(Number.isFinite)
        ? "unbounded"
        : pieces
          ? "in pieces"
          : "ok";
  return { lower, upper, pieces, status };
}

/** The table's own cells, then the added ones, in the table's own dialect. */
function csvOf(
  table: Table,
  listed: Int32Array,
  added: string[],
  addTo: (rows: Int32Array) => string[][],
  report?: Report,
): Blob {
  const delimiter = table.delimiter ?? ",";
  const parts = [
    "\uFEFF",
    writeCsv([[...table.columns.map(({ name }) => name), ...added]], delimiter),
  ];
  for (let start = 0; start < listed.length; start += CHUNK_ROWS) {
    report?.(start / listed.length);
    const rows = listed.subarray(start, start + CHUNK_ROWS);
    parts.push(
      writeCsv(
        addTo(rows).map((extra, k) => [
          ...table.columns.map(({ cells }) => cells[rows[k]]),
          ...extra,
        ]),
        delimiter,
      ),
    );
  }
  return new Blob(parts, { type: "text/csv" });
}

async function setsCsv(
  study: Study,
  { plan, method, newRows }: Request,
  report?: Report,
): Promise<Blob> {
  const trained = trainedOf(study, method);
  const { inputs, listed } = await chooseRows(study, newRows, report);
  const { table, problems } = inputs.rows;
  const chosenMark = table.delimiter === study.rows.table.delimiter ? plan.mark : undefined;
  const mark = table.delimiter === undefined ? "." : (chosenMark ?? markOf(table) ?? ".");
  const number = (value: number): string => String(value).replace(".", mark);
  const sample = applyTo(
    trained,
    new Inputs(inputs.mapping, study.rows, study.heldOut.chosen.subarray(0, 1)),
    study.classes,
  );
  const fields = Object.keys(cellsOf(shownAt(sample, 0), number)).filter(
    (field) => field !== "pieces" || !(sample instanceof Intervals),
  );
  const addTo = (rows: Int32Array): string[][] => {
    const usable = rows.filter((row) => !problems.has(row));
    const result =
      usable.length > 0
        ? applyTo(trained, new Inputs(inputs.mapping, inputs.rows, usable), study.classes)
        : [];
    let next = 0;
    return Array.from(rows, (row) => {
      const cells = problems.has(row)
        ? { status: `not used: ${problems.get(row)}` }
        : cellsOf(shownAt(result, next++), number);
      return fields.map((field) => (cells as Record<string, string>)[field] ?? "");
    });
  };
  return csvOf(
    table,
    listed,
    fields.map((field) => `set_${field}`),
    addTo,
    report,
  );
}

export async function exportFile(
  request: Request & { what: "sets" | "calibration" | "unusable" },
  report?: Report,
): Promise<{ name: string; blob: Blob }> {
  const study = await openStudy(request.plan, report);
  if (request.what === "sets")
    return { name: "sets.csv", blob: await setsCsv(study, request, report) };
  if (request.what === "unusable") {
    const { table, problems } = study.rows;
    const why = (rows: Int32Array): string[][] =>
      Array.from(rows, (row) => [String(table.rowNumbers[row]), problems.get(row) ?? ""]);
    return {
      name: "unused-rows.csv",
      blob: csvOf(
        table,
        Int32Array.from(problems.keys()).sort(),
        ["source_row", "problem"],
        why,
        report,
      ),
    };
  }
  const trained = trainedOf(study, request.method);
  const saved = JSON.stringify("gate" in trained ? trained.gate : trained.model);
  return { name: CALIBRATION_FILE, blob: new Blob([saved], { type: "application/json" }) };
}
