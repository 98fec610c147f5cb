// A caller's own arrays for the bounds of intervals or boxes, which spare a large call its new memory.
import { CoversetError } from "../base/error.js";
import { type Block, type Frame, forEachChunk } from "../base/frame.js";
import { checkLength, type Sized } from "../base/inputs/arrays.js";
import { type Fields, readFields, readOptions, refuseOption } from "../base/inputs/fields.js";
import { CONDITIONS } from "../calibration/conditions.js";
import type { PredictOptions } from "../calibration/types.js";

export interface IntervalBuffers {
  lower: Float64Array;
  upper: Float64Array;
}

export interface IntervalOptions extends PredictOptions {
  /**
   * Arrays with a place for each bound, which are filled and become the result's `lower` and `upper`.
   * They may not share memory with each other or with the data. A call that throws leaves them as
   * they were.
   */
  out?: IntervalBuffers;
}

type Doubles = Block<Float64Array>;

const OPTIONS = ["alpha", "out"];
/** They are asked for by name, because a class may give them through getters. */
const INPUTS = ["predictions", "lower", "upper", "y", "scales", "distributions", ...CONDITIONS];

/** It looks as deep as the rows of a matrix in a list of distributions. */
function overlap(a: ArrayBufferView, b: unknown, depth = 3): boolean {
  if (ArrayBuffer.isView(b)) {
    const end = Math.min(a.byteOffset + a.byteLength, b.byteOffset + b.byteLength);
    return a.buffer === b.buffer && Math.max(a.byteOffset, b.byteOffset) < end;
  }
  if (typeof b !== "object" || !b || depth === 0) return false;
  if (Array.isArray(b) && typeof b[0] !== "object") return false;
  return [(b as Fields).data, ...Object.values(b)].some((inner) => overlap(a, inner, depth - 1));
}

/** @internal Parts the options of `predict` into those of a Query, and `out`. */
export function readBuffers(
  options: unknown,
  data: Fields,
  like: Sized,
): [options: unknown, out?: IntervalBuffers] {
  const { alpha, out } = readOptions(options, OPTIONS);
  if (out === undefined) return [options && { alpha }];
  const given = readFields(out, "out", ["lower", "upper"]);
  const read = (name: string, lower?: Float64Array) => {
    const [array, field] = [given[name], `out.${name}`];
    if (!(array instanceof Float64Array)) refuseOption(field, "must be a Float64Array", array);
    checkLength(field, array.length, like);
    for (const key of [...INPUTS, "out.lower"]) {
      if (!overlap(array, key === "out.lower" ? lower : data[key])) continue;
      throw new CoversetError("invalid-option", `${field}: must not share memory with ${key}`);
    }
    return array;
  };
  const lower = read("lower");
  return [{ alpha }, { lower, upper: read("upper", lower) }];
}

/** @internal Bounds that C++ writes a chunk at a time, into `out` or into new arrays. */
export function writeBounds(
  rows: number,
  columns: number,
  bytesPerRow: number,
  write: (chunk: Frame, lower: Doubles, upper: Doubles) => void,
  out?: IntervalBuffers,
): IntervalBuffers {
  // A caller's arrays are written only once every row has passed. A rehearsal needs no memory,
  // where holding the results back would need as much as new arrays.
  if (out) {
    forEachChunk(rows, bytesPerRow, (chunk) => {
      const room = () => chunk.scratch(Float64Array, chunk.count * columns, columns);
      write(chunk, room(), room());
    });
  }
  const lower = out?.lower ?? new Float64Array(rows * columns);
  const upper = out?.upper ?? new Float64Array(rows * columns);
  forEachChunk(rows, bytesPerRow, (chunk) =>
    write(chunk, chunk.out(lower, columns), chunk.out(upper, columns)),
  );
  return { lower, upper };
}
