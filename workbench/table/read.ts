import { downloading } from "../base/download";
import type { Report } from "../base/report";
import { readDelimited } from "./delimited";
import { isJson, isJsonLines, readJson, readJsonLines } from "./json";
import { checkLimit, type Table, TableError } from "./table";

/** Each call takes whole lines. */
export function decode(bytes: ArrayBuffer | Uint8Array): string {
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new TableError(
      "The file is not UTF-8 text. In a spreadsheet, save it as xlsx or “CSV UTF-8”.",
    );
  }
  if (text.includes("\0")) {
    throw new TableError(
      "The file is not UTF-8 text: it holds zero bytes. Save it as “CSV UTF-8”.",
    );
  }
  return text.replace(/\r\n?/g, "\n");
}

/** Blanks a Markdown fence around a table, and comments above JSON. Rows keep their numbers. */
export function unwrap(text: string): string {
  const bare = /^\s*```/.test(text) ? text.replace(/^```\w* *$/gm, "") : text;
  const [comments] = /^(?:(?:#|\/\/).*\n|\n){0,100}/.exec(bare) ?? [""];
  const rest = bare.slice(comments.length);
  return comments && isJson(rest) ? comments.replace(/./g, "") + rest : bare;
}

/** Counts the lines that hold anything, so that a file with too many is refused before it is parsed. */
function countLines(text: string): number {
  let lines = 0;
  for (const filled = /[^\s,;][^\n]*/g; filled.test(text); ) lines++;
  return lines;
}

export interface Hints {
  /** The sheet of a workbook to read, or the provider and prompt of a log. */
  sheet?: string;
  /** The columns that an earlier file had. */
  expected?: string[];
}

function readText(bytes: ArrayBuffer, report: Report, { sheet, expected }: Hints): Table {
  const text = unwrap(decode(bytes));
  if (isJson(text) && !isJsonLines(text)) return readJson(text, expected, sheet);
  checkLimit("rows", countLines(text) - 1);
  return isJson(text) ? readJsonLines(text, report, sheet) : readDelimited(text, report, expected);
}

export const isZip = (bytes: ArrayBuffer | Uint8Array): boolean =>
  String.fromCharCode(...new Uint8Array(bytes.slice(0, 4))) === "PK\x03\x04";

/** Reads CSV, TSV, JSON, JSON Lines or a sheet of an xlsx workbook, telling them apart by content. */
export async function readTable(
  file: Blob,
  report: Report = () => {},
  { sheet, expected }: Hints = {},
): Promise<Table> {
  checkLimit("bytes", file.size);
  const bytes = await file.arrayBuffer();
  const workbook = isZip(bytes) && (await downloading("The workbook reader", import("./workbook")));
  const table = workbook
    ? await workbook.readXlsx(bytes, report, sheet, expected)
    : readText(bytes, report, { sheet, expected });
  if (table.rowNumbers.length === 0) throw new TableError("The file has no rows of data.");
  if (table.columns.length === 0) throw new TableError("The file has no columns.");
  return table;
}
