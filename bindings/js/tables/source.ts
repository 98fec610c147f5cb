// The cells of a user's table, whichever way it was passed.
import { place, refuse } from "../base/error.js";
import { isList, readMatrix } from "../base/inputs/arrays.js";
import { type Frame, readFrame } from "../base/inputs/frames.js";
import type { Label } from "../base/inputs/types.js";

const MAX_CELLS = 30_000_000;
const MAX_COLUMNS = 100_000;

/** A record's key, or a position in a row. */
export type Key = Exclude<Label, boolean>;
type Row = Readonly<Record<Key, unknown>>;

export interface Source {
  readonly field: string;
  readonly length: number;
  /** The length of every row, if cells go by position. */
  readonly width: number | undefined;
  /** Sorted, so that their order in a record changes nothing. */
  keys(): Key[];
  cell(row: number, key: Key): unknown;
  has(row: number, key: Key): boolean;
}

export function checkSize(field: string, rows: number, columns: number): void {
  if (columns > MAX_COLUMNS)
    refuse(field, `must have at most ${MAX_COLUMNS} columns`, columns, "too-large");
  if (rows * columns > MAX_CELLS)
    refuse(field, `must have at most ${MAX_CELLS} cells`, rows * columns, "too-large");
}

const positions = (length: number) => Array.from({ length }, (_, j) => j);

function fromTensor(value: unknown, field: string): Source {
  const matrix = readMatrix(value, field);
  const { length, columns: width } = matrix;
  checkSize(field, length, width);
  const values = matrix.toFloat64();
  return {
    field,
    length,
    width,
    keys: () => positions(width),
    cell: (row, key) => values[row * width + (key as number)],
    has: () => true,
  };
}

function fromFrame({ length, names, column }: Frame, field: string): Source {
  checkSize(field, length, names.length);
  const columns = new Map<Key, ArrayLike<unknown>>(names.map((name) => [name, column(name)]));
  return {
    field,
    length,
    width: undefined,
    keys: () => names.toSorted(),
    cell: (row, key) => columns.get(key)?.[row],
    has: (_, key) => columns.has(key),
  };
}

function keysOfRecords(rows: readonly Row[], field: string): Key[] {
  const keys = new Set<string>();
  for (const row of rows) {
    for (const key of Object.keys(row)) keys.add(key);
    checkSize(field, rows.length, keys.size);
  }
  return [...keys].sort();
}

function fromRows(rows: readonly Row[], field: string): Source {
  const first: unknown = rows[0];
  const width = isList(first) ? first.length : undefined;
  checkSize(field, rows.length, width ?? 1);
  for (let i = 0; i < rows.length; i++) {
    const row: unknown = rows[i];
    if (typeof row !== "object" || row === null || isList(row) !== isList(first)) {
      const rule = "must be a record or an array of cells, as every row is (one row is [[...]])";
      refuse(place(field, i), rule, row);
    }
    if (isList(row) && row.length !== width) {
      const rule = `must have length ${width}, as row 0 has`;
      refuse(place(field, i), rule, row.length, "shape-mismatch");
    }
  }
  const has = (row: number, key: Key) => Object.hasOwn(rows[row], key);
  return {
    field,
    length: rows.length,
    width,
    keys: () => (width === undefined ? keysOfRecords(rows, field) : positions(width)),
    cell(row, key) {
      // A record without "constructor" must not read Object's.
      const cell = rows[row][key];
      return typeof cell === "function" && !has(row, key) ? undefined : cell;
    },
    has,
  };
}

export function readSource(value: unknown, field: string): Source {
  if (Array.isArray(value)) return fromRows(value, field);
  const frame = readFrame(value, field);
  return frame ? fromFrame(frame, field) : fromTensor(value, field);
}
