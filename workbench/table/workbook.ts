// An xlsx workbook. Its cells become text, so that it then reads as any other table does.
import { greatest, sum } from "d3-array";
import { unzipSync, zipSync } from "fflate";
import Papa from "papaparse";
import readWorkbook from "read-excel-file/universal";
import type { Report } from "../base/report";
import { readDelimited } from "./delimited";
import { checkLimit, nameCounter, type Table, TableError } from "./table";

/** How far down a sheet its header is sought. */
const HEADER_ROWS = 20;

/**
 * The same archive, uncompressed. That refuses an oversized one before it is unpacked, and keeps
 * the reader from starting workers of its own, which a strict content policy forbids.
 */
function inflate(bytes: ArrayBuffer): ArrayBuffer {
  let size = 0;
  const parts = unzipSync(new Uint8Array(bytes), {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/.test(name)) return false;
      size += originalSize;
      checkLimit("bytes", size);
      return true;
    },
  });
  return zipSync(parts, { level: 0 }).buffer as ArrayBuffer;
}

async function readSheets(bytes: ArrayBuffer): ReturnType<typeof readWorkbook<number>> {
  try {
    return await readWorkbook(inflate(bytes));
  } catch (error) {
    if (error instanceof TableError) throw error;
    throw new TableError("The file is an archive, but no xlsx workbook. Save it as xlsx or CSV.");
  }
}

function textOf(cell: unknown): string {
  if (!(cell instanceof Date)) return String(cell ?? "");
  // A time is stored as a fraction of a day, which can fall just short of its second.
  const rounded = new Date(1000 * Math.round(cell.getTime() / 1000));
  return (rounded.toJSON() ?? "").replace(/(T00:00:00)?\.000Z/, "").replace("T", " ");
}

/** Without a sheet's name, it reads the one with the most cells, of those with `expected` columns if any has. */
export async function readXlsx(
  bytes: ArrayBuffer,
  report: Report,
  name?: string,
  expected?: string[],
): Promise<Table> {
  const sheets = (await readSheets(bytes)).filter(({ data }) => data.length > 0);
  const countKnown = nameCounter(expected ?? []);
  const fitting = sheets.filter(({ data }) =>
    data.slice(0, HEADER_ROWS).some((row) => countKnown(row.map(textOf)) > 0),
  );
  const chosen =
    sheets.find(({ sheet }) => sheet === name) ??
    greatest(fitting.length > 0 ? fitting : sheets, ({ data }) => sum(data, (row) => row.length));
  const rows = chosen?.data.map((row) => row.map(textOf)) ?? [];
  const text = Papa.unparse(rows, { delimiter: "\t", newline: "\n" });
  return {
    ...readDelimited(text, report, expected, "\t"),
    format: "workbook",
    delimiter: undefined,
    sheets: { names: sheets.map(({ sheet }) => sheet), chosen: chosen?.sheet ?? "" },
  };
}
