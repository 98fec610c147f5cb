import { CoversetError, place, refuse } from "../base/error.js";
import type { Sized } from "../base/inputs/arrays.js";
import { asIndex, readLabel, readLabelList } from "../base/inputs/labels.js";
import type { Labels } from "../base/inputs/types.js";
import type { Clustered } from "./types.js";

export interface Folded extends Clustered {
  /** Each row's fold, from 0. Without it every row, or cluster, is its own fold: jackknife+. */
  folds?: Labels;
}

/** @internal */
export function refuseCompact(): never {
  const rule = "cannot be used with compact(): each new row is compared with every score";
  throw new CoversetError("invalid-input", `folds: ${rule}`);
}

/** @internal */
export function readFolds(value: unknown, like: Sized): Int32Array | undefined {
  if (value === undefined) return undefined;
  const folds = new Int32Array(like.length);
  const list = readLabelList(value, "folds", like);
  for (let row = 0; row < folds.length; row++) {
    const fold = asIndex(readLabel(list[row], "folds", row));
    if (!(fold >= 0 && fold < folds.length)) {
      refuse(
        place("folds", row),
        "must be a whole number from 0, below the number of rows",
        list[row],
      );
    }
    folds[row] = fold;
  }
  return folds;
}
