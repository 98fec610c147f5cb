// The values of one prediction or outcome, which for a path are lists with an entry for each step.
import { CoversetError, refuse } from "../base/error.js";
import { call } from "../base/frame.js";
import { isList, type Numbers, readVector, type Sized } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import type { AdaptiveConformal as Native } from "../generated/types.js";
import { part } from "./reply.js";
import { readStep } from "./series.js";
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

type OfLevel = (level: number) => unknown;

/** Issues a path, or one band at any step, at every level. */
export function predictPath(
  owner: Owner,
  fields: Fields,
  band: boolean,
  series: number,
  levels: number,
): { id: number; stamp: number; lower: OfLevel; upper: OfLevel; empty: OfLevel } {
  const field = band ? "lower" : "prediction";
  const given = fields[field];
  const path = isList(given);
  if (path) refuseBeside(fields, `a list as ${field}`, ["step"]);
  const step = path ? 0 : readStep(fields.step, 1);
  const like = { field, length: path ? given.length : 1 };
  const { length } = like;
  if (length < 1 || length > MOST) refuse(field, `must have 1 to ${MOST} steps`, length);
  const read = (value: unknown, name: string, list: boolean): number[] => {
    if (list) return [...readVector(value, name, like).toFloat64()];
    return new Array(length).fill(readValue(value, name));
  };
  const { scale = 1 } = fields;
  const lower = read(given, field, path);
  const upper = band ? read(fields.upper, "upper", path) : lower;
  const scales = read(scale, "scale", path && isList(scale));
  return call((frame) => {
    const load = (values: number[]) => frame.all(Float64Array.from(values));
    const low = frame.scratch(Float64Array, levels * length);
    const high = frame.scratch(Float64Array, levels * length);
    const empty = frame.scratch(Uint8Array, levels * length);
    const rows = [load(lower), load(upper), load(scales)] as const;
    const reply = owner.native.predictPath(...rows, !band, series, step, low, high, empty);
    const ofLevel = (all: unknown[]): OfLevel =>
      path ? (level) => all.slice(level * length, (level + 1) * length) : (level) => all[level];
    return {
      id: part(reply, 0),
      stamp: part(reply, 1),
      lower: ofLevel([...frame.read(low)]),
      upper: ofLevel([...frame.read(high)]),
      empty: ofLevel([...frame.read(empty)].map(Boolean)),
    };
  });
}
