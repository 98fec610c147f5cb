// CSV and its relatives. Papa Parse splits the cells; this finds the table among them.
import { greatest, maxIndex, mode } from "d3-array";
import Papa from "papaparse";
import { plural } from "../base/format";
import type { Report } from "../base/report";
import { lacksValue } from "./gaps";
import { looksLikeAmount, looksNumeric } from "./numbers";
import {
  addEmptyRow,
  checkLimit,
  countEmptyRows,
  nameColumns,
  nameCounter,
  quote,
  type Table,
  TableError,
  tidy,
} from "./table";

/** On a tie the earlier wins: commas also turn up inside numbers. */
const DELIMITERS = ["\t", ";", "|", ","];
const PREVIEW_ROWS = 200;
const PREVIEW_CHARACTERS = 1_000_000;

const isFilled = (cell: string): boolean => cell.trim() !== "";
const filled = (row: string[]): number => row.filter(isFilled).length;

interface Layout {
  delimiter: string;
  /** The first rows that hold anything. */
  rows: string[][];
  width: number;
}

function layoutOf(text: string, delimiter: string): Layout {
  const { data } = Papa.parse<string[]>(text.slice(0, PREVIEW_CHARACTERS), {
    delimiter,
    newline: "\n",
  });
  const rows = data.filter((row) => row.some(isFilled)).slice(0, PREVIEW_ROWS);
  const width = rows.length > 0 ? mode(rows.map((row) => row.length).reverse()) : 0;
  return { delimiter, rows, width };
}

/** One name, over lines that are each a number: their commas separate nothing. */
function isOneColumn({ rows, width }: Layout): boolean {
  const lines = rows.map(([line]) => line);
  const first = lines.findIndex(looksLikeAmount);
  if (width > 1 || first < 1 || lines[first - 1].includes(",")) return false;
  return lines.filter(looksLikeAmount).length > 0.7 * (lines.length - first);
}

/** The separator that gives the most rows one width. Papa's own guess is misled by titles. */
function findLayout(text: string): Layout {
  const layouts = DELIMITERS.map((delimiter) => layoutOf(text, delimiter));
  const fit = ({ delimiter, rows, width }: Layout): number =>
    width > 1 ? rows.filter((row) => row.length === width).length : Number(delimiter === ",") / 2;
  const best = greatest(layouts, fit) as Layout;
  return best.delimiter === "," && isOneColumn(layouts[0]) ? layouts[0] : best;
}

/** Numbers can be names too, as in "label,0,1,2" or "y,0.05,0.95". */
function namesByNumber(row: string[], numeric: number[], below: string[][]): boolean {
  const values = numeric.map((column) => Number(row[column]?.replace(",", ".")));
  const ascending = values.every((value, k) => k === 0 || value > values[k - 1]);
  const words = [...row.keys()].filter(
    (column) => isFilled(row[column]) && !numeric.includes(column),
  );
  const recurs = (column: number): boolean => below.some((other) => other[column] === row[column]);
  return values.length > 1 && ascending && words.length > 0 && !words.some(recurs);
}

