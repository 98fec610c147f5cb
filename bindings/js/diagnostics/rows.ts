import { refuse } from "../base/error.js";
import type { Sized } from "../base/inputs/arrays.js";
import { Sets } from "../sets/sets.js";

/** The rows of a result, which the other arguments must match. */
export function rowsOf(sets: unknown): Sized {
  if (!(sets instanceof Sets)) refuse("sets", "must be a result of predict", sets);
  return { field: "the sets", length: sets.length };
}
