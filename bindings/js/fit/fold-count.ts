import { refuse } from "../base/error.js";
import { readWhole } from "../base/inputs/fields.js";

const MAX_FOLDS = 100;

/** The `folds` option of a table with this many rows. A small table gets fewer than the default. */
export function readFoldCount(value: unknown, rows = Infinity): number {
  const least = readWhole(value, "folds", 2, MAX_FOLDS, 2);
  if (rows < least) refuse("features", `must have at least ${least} rows, one for each fold`, rows);
  return value === undefined ? 5 : least;
}
