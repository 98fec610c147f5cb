// What one cell of a user's table means.
import { refuse } from "../base/error.js";
import type { Matrix } from "../base/inputs/types.js";

/** Text is a category, unless it spells a number. `null`, `undefined`, NaN and "" are missing. */
export type Cell = number | string | boolean | bigint | Date | null | undefined;

/** Records with the same keys, rows of cells, or a numeric matrix. */
export type Features = Matrix | readonly (readonly Cell[])[] | readonly object[];

const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/;
const MISSING = new Set(["", "na", "n/a", "#n/a", "nan", "null", "?", "-"]);

/**
 * @internal A cell as a number (NaN if missing), or as text without its case and outer spaces.
 * Undefined if it is neither.
 */
export function readCell(cell: unknown): number | string | undefined {
  if (typeof cell === "number") return cell;
  if (cell === null || cell === undefined) return NaN;
  if (typeof cell === "boolean" || typeof cell === "bigint" || cell instanceof Date)
    return Number(cell);
  if (typeof cell !== "string") return undefined;
  const text = cell.trim().toLowerCase();
  if (text === "true" || text === "false") return Number(text === "true");
  if (DECIMAL.test(text)) return Number(text);
  return MISSING.has(text) ? NaN : text;
}

/**
 * Whether a cell is a gap among numbers: `null`, `undefined`, NaN, an invalid date, or text such as
 * "", "N/A" or "?". Among categories, text is a gap only if it is blank.
 */
export function isMissing(cell: Cell): boolean {
  return Number.isNaN(
    readCell(cell) ?? refuse("cell", "must be a number, text, a boolean, a date or null", cell),
  );
}

/** @internal The name of a cell's category, or undefined if it is missing. */
export function categoryOf(cell: unknown): string | undefined {
  // Only an empty cell is missing here: "NA" may be Namibia, and "007" is not "7".
  if (typeof cell === "string") return cell.trim().toLowerCase() || undefined;
  if (typeof cell === "boolean") return String(cell);
  const value = readCell(cell);
  return Number.isNaN(value) ? undefined : String(value);
}
