// Data frames, accepted by their shape: Apache Arrow's tables and vectors, and Arquero's tables.
import { checkLimit } from "./limits.js";
import type { ArqueroTable, ArrowTable, ArrowVector } from "./types.js";

/** The `Type` of Arrow's schema. Their cells come as milliseconds. */
const ARROW_DATE_TYPES: readonly unknown[] = [8, 10];

export interface Frame {
  readonly length: number;
  readonly names: readonly string[];
  /** The cells of one column. Each call makes a copy. */
  column(name: string): ArrayLike<unknown>;
}

function hasMethods(value: unknown, ...names: string[]): boolean {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  return names.every((name) => typeof (value as Record<string, unknown>)[name] === "function");
}

export function isArrowVector(value: unknown): value is ArrowVector {
  return hasMethods(value, "get", "toArray") && typeof (value as ArrowVector).length === "number";
}

/** Iterating keeps the nulls, which `toArray` would turn into zeros. */
export function cellsOfVector(vector: ArrowVector, field: string): unknown[] {
  checkLimit(field, "rows", vector.length);
  if (!ARROW_DATE_TYPES.includes(vector.type?.typeId)) return Array.from(vector);
  return Array.from(vector, (cell) => (typeof cell === "number" ? new Date(cell) : cell));
}

/** Undefined for anything that is not a data frame. */
export function readFrame(value: unknown, field: string): Frame | undefined {
  if (hasMethods(value, "columnNames", "numRows", "array")) {
    const table = value as ArqueroTable;
    return {
      length: table.numRows(),
      names: table.columnNames(),
      column: (name) => table.array(name),
    };
  }
  if (!hasMethods(value, "getChild") || !(value as ArrowTable).schema) return undefined;
  const table = value as ArrowTable;
  return {
    length: table.numRows,
    names: table.schema.fields.map(({ name }) => name),
    column: (name) => cellsOfVector(table.getChild(name) as ArrowVector, field),
  };
}
