// A caller's own arrays for the bounds of intervals, which spare a large call its new memory.
import { CoversetError } from "../base/error.js";
import { checkLength, isTensor, type Sized } from "../base/inputs/arrays.js";
import { type Fields, readFields, refuseOption } from "../base/inputs/fields.js";
import type { PredictOptions } from "../calibration/types.js";

export interface IntervalBuffers {
  lower: Float64Array;
  upper: Float64Array;
}

export interface IntervalOptions extends PredictOptions {
  /**
   * Arrays with a place for each row, which are filled and become the result's `lower` and `upper`.
   * They may not share memory with each other or with the data. A call that throws leaves them as
   * they were.
   */
  out?: IntervalBuffers;
}

function overlap(a: ArrayBufferView, b: unknown): boolean {
  return (
    ArrayBuffer.isView(b) &&
    a.buffer === b.buffer &&
    Math.max(a.byteOffset, b.byteOffset) <
      Math.min(a.byteOffset + a.byteLength, b.byteOffset + b.byteLength)
  );
}

/** @internal */
export function readBuffers(value: unknown, data: Fields, like: Sized): IntervalBuffers {
  const given = readFields(value, "out", ["lower", "upper"]);
  const read = (name: string, others: Fields) => {
    const [array, field] = [given[name], `out.${name}`];
    if (!(array instanceof Float64Array)) refuseOption(field, "must be a Float64Array", array);
    checkLength(field, array.length, like);
    for (const key in others) {
      const other = others[key];
      if (!overlap(array, isTensor(other) ? other.data : other)) continue;
      throw new CoversetError("invalid-option", `${field}: must not share memory with ${key}`);
    }
    return array;
  };
  const lower = read("lower", data);
  return { lower, upper: read("upper", { ...data, "out.lower": lower }) };
}
