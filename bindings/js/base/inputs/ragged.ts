import { place, refuse } from "../error.js";
import { copyNumbers, isList, type List, Numbers, readList, readMatrix } from "./arrays.js";
import { checkLimit } from "./limits.js";

/** Rows of any lengths, end to end. Row i runs from `starts[i]` to `starts[i + 1]`. */
export interface Ragged {
  readonly field: string;
  readonly length: number;
  readonly values: Float64Array;
  readonly starts: Int32Array;
}

export function evenStarts(rows: number, columns: number): Int32Array {
  const starts = new Int32Array(rows + 1);
  for (let i = 1; i <= rows; i++) starts[i] = i * columns;
  return starts;
}

/** A list of number lists, or a tensor. */
export function readRagged(value: unknown, field: string): Ragged {
  const rows = readEvenOrRagged(value, field);
  if (!(rows instanceof Numbers)) return rows;
  const { length, columns } = rows;
  return { field, length, values: rows.toFloat64(), starts: evenStarts(length, columns) };
}

/** The same, but rows of one length stay where they are, to be copied a chunk at a time. */
export function readEvenOrRagged(value: unknown, field: string): Numbers | Ragged {
  if (!Array.isArray(value)) {
    const matrix = readMatrix(value, field);
    checkLimit(field, "rows", matrix.length * matrix.columns);
    return matrix;
  }
  const { length } = value;
  checkLimit(field, "rows", length);
  const starts = new Int32Array(length + 1);
  let even = true;
  for (let i = 0; i < length; i++) {
    const row: unknown = value[i];
    const plain = Array.isArray(row);
    const end =
      starts[i] + (plain ? row : readList(row, place(field, i), "an array of scores")).length;
    checkLimit(field, "rows", end);
    starts[i + 1] = end;
    even &&= end - starts[i] === starts[1] && isList(row);
  }
  if (even && starts[1] > 0)
    return new Numbers(field, value, length, starts[1], true, Float64Array);
  const values = new Float64Array(starts[length]);
  for (let i = 0; i < length; i++) {
    const row = value[i] as List;
    const bad = copyNumbers(row, 0, starts[i + 1] - starts[i], values, starts[i]);
    if (bad >= 0) refuse(place(field, i, bad), "must be a number", row[bad]);
  }
  return { field, length, values, starts };
}

/** Views of each row. Each takes about 100 bytes of the JavaScript heap, hence the limit. */
export function splitRows(values: Float64Array, starts: Int32Array): Float64Array[] {
  checkLimit("the result", "listedRows", starts.length - 1);
  const rows: Float64Array[] = [];
  for (let i = 1; i < starts.length; i++) rows.push(values.subarray(starts[i - 1], starts[i]));
  return rows;
}
