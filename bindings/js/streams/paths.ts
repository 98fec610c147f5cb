// The values of one prediction or outcome, which for a path are lists with an entry for each step.
import { CoversetError, refuse } from "../base/error.js";
import { call } from "../base/frame.js";
import { isList, type Numbers, readVector, type Sized } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import type { AdaptiveConformal as Native } from "../generated/types.js";
import { part } from "./reply.js";
import { MOST } from "./tracker-settings.js";

/** Read `native` only after the input has been copied: a getter there may dispose of it. */
export interface Owner {
  readonly native: Native;
}

/** Refuses a field that does not go with the one that was given. */
export function refuseBeside(data: Fields, given: string, others: readonly string[]): void {
  for (const other of others) {
    if (other === given || data[other] === undefined) continue;
    throw new CoversetError("invalid-input", `data: takes ${given} or ${other}, but not both`);
  }
}

/** C++ checks its value. */
export function readValue(value: unknown, field: string): number {
  return typeof value === "number" ? value : refuse(field, "must be a finite number", value);
}

/** With NaN for each outcome that has not arrived. What is not a list is left to be refused. */
export function markGaps(y: unknown): unknown {
  return Array.isArray(y) && y.length <= limits.rows ? Array.from(y, (value) => value ?? NaN) : y;
}

export function readOutcomes(y: unknown, like?: Sized): Numbers {
  return readVector(markGaps(y), "y", like);
}

/** The ends of a path at every level: all steps of one level, and then of the next. */
export interface IssuedSteps {
  id: number;
  stamp: number;
  lower: number[];
  upper: number[];
  empty: boolean[];
}

export function predictPath(
  owner: Owner,
  fields: Fields,
  band: boolean,
  series: number,
  levels: number,
): IssuedSteps {
  const field = band ? "lower" : "prediction";
  refuseBeside(fields, `a list as ${field}`, ["step"]);
  const first = readVector(fields[field], field);
  const { length } = first;
  if (length < 1 || length > MOST) refuse(field, `must have 1 to ${MOST} steps`, length);
  const { scale = 1 } = fields;
  const lower = first.toFloat64();
  const upper = band ? readVector(fields.upper, "upper", first).toFloat64() : lower;
  const scales = isList(scale)
    ? readVector(scale, "scale", first).toFloat64()
    : new Float64Array(length).fill(readValue(scale, "scale"));
  return call((frame) => {
    const low = frame.scratch(Float64Array, levels * length);
    const high = frame.scratch(Float64Array, levels * length);
    const empty = frame.scratch(Uint8Array, levels * length);
    const rows = [frame.all(lower), frame.all(upper), frame.all(scales)] as const;
    const reply = owner.native.predictPath(...rows, !band, series, low, high, empty);
    return {
      id: part(reply, 0),
      stamp: part(reply, 1),
      lower: [...frame.read(low)],
      upper: [...frame.read(high)],
      empty: [...frame.read(empty)].map(Boolean),
    };
  });
}
