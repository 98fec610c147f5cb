import { call } from "../base/frame.js";
import { readMatrix } from "../base/inputs/arrays.js";
import { readOptions, readSeed, readShare, readWhole } from "../base/inputs/fields.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { Matrix } from "../base/inputs/types.js";
import core from "../generated/diagnostics/worst_slab.js";
import type { Sets } from "../sets/sets.js";
import { rowsOf } from "./rows.js";

export interface SlabOptions {
  /** The least share of the rows in a slab. Default 0.1. */
  share?: number;
  /** Random directions to try, beside each feature's own. Default 200. */
  directions?: number;
  seed?: number;
}

/** The rows with `min <= direction . features <= max`. */
export interface Slab {
  /** Measured on rows that the search never saw. Undefined if none of them is in the slab. */
  coverage: number | undefined;
  /** How many rows that is. */
  count: number;
  direction: Float64Array;
  min: number;
  max: number;
}

/** Searches up to half the rows for the slab that is covered worst, and measures it on the rest. */
export function worstSlabCoverage<Truth>(
  sets: Sets<unknown, Truth>,
  y: Truth,
  features: Matrix,
  options?: SlabOptions,
): Slab {
  const matrix = readMatrix(features, "features", rowsOf(sets));
  checkLimit("features", "heldValues", matrix.length * matrix.columns);
  const fields = readOptions(options, ["share", "directions", "seed"]);
  const share = readShare(fields.share, "share", 0.1);
  const directions = readWhole(fields.directions, "directions", 0, 100_000, 200);
  const seed = readSeed(fields.seed);
  const contained = sets.contains(y);
  const { direction, range, count, covered } = call((frame) =>
    core().worstSlab(frame.input(matrix), frame.all(contained), { share, directions, seed }),
  );
  const [min, max] = range;
  return { coverage: count > 0 ? covered / count : undefined, count, direction, min, max };
}
