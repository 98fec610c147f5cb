// Text that leaves the page, in forms where a cell can only ever be text.
import Papa from "papaparse";
import type { DecimalMark, Table } from "./table";

export interface Dialect {
  delimiter: string;
  mark: DecimalMark;
}

/**
 * How to write a table back so that whatever saved it reads numbers as numbers. `shown` is the mark
 * that its columns in use have, and `usual` is the best hint beside the file itself.
 */
export function dialectOf(
  { format, delimiter }: Pick<Table, "format" | "delimiter">,
  shown: DecimalMark | undefined,
  usual: { delimiter?: string; mark: DecimalMark },
): Dialect {
  if (format === "json") return { delimiter: ",", mark: "." };
  // Semicolons are what a spreadsheet separates with when the comma is its decimal mark.
  const bySeparator = delimiter === usual.delimiter ? undefined : SEPARATED_WITH[delimiter ?? ""];
  const mark = (format === "workbook" ? undefined : shown) ?? bySeparator ?? usual.mark;
  const fitting = mark === usual.mark ? usual.delimiter : undefined;
  return { delimiter: delimiter ?? fitting ?? (mark === "," ? ";" : ","), mark };
}

const SEPARATED_WITH: Record<string, DecimalMark | undefined> = { ";": ",", ",": "." };

export const writeNumber = (value: number, { mark }: Dialect): string =>
  String(value).replace(".", mark);

/** A table's own cells, which are blank for a row that it lacks. Raw responses would not fit a cell. */
export function ownCells(
  table: Table,
  dialect: Dialect,
): { names: string[]; at(row: number): string[] } {
  const columns = table.columns.filter(({ responses }) => !responses);
  // A workbook's numbers have no mark until they are written.
  const write = (cell = ""): string =>
    table.format === "workbook" && String(Number(cell)) === cell
      ? writeNumber(Number(cell), dialect)
      : cell;
  return {
    names: columns.map(({ name }) => name),
    at: (row) => columns.map(({ cells }) => write(cells[row])),
  };
}

/** What a spreadsheet would run. A signed number is only a number. */
const FORMULA = /^(?![-+][\d.,]+(e[-+]?\d+)?%?$)(\s*[-+=@＝＋－＠]|[\t\r])/i;

/** A spreadsheet that expects another separator starts a new cell at these. */
const INNER_FORMULA = /([,;\t\r\n][\s"]{0,9})(=|[-+@](?=[^\d\s]))/g;

export function writeCsv(
  rows: readonly (readonly string[])[],
  delimiter: string,
  newline = "\r\n",
): string {
  const safe = rows.map((row) => row.map((cell) => cell.replace(INNER_FORMULA, "$1'$2")));
  return `${Papa.unparse(safe, { delimiter, newline, escapeFormulae: FORMULA })}${newline}`;
}

/** Code of the page's own, which `literal` writes as it is. */
export class Verbatim {
  constructor(readonly code: string) {}
}

/** JavaScript source for plain data. It is safe inside a script tag too. */
export function literal(value: unknown, indent = ""): string {
  if (typeof value === "string") return JSON.stringify(value).replaceAll("<", "\\u003c");
  if (value instanceof Verbatim) return value.code;
  if (value instanceof Date) return `new Date(${literal(value.toJSON())})`;
  if (typeof value !== "object" || value === null)
    return Number.isNaN(value) ? "null" : String(value);
  const isList = Symbol.iterator in value;
  // Written plainly, __proto__ would set the prototype.
  const key = (name: string): string =>
    name === "__proto__" ? `["${name}"]` : /^[a-z_]\w*$/i.test(name) ? name : literal(name);
  const inner = `${indent}  `;
  const parts = isList
    ? Array.from(value as Iterable<unknown>, (item) => literal(item, inner))
    : Object.entries(value).map(([name, item]) => `${key(name)}: ${literal(item, inner)}`);
  const line = isList ? `[${parts.join(", ")}]` : `{ ${parts.join(", ")} }`;
  if (line.length + indent.length < 76 || (isList && !/[[{]/.test(parts[0][0]))) return line;
  return `${isList ? "[" : "{"}\n${parts.map((part) => `${inner}${part},\n`).join("")}${indent}${isList ? "]" : "}"}`;
}
