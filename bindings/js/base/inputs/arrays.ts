// Vectors and matrices as users pass them. Shapes are checked here, element types during the copy
// to WebAssembly, and values in C++.

import halves from "../../generated/base/halves.js";
import { CoversetError, place, refuse, show } from "../error.js";
import { forEachChunk, type RowSource, type Typed } from "../frame.js";
import { cellsOfVector, type Frame, isArrowVector, readFrame } from "./frames.js";
import { checkLimit } from "./limits.js";
import type { NumericArray, Tensor } from "./types.js";

export type List = readonly unknown[] | NumericArray;

/** A plain or typed array. */
export function isList(value: unknown): value is List {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function isTensor(value: unknown): value is Tensor {
  return typeof value === "object" && value !== null && "dims" in value && !isList(value);
}

/** A list of at most the row limit, whose buffer has not been transferred away. */
export function readList(value: unknown, field: string, expected: string): List {
  if (!isList(value)) {
    return isArrowVector(value)
      ? cellsOfVector(value, field)
      : refuse(field, `must be ${expected}`, value);
  }
  if (value.length === 0 && ArrayBuffer.isView(value)) {
    try {
      value.slice();
    } catch {
      throw new CoversetError("invalid-input", `${field}: its buffer is detached (transferred)`);
    }
  }
  return value;
}

/** Copies numbers, and returns the index of the first thing that is not one, or -1. */
export function copyNumbers(
  from: List,
  start: number,
  end: number,
  to: Typed,
  offset: number,
): number {
  if (end - start > 6 && ArrayBuffer.isView(from) && typeof from[start] === "number") {
    if (from.length < end) return from.length;
    if (to.length > 0)
      to.set(end - start === from.length ? from : from.subarray(start, end), offset);
    return -1;
  }
  for (let i = start, at = offset; i < end; i++, at++) {
    const value = from[i];
    if (typeof value === "number") to[at] = value;
    else if (typeof value === "bigint" && typeof from[0] === "bigint") to[at] = Number(value);
    else return i;
  }
  return -1;
}

/** A checked vector (one column) or matrix, ready to be copied a run of rows at a time. */
export class Numbers implements RowSource {
  readonly field: string;
  readonly length: number;
  readonly columns: number;
  readonly kind: Float32ArrayConstructor | Float64ArrayConstructor;
  readonly #values: List;
  readonly #nested: boolean;

  constructor(
    field: string,
    values: List,
    length: number,
    columns: number,
    nested: boolean,
    kind: Numbers["kind"],
  ) {
    checkLimit(field, "rows", length);
    this.field = field;
    this.length = length;
    this.columns = columns;
    this.kind = kind;
    this.#values = values;
    this.#nested = nested;
  }

  get bytesPerRow(): number {
    return this.columns * this.kind.BYTES_PER_ELEMENT;
  }

  copyRows(start: number, end: number, to: Typed, offset: number): void {
    const { columns, field } = this;
    const values = this.#values;
    if (!this.#nested) {
      const bad = copyNumbers(values, start * columns, end * columns, to, offset);
      if (bad < 0) return;
      const where = place(field, Math.floor(bad / columns), columns > 1 ? bad % columns : -1);
      refuse(where, "must be a number", values[bad]);
    }
    for (let i = start; i < end; i++) {
      const row = values[i];
      if (!isList(row)) refuse(place(field, i), "must be an array of numbers", row);
      if (row.length !== columns) {
        const rule = `must have length ${columns}, as row 0 has`;
        refuse(place(field, i), rule, row.length, "shape-mismatch");
      }
      const bad = copyNumbers(row, 0, columns, to, offset + (i - start) * columns);
      if (bad >= 0) refuse(place(field, i, bad), "must be a number", row[bad]);
    }
  }

  /** Whether the values were given in single precision. */
  get single(): boolean {
    return this.#values instanceof Float32Array;
  }

  /** The same values, to cross in this precision. */
  crossingAs(kind: Numbers["kind"]): Numbers {
    const { field, length, columns } = this;
    return kind === this.kind
      ? this
      : new Numbers(field, this.#values, length, columns, this.#nested, kind);
  }

  /** Our own copy of all the values, rows end to end. */
  toFloat64(): Float64Array {
    const copy = new Float64Array(this.length * this.columns);
    this.copyRows(0, this.length, copy, 0);
    return copy;
  }
}

/** The first array of a call, whose length the others must have. */
export interface Sized {
  readonly field: string;
  readonly length: number;
}

export function checkLength(field: string, length: number, like: Sized | undefined): void {
  if (like && length !== like.length) {
    const rule = `must have length ${like.length}, to match ${like.field}`;
    refuse(field, rule, length, "shape-mismatch");
  }
}

export function checkColumns(matrix: Numbers, columns: number, reason: string): void {
  if (matrix.length > 0 && matrix.columns !== columns) {
    refuse(
      matrix.field,
      `must have ${columns} columns, ${reason}`,
      matrix.columns,
      "shape-mismatch",
    );
  }
}

function checkShape(field: string, rows: number, columns: number): void {
  checkLimit(field, "columns", columns);
  checkLimit(field, "values", rows * columns);
  if (rows > 0 && columns === 0) refuse(field, "must have at least 1 column", 0, "shape-mismatch");
}

function widenHalves(bits: Uint16Array): Float32Array {
  const bytes = new Uint8Array(bits.buffer, bits.byteOffset, bits.byteLength);
  const values = new Float32Array(bits.length);
  forEachChunk(bits.length, 6, (chunk) =>
    halves().widenHalves(chunk.rows(bytes, 2), chunk.out(values)),
  );
  return values;
}

/** Runtimes hand out half-precision numbers as their raw bits, which would read as large integers. */
function refuseBareHalves(values: unknown, field: string): void {
  if (field !== "logits" || !(values instanceof Uint16Array)) return;
  const advice = 'Pass the whole tensor, or { data, dims, type: "float16" }.';
  throw new CoversetError(
    "invalid-input",
    `logits: a Uint16Array may hold the bits of float16 numbers. ${advice}`,
  );
}

function readFrameAsMatrix({ length, names, column }: Frame, field: string): Numbers {
  checkShape(field, length, names.length);
  const values = new Float64Array(length * names.length);
  names.forEach((name, j) => {
    const cells = column(name) as List;
    for (let row = 0; row < length; row++) {
      if (copyNumbers(cells, row, row + 1, values, row * names.length + j) >= 0)
        refuse(`${place(field, row)}, column ${show(name)}`, "must be a number", cells[row]);
    }
  });
  return new Numbers(field, values, length, names.length, false, Float64Array);
}

function readTensor(tensor: Tensor, field: string, asVector: boolean): Numbers {
  const dims = Array.from(readList(tensor.dims, `${field}.dims`, "an array").slice(0, 8));
  const [rows, columns = 1] = dims as number[];
  const fits = asVector
    ? dims.length === 1 || (dims.length === 2 && columns === 1)
    : dims.length === 2;
  if (!fits || !dims.every((size) => Number.isInteger(size) && (size as number) >= 0)) {
    const found = dims.map((size) => (typeof size === "number" ? size : typeof size)).join(", ");
    const message = `${field}.dims: must be ${asVector ? "[rows]" : "[rows, columns]"}, got [${found}]`;
    throw new CoversetError("shape-mismatch", message);
  }
  checkShape(field, rows, columns);
  let data = readList(tensor.data, `${field}.data`, "an array of numbers");
  checkLength(`${field}.data`, data.length, { field: "dims", length: rows * columns });
  if (tensor.type === "float16" && data instanceof Uint16Array) data = widenHalves(data);
  if (tensor.type === undefined) refuseBareHalves(data, field);
  const single = !asVector && data instanceof Float32Array;
  return new Numbers(field, data, rows, columns, false, single ? Float32Array : Float64Array);
}

/** A vector, which crosses as doubles. */
export function readVector(value: unknown, field: string, like?: Sized): Numbers {
  let vector: Numbers;
  if (isTensor(value)) {
    vector = readTensor(value, field, true);
  } else {
    const list = readList(value, field, "an array of numbers");
    refuseBareHalves(list, field);
    vector = new Numbers(field, list, list.length, 1, false, Float64Array);
  }
  checkLength(field, vector.length, like);
  return vector;
}

export function readOptionalVector(
  value: unknown,
  field: string,
  like: Sized,
): Numbers | undefined {
  return value === undefined ? undefined : readVector(value, field, like);
}

/** A matrix, which crosses as floats if it is all Float32Array, and as doubles otherwise. */
export function readMatrixAsIs(value: unknown, field: string, like?: Sized): Numbers {
  let matrix: Numbers;
  if (isTensor(value)) {
    matrix = readTensor(value, field, false);
  } else if (!Array.isArray(value)) {
    refuseBareHalves(value, field);
    const expected = "an array of rows, or { data, dims: [rows, columns] }";
    matrix = readFrameAsMatrix(
      readFrame(value, field) ?? refuse(field, `must be ${expected}`, value),
      field,
    );
  } else {
    const first: unknown = value.length === 0 ? [] : value[0];
    const columns = readList(first, place(field, 0), "an array (one row is [[...]])").length;
    checkShape(field, value.length, columns);
    refuseBareHalves(first, field);
    const single =
      first instanceof Float32Array && value.every((row) => row instanceof Float32Array);
    matrix = new Numbers(
      field,
      value,
      value.length,
      columns,
      true,
      single ? Float32Array : Float64Array,
    );
  }
  checkLength(field, matrix.length, like);
  return matrix;
}

/** A matrix, which crosses as doubles. */
export function readMatrix(value: unknown, field: string, like?: Sized): Numbers {
  return readMatrixAsIs(value, field, like).crossingAs(Float64Array);
}
