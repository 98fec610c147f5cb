// The rows of a study, as users pass them.
import { place, refuse } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { checkLength, readList, readVector, type Sized } from "../base/inputs/arrays.js";
import type { Vector } from "../base/inputs/types.js";
import core from "../generated/causal/treatment_effects.js";
import type { RawTable } from "../learners/raw-table.js";
import type { TableData } from "../tables/fit-options.js";

export interface Units extends Omit<TableData, "groups" | "weights"> {
  /** Each row's chance of being treated. Give it in every call, or in none to have it fitted. */
  propensities?: Vector;
}

export interface ObservedUnits extends Units {
  treated: readonly boolean[] | Vector;
  y: Vector;
}

/** @internal */
export interface ReadUnits {
  readonly table: RawTable;
  readonly propensities: Float64Array;
  readonly times: Float64Array | undefined;
}

/** @internal */
export function readTreated(value: unknown, like: Sized): Uint8Array {
  const list = readList(value, "treated", "an array of booleans, or of 0 and 1");
  checkLength("treated", list.length, like);
  return new Uint8Array(list.length).map((_, row) => {
    const flag = list[row];
    return typeof flag === "boolean" || flag === 0 || flag === 1
      ? Number(flag)
      : refuse(place("treated", row), "must be true, false, 1 or 0", flag);
  });
}

/** @internal */
export function unitsInArm(treated: Uint8Array, treatedArm: boolean): Int32Array {
  return call((frame) => core().TreatmentEffects.unitsInArm(frame.all(treated), treatedArm));
}

/** @internal */
export function readPropensities(value: unknown, like: Sized): Float64Array {
  const propensities = readVector(value, "propensities", like).toFloat64();
  // Checks every row now, so that an error names the user's own row.
  forEachChunk(like.length, 8, (chunk) => core().checkPropensities(chunk.rows(propensities)));
  return propensities;
}
