// Files to read. "-" is standard input.
import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";
import { openTable, type Source } from "../../workbench/study/files";
import { checkLimit, type Table } from "../../workbench/table/table";
import type { Flags } from "../options/flags";
import { pickSheet } from "../options/reading";
import { refusal, UsageError } from "../terminal/failure";
import { progressOf } from "../terminal/progress";

export const STANDARD = "-";

export const nameOf = (path: string): string =>
  path === STANDARD ? "standard input" : basename(path);

let readStandardInput = false;

export async function* bytesOf(path: string): AsyncGenerator<Uint8Array> {
  if (path === STANDARD) {
    if (process.stdin.isTTY) throw new UsageError("Name a file, or pipe one in.");
    if (readStandardInput) throw new UsageError("Only one file can come from standard input.");
    readStandardInput = true;
  }
  try {
    yield* path === STANDARD ? process.stdin : createReadStream(path);
  } catch (error) {
    throw refusal(`read ${path === STANDARD ? nameOf(path) : `“${path}”`}`, error);
  }
}

export async function readAll(
  path: string,
  check: (size: number) => void = () => {},
): Promise<Blob> {
  const parts: BlobPart[] = [];
  let size = 0;
  for await (const part of bytesOf(path)) {
    // A file's own size refuses it before it is read.
    if (size === 0 && path !== STANDARD) check(statSync(path).size);
    size += part.length;
    check(size);
    parts.push(part as BlobPart);
  }
  return new Blob(parts);
}

const readTableFile = (path: string): Promise<Blob> =>
  readAll(path, (size) => checkLimit("bytes", size));

let sources = 0;

/** A whole file, at the sheet and with the labels that the flags name. */
export async function openSource(
  path: string,
  flags: Flags,
  { expected, variant }: { expected?: string[]; variant?: number } = {},
): Promise<{ source: Source; table: Table }> {
  const from = flags.text("labels");
  if (flags.has("key") && from === undefined) throw new UsageError("--key needs --labels.");
  const file = await readTableFile(path);
  const labels =
    from === undefined
      ? undefined
      : { name: nameOf(from), file: await readTableFile(from), key: flags.text("key") };
  const open = async (sheet?: string) => {
    const source = { id: ++sources, name: nameOf(path), file, sheet, labels };
    return { source, table: await openTable(source, progressOf("Reading"), expected) };
  };
  const first = await open(flags.text("sheet"));
  const sheet = pickSheet(flags, first.table, variant);
  return sheet === first.table.sheets?.chosen ? first : open(sheet);
}