/** It is narrower than the row below, or reads as "Sales, final" or "Exported:,2024-01-01" do. */
function isTitleOver(row: string[], below: string[]): boolean {
  const isProse = (cells: string[]): boolean => cells.some((cell) => /^[ \d#]|:$/.test(cell));
  return (
    filled(row) < filled(below) ||
    (filled(row) === filled(below) && isProse(row) && !isProse(below))
  );
}

/** How many filled rows come before the header, and whether it is one or is already data. */
function findHeader({ rows }: Layout, expected: string[]): { above: number; named: boolean } {
  const countKnown = nameCounter(expected);
  const known = expected.length > 0 ? maxIndex(rows, countKnown) : -1;
  if (known >= 0 && countKnown(rows[known]) > 0) return { above: known, named: true };

  const usual = mode(rows.map(filled).reverse());
  const isWide = (row: string[]): boolean =>
    filled(row) >= Math.min(usual, Math.max(2, (usual + 1) / 2));
  const body = rows.filter(isWide).slice(1);
  const numeric = [...(body[body.length - 1] ?? []).keys()].filter(
    (column) => 2 * body.filter((row) => looksLikeAmount(row[column] ?? "")).length >= body.length,
  );
  const isName = (cell = ""): boolean => !looksNumeric(cell) && !lacksValue(cell);
  const allNames = (row: string[]): boolean =>
    numeric.length > 0 &&
    numeric.every((column) => isName(row[column])) &&
    new Set(row.filter(isFilled)).size === filled(row);

  let above = rows.findIndex(isWide);
  // A title can be as wide as the header. A second row of names may also be units or bad values.
  for (let next = above + 1; next < rows.length - 1; next++) {
    if (!isWide(rows[next])) continue;
    if (!allNames(rows[next]) || !isTitleOver(rows[above], rows[next])) break;
    above = next;
  }
  const row = rows[above];
  const named =
    numeric.length === 0 ||
    numeric.some((column) => isName(row[column])) ||
    namesByNumber(row, numeric, rows.slice(above + 1));
  return { above, named };
}

/** Reads a delimited file a piece at a time. Its start shows the separator and the header. */
export class DelimitedReader {
  /** The start of a row whose quoted cell goes on in the next piece. */
  rest = "";
  /** What was skipped or assumed at the top. */
  readonly notes: string[] = [];
  readonly header: string[];
  readonly #delimiter: string;
  readonly #names: string[];
  /** The fewest cells that a row may have. */
  readonly #least: number;
  #toSkip: number;
  #number = 0;

  /** A row that has `expected` names is the header. */
  constructor(start: string, expected: string[] = [], separator?: string) {
    const layout = separator ? layoutOf(start, separator) : findLayout(start);
    if (layout.rows.length === 0) throw new TableError("The file is empty.");
    const { above, named } = findHeader(layout, expected);
    const header = layout.rows[above];
    checkLimit("columns", header.length);
    this.header = header;
    this.#delimiter = layout.delimiter;
    this.#names = nameColumns(named ? header : header.map(() => "")).map(({ name }) => name);
    // A separator at the end of the header or of the rows, but not both, adds no column.
    this.#least = Math.min(layout.width, header.findLastIndex(isFilled) + 1);
    this.#toSkip = above + Number(named);
    if (above > 0)
      this.notes.push(
        `Skipped ${plural(above, "row")} above the header, starting ${quote(tidy(layout.rows[0].join(" ")))}.`,
      );
    if (!named) this.notes.push("The first row holds data, so the columns are numbered.");
  }

  /** `piece` is whole lines, and `more` says that others follow. */
  read(piece: string, report?: Report, more = false): Table {
    const text = this.rest + piece;
    const table: Table = {
      columns: this.#names.map((name) => ({ name, cells: [] })),
      rowNumbers: [],
      broken: new Map(),
      emptyRuns: [],
      format: "delimited",
      delimiter: this.header.length > 1 ? this.#delimiter : undefined,
      notes: [],
    };
    let start = 0;
    Papa.parse<string[]>(text, {
      delimiter: this.#delimiter,
      newline: "\n",
      step: ({ data: row, errors, meta }) => {
        // No row follows the last line break.
        if (start >= text.length) return;
        if (more && errors[0]?.code === "MissingQuotes") return;
        if (errors.length > 0) throw this.badQuote();
        if (++this.#number % 4096 === 0) report?.(meta.cursor / text.length);
        this.#add(table, row);
        start = meta.cursor;
      },
    });
    this.rest = text.slice(start);
    return table;
  }

  badQuote(): TableError {
    return new TableError(
      `Row ${this.#number + 1} has a quotation mark that is not closed, or not doubled inside quotes.`,
    );
  }

  #add(table: Table, row: string[]): void {
    const { columns } = table;
    if (!row.some(isFilled)) {
      if (this.#toSkip === 0) addEmptyRow(table, this.#number);
      return;
    }
    if (this.#toSkip > 0) {
      this.#toSkip--;
      return;
    }
    const index = table.rowNumbers.push(this.#number) - 1;
    checkLimit("rows", index + 1);
    checkLimit("cells", (index + 1) * columns.length);
    for (let column = 0; column < columns.length; column++)
      columns[column].cells.push(row[column] ?? "");
    if (
      row.length < this.#least ||
      (row.length > columns.length && row.slice(columns.length).some(isFilled))
    ) {
      table.broken.set(
        index,
        `It has ${plural(row.length, "cell")}, but the header has ${columns.length}`,
      );
    }
  }
}

export function readDelimited(
  text: string,
  report: Report,
  expected?: string[],
  separator?: string,
): Table {
  const reader = new DelimitedReader(text, expected, separator);
  const table = reader.read(text, report);
  const blank = countEmptyRows(table);
  return {
    ...table,
    columns: table.columns.filter(
      ({ cells }, column) => isFilled(reader.header[column]) || cells.some(isFilled),
    ),
    notes: [...reader.notes, ...(blank > 0 ? [`Skipped ${plural(blank, "empty row")}.`] : [])],
  };
}
