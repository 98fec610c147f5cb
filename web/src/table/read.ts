import type { Report } from "../base/report";
import { readDelimited } from "./delimited";
import { isJson, isJsonLines, readJson, readJsonLines } from "./json";
import { checkLimit, type Table, TableError } from "./table";

function decode(bytes: ArrayBuffer): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new TableError("The file is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”.");
  }
}

/** Blanks a Markdown fence around a table, and comments above JSON. Rows keep their numbers. */
function unwrap(text: string): string {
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

/** Reads CSV, TSV, JSON or JSON Lines, telling them apart by their content. */
export async function readTable(file: Blob, report: Report = () => {}): Promise<Table> {
  checkLimit("bytes", file.size);
  const text = unwrap(decode(await file.arrayBuffer()).replace(/\r\n?/g, "\n"));
  if (text.includes("\0")) {
    throw new TableError(
      "The file is not UTF-8 text: it holds zero bytes. Save it as “CSV UTF-8”.",
    );
  }
  let table: Table;
  if (isJson(text) && !isJsonLines(text)) table = readJson(text);
  else {
    checkLimit("rows", countLines(text) - 1);
    table = isJson(text) ? readJsonLines(text, report) : readDelimited(text, report);
  }
  if (table.rowNumbers.length === 0) throw new TableError("The file has no rows of data.");
  if (table.columns.length === 0) throw new TableError("The file has no columns.");
  return table;
}
