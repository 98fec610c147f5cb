// The rows to predict: those that the visitor gives, or else some of their own file's.
import type { Report } from "../base/report";
import { labelKey } from "../table/labels";
import { checkLimit, countEmptyRows, type DecimalMark, type Table } from "../table/table";
import { type Dialect, dialectOf } from "../table/write";
import { openTable, type Source } from "./files";
import { Inputs } from "./inputs";
import { readRows } from "./read-rows";
import { type Rows, unusableRows, usableRows } from "./rows";
import { openStudy, type Plan, type Study, trainedOf } from "./study";
import type { Trained } from "./trained";

export interface Request {
  plan: Plan;
  method: string;
  newRows?: Source;
  /** The decimal mark of the new rows, where the visitor had to say. */
  newMark?: DecimalMark;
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
function linesOf(table: Table): Int32Array {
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

export async function openBatch(request: Request, report?: Report): Promise<Batch> {
  const { plan, newRows, localMark = "." } = request;
  const study = await openStudy(plan, report);
  const trained = trainedOf(study, request.method);
  const { mapping } = plan;
  const { table: first, conventions, mark } = study.rows;
  const dialect = dialectOf(first, mark, { mark: localMark });
  const after = { conventions, withOutcomes: trained.tracks === true };
  if (newRows) {
    let table = await openTable(newRows, report);
    checkLimit("rows", table.rowNumbers.length + countEmptyRows(table));
    // A single column shows no separator, and is most likely written as the first file was.
    if (
      table.format === "delimited" &&
      first.delimiter === "," &&
      dialect.mark === "." &&
      !table.delimiter &&
      !table.columns[0].cells.some((cell) => cell.includes(","))
    )
      table = { ...table, delimiter: "," };
    const rows = readRows(table, {
      mapping,
      mark: request.newMark,
      dateOrder: plan.dateOrder,
      after,
    });
    matchGroups(rows, study);
    const inputs = new Inputs(mapping, rows, usableRows(rows));
    const usual = table.format === "workbook" ? { mark: localMark } : dialect;
    return {
      study,
      trained,
      origin: "given",
      inputs,
      lines: linesOf(table),
      dialect: dialectOf(table, rows.mark, usual),
    };
  }
  const outcomes = first.columns.filter(({ name }) => mapping.columns.y.includes(name));
  const blank = unusableRows(study.rows).filter((row) =>
    outcomes.every(({ cells }) => cells[row].trim() === ""),
  );
  const rows = blank.length > 0 ? readRows(first, { ...plan, after }) : study.rows;
  const chosen = blank.filter((row) => !rows.problems.has(row));
  return chosen.length > 0
    ? {
        study,
        trained,
        origin: "blank",
        inputs: new Inputs(mapping, rows, chosen),
        lines: blank,
        dialect,
      }
    : {
        study,
        trained,
        origin: "held-out",
        inputs: study.heldOut,
        lines: study.heldOut.chosen,
        dialect,
      };
}
