import type { Warning } from "../base/error.js";
import { type Block, type Frame, forEachChunk } from "../base/frame.js";
import { checkLimit } from "../base/inputs/limits.js";
import { pickRows } from "../base/pick.js";

/** A row of this many bytes makes chunks of Forest::kChunkRows. */
const FOREST_CHUNK = 48;

type Doubles = Block<Float64Array>;

/** A row-major matrix. */
export interface Rows {
  readonly data: Float64Array;
  readonly dims: [number, number];
}

/** A table as FeatureEncoder takes it: numbers, category codes, and NaN for what is missing. */
export class RawTable {
  readonly field = "features";
  readonly length: number;

  constructor(
    readonly values: Float64Array,
    /** The number of categories in each column, or 0 for a column of numbers. */
    readonly categories: Int32Array,
    readonly warnings: readonly Warning[] = [],
  ) {
    this.length = values.length / categories.length;
  }

  select(rows: Int32Array): RawTable {
    return new RawTable(pickRows(this.values, rows, this.categories.length), this.categories);
  }

  /** Makes these columns constant, so that no model uses them. */
  blank(columns: Int32Array): void {
    for (const column of columns) {
      for (let at = column; at < this.values.length; at += this.categories.length)
        this.values[at] = 0;
    }
  }

  followedBy(other: RawTable): RawTable {
    const values = new Float64Array(this.values.length + other.values.length);
    values.set(this.values);
    values.set(other.values, this.values.length);
    return new RawTable(values, this.categories);
  }

  /** The whole table and its categories, for a fit. */
  blocks(frame: Frame): [raw: Doubles, categories: Block<Int32Array>] {
    return [frame.all(this.values, this.categories.length), frame.all(this.categories)];
  }

  forEachChunk(work: (chunk: Frame, raw: Doubles) => void): void {
    const columns = this.categories.length;
    forEachChunk(this.length, Math.max(FOREST_CHUNK, columns / 2), (chunk) =>
      work(chunk, chunk.rows(this.values, columns)),
    );
  }

  /** Lets a kernel write `width` numbers for each row. */
  map(width: number, kernel: (chunk: Frame, raw: Doubles, out: Doubles) => void): Float64Array {
    checkLimit("features", "values", this.length * width);
    const out = new Float64Array(this.length * width);
    this.forEachChunk((chunk, raw) => kernel(chunk, raw, chunk.out(out, width)));
    return out;
  }
}

/** Some rows of a table, ready for a learner. */
export interface Sample {
  readonly table: RawTable;
  readonly y: Float64Array;
  /** A code for each of these rows, from 0. */
  readonly clusters: Int32Array | undefined;
  /** Where they are in the user's table. */
  readonly rows: Int32Array;
  /** A time column that the model must not extrapolate along. */
  readonly frozen?: number;
}

/** The parts of a TrainingRows in C++. */
export function loadSample(
  frame: Frame,
  { table, y, clusters, frozen = -1 }: Sample,
): [
  raw: Doubles,
  categories: Block<Int32Array>,
  y: Doubles,
  clusters: Block<Int32Array>,
  frozen: number,
] {
  return [...table.blocks(frame), frame.all(y), frame.all(clusters), frozen];
}

/** `count` columns of a row-major matrix, from column `first` on. */
export function columnsOf(
  values: Float64Array,
  width: number,
  first: number,
  count = 1,
): Float64Array {
  const out = new Float64Array((values.length / width) * count);
  for (let from = first, at = 0; at < out.length; from += width) {
    for (let j = 0; j < count; j++) out[at++] = values[from + j];
  }
  return out;
}
