export type NumericArray =
  | Float64Array
  | Float32Array
  | Int32Array
  | Uint32Array
  | Int16Array
  | Uint16Array
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray;

/** As ONNX Runtime and Transformers.js give it. Raw half-precision bits have `type: "float16"`. */
export interface Tensor {
  readonly data: ArrayLike<unknown>;
  readonly dims: readonly number[];
  readonly type?: string;
}

/** A column of an Apache Arrow table. */
export interface ArrowVector extends Iterable<unknown> {
  readonly length: number;
  readonly type?: { readonly typeId?: unknown };
  toArray(): unknown;
}

export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  getChild(name: string): ArrowVector | null;
}

export interface ArqueroTable {
  numRows(): number;
  columnNames(): string[];
  array(name: string): ArrayLike<unknown>;
}

type Int64Array = readonly bigint[] | BigInt64Array | BigUint64Array;

/** One number a row. A tensor must be `[rows]` or `[rows, 1]`. */
export type Vector = readonly number[] | NumericArray | Int64Array | Tensor | ArrowVector;

/** An array of rows, a `[rows, columns]` tensor, or a data frame of numbers. */
export type Matrix =
  readonly (readonly number[] | NumericArray)[] | Tensor | ArrowTable | ArqueroTable;

/** A string, an integer or a boolean. `1` and `"1"` are the same label. */
export type Label = string | number | boolean;

export type Labels = readonly Label[] | NumericArray | Int64Array | Tensor | ArrowVector;

/** `[min, max]`, ends included. Either may be infinite. */
export type Range = readonly [number, number];

/** One entry of what a Transformers.js pipeline returns. */
export interface ScoredLabel {
  label: Label;
  score: number;
}

/**
 * A row for each example and a column for each class. For two classes, one number a row is that
 * of the second class.
 */
export type ClassMatrix =
  | {
      probabilities: Matrix | Vector | readonly ScoredLabel[] | readonly (readonly ScoredLabel[])[];
    }
  | { logits: Matrix | Vector };
