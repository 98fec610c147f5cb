// The rows to predict: those that the visitor gives, or else some of their own file's.
import type { Report } from "../base/report";
import type { DateOrder } from "../table/dates";
import { labelKey } from "../table/labels";
import { checkLimit, countEmptyRows, type DecimalMark, type Table } from "../table/table";
import { type Dialect, dialectOf } from "../table/write";
import { openTable, type Source } from "./files";
import { Inputs } from "./inputs";
import type { Reading } from "./parts";
import { readRows } from "./read-rows";
import { type Rows, unusableRows, usableRows } from "./rows";
import type { Settled } from "./settled";
import { applyTo, openStudy, type Plan, type Study, trainedOf } from "./study";
import type { Predicted, Predictor, Shown, Trained } from "./trained";

export interface Request {
  plan: Plan;
  method: string;
  newRows?: Source;
  /** What the visitor had to say of the new rows. */
  newMark?: DecimalMark;
  newDateOrder?: DateOrder;
  /** The mark that the visitor's spreadsheet expects, for a file that shows none. */
  localMark?: DecimalMark;
}

export interface Batch {
  study: Study;
  trained: Trained;
  /** Which rows these are: those given, the file's own that lack an outcome, or the held-out. */
  origin: "given" | "blank" | "held-out";
  inputs: Inputs;
  /** Every line to report, usable or not: a row of the table, or minus the number of an empty row. */
  lines: Int32Array;
  dialect: Dialect;
}

/** Why a line has no set, if it has none. */
export const problemOf = ({ problems }: Rows, line: number): string | undefined =>
  line < 0 ? "The row is empty" : problems.get(line);

/** Empty rows keep their places, so that each set can be pasted beside its own row. */
export function linesOf(table: Table): Int32Array {
  const { rowNumbers, emptyRuns } = table;
  const lines = new Int32Array(rowNumbers.length + countEmptyRows(table));
  let [at, row] = [0, 0];
  for (const [first, last] of emptyRuns) {
    while (rowNumbers[row] < first) lines[at++] = row++;
    for (let number = first; number <= last; number++) lines[at++] = -number;
  }
  while (at < lines.length) lines[at++] = row++;
  return lines;
}

/** For each column of groups, those that it has. A column that is cut into bands has none. */
export const groupsOf = ({ values }: Rows): string[][] =>
  (values.group ?? []).map((labels) =>
    labels instanceof Float64Array ? [] : [...new Set(labels as string[])],
  );

/** New rows may spell a group in another case than calibration saw, or than their first piece did. */
export function groupMatcher(seen: string[][]): (rows: Rows) => void {
  const known = seen.map((own) => new Map(own.map((group) => [labelKey(group), group])));
  return ({ values }) =>
    values.group?.forEach((labels, k, columns) => {
      if (labels instanceof Float64Array) return;
      const spelled = new Map<string, string>();
      for (const group of new Set(labels as string[])) {
        const key = labelKey(group);
        if (!known[k].has(key)) known[k].set(key, group);
        spelled.set(group, known[k].get(key) ?? group);
      }
      columns[k] = (labels as string[]).map((group) => spelled.get(group) ?? group);
    });
}

/** A single column shows no separator. Without commas, it is taken to be like a plain first file. */
function withSeparator(table: Table, first: Dialect): Table {
  const isPlain = first.delimiter === "," && first.mark === ".";
  if (table.format !== "delimited" || table.delimiter || !isPlain) return table;
  return table.columns[0].cells.some((cell) => cell.includes(","))
    ? table
    : { ...table, delimiter: "," };
}

/** The file's own rows that lack only their outcome, or else its held-out rows. */
function ownRows(study: Study, reading: Reading): Pick<Batch, "origin" | "inputs" | "lines"> {
  const { mapping } = reading;
  const { table } = study.rows;
  const outcomes = table.columns.filter(({ name }) => mapping.columns.y.includes(name));
  const blank = unusableRows(study.rows).filter((row) =>
    outcomes.every(({ cells }) => cells[row].trim() === ""),
  );
  const rows = blank.length > 0 ? readRows(table, reading) : study.rows;
  const chosen = blank.filter((row) => !rows.problems.has(row));
  if (chosen.length > 0)
    return { origin: "blank", inputs: new Inputs(mapping, rows, chosen), lines: blank };
  return { origin: "held-out", inputs: study.heldOut, lines: study.heldOut.chosen };
}

/** New rows, read as the first file was, and the way to write them back. */
export function readNewTable(
  given: Table,
  reading: Reading,
  { first, localMark = "." }: { first: Dialect; localMark?: DecimalMark },
  settled?: Settled,
): { rows: Rows; dialect: Dialect } {
  const table = withSeparator(given, first);
  checkLimit("rows", table.rowNumbers.length + countEmptyRows(table));
  const rows = readRows(table, reading, settled);
  const usual = table.format === "workbook" ? { mark: localMark } : first;
  return { rows, dialect: dialectOf(table, rows.mark, usual) };
}

export async function readNewRows(
  { plan: { mapping }, newMark: mark, newDateOrder: dateOrder, localMark }: Request,
  source: Source,
  first: Dialect,
  after: Reading["after"],
  report?: Report,
): Promise<{ rows: Rows; dialect: Dialect }> {
  const table = await openTable(source, report, Object.values(mapping.columns).flat());
  return readNewTable(table, { mapping, mark, dateOrder, after }, { first, localMark });
}

/** A line's set, or why it has none. */
export type Result = Shown | string;

/** Gives the results of some lines. It must be given all the lines, in order. */
export function resultFinder(
  predictor: Predictor,
  inputs: Inputs,
  more = false,
  heed?: (predicted: Predicted) => void,
): (lines: Int32Array) => Result[] {
  const apply = (rows: Inputs): Predicted => {
    const predicted = applyTo(predictor, rows, more);
    heed?.(predicted);
    return predicted;
  };
  const tracked = predictor.tracks ? apply(inputs) : undefined;
  let next = 0;
  return (lines) => {
    const usable = lines.filter((line) => problemOf(inputs.rows, line) === undefined);
    const predicted = tracked ?? (usable.length > 0 ? apply(inputs.with(usable)) : undefined);
    if (!tracked) next = 0;
    return Array.from(
      lines,
      (line) => problemOf(inputs.rows, line) ?? (predicted?.at(next++) as Shown),
    );
  };
}

export async function openBatch(request: Request, report?: Report): Promise<Batch> {
  const { plan, newRows, localMark = "." } = request;
  const study = await openStudy(plan, report);
  const trained = trainedOf(study, request.method);
  const { mapping } = plan;
  const first = dialectOf(study.rows.table, study.rows.mark, { mark: localMark });
  const after = { conventions: study.rows.conventions, withOutcomes: trained.tracks === true };
  if (!newRows) return { study, trained, dialect: first, ...ownRows(study, { ...plan, after }) };

  const { rows, dialect } = await readNewRows(request, newRows, first, after, report);
  groupMatcher(groupsOf(study.rows))(rows);
  const inputs = new Inputs(mapping, rows, usableRows(rows));
  return { study, trained, origin: "given", inputs, lines: linesOf(rows.table), dialect };
}
