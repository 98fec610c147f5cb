// Text for a terminal, which takes some characters for commands.
import { max } from "d3-array";

/** Control characters but for tabs and line breaks, and the marks that reorder a line. */
const UNSAFE = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const WIDTH = 100;

/** They are spelled as JSON spells them, so inside JSON this changes no value. */
export const harmless = (text: string): string =>
  text.replace(UNSAFE, (unsafe) => `\\u${unsafe.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** A cell with a line break must not pass for a line of the command's own. */
export const oneLine = (text: string): string => harmless(text.replace(/[\t\n]/g, " "));

/** Columns that line up. `right` lists those of numbers. */
export function table(rows: string[][], right: number[] = []): string {
  const cells = rows.map((row) => row.map(oneLine));
  const widths = cells[0].map((_, k) => max(cells, (row) => row[k].length) ?? 0);
  const pad = (cell: string, k: number): string =>
    right.includes(k) ? cell.padStart(widths[k]) : cell.padEnd(widths[k]);
  return cells.map((row) => `  ${row.map(pad).join("  ")}`.trimEnd()).join("\n");
}

/** Breaks prose between words, but only for a terminal: a log is searched by whole sentences. */
export function paragraph(text: string): string {
  const line = oneLine(text);
  if (!process.stdout.isTTY) return line;
  const width = Math.min(WIDTH, Math.max(40, process.stdout.columns || WIDTH) - 1);
  const lines: string[] = [];
  for (const word of line.split(" ")) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < width) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines.join("\n");
}

/** Blocks with an empty line between them. */
export const blocks = (...parts: (string | false | undefined)[]): string =>
  `${parts.filter(Boolean).join("\n\n")}\n`;

export const paragraphs = (texts: (string | false | undefined)[]): string =>
  texts.flatMap((text) => (text ? paragraph(text) : [])).join("\n");
