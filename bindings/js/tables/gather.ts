// Puts the sets of several batches back in the order of the rows. Where a batch has several
// results, a row gets their union.
import type { Warning } from "../base/error.js";
import { Intervals, newBounds } from "../sets/intervals.js";
import { LabelSets } from "../sets/label-sets.js";
import { Regions } from "../sets/regions.js";
import type { Origin, Sets } from "../sets/sets.js";

export type AnySets = Sets<unknown, never>;

export interface Piece<Result> {
  readonly rows: Int32Array;
  readonly results: readonly Result[];
}

export function distinct(warnings: readonly Warning[]): Warning[] {
  return [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
}

function gatherIntervals(
  length: number,
  pieces: readonly Piece<Intervals>[],
  origin: Origin,
): Intervals {
  const { lower, upper, empty } = newBounds(length);
  empty.fill(1);
  for (const { rows, results } of pieces) {
    for (const result of results) {
      const none = result.empty;
      rows.forEach((row, at) => {
        if (none[at] > empty[row]) return;
        lower[row] = empty[row] ? result.lower[at] : Math.min(lower[row], result.lower[at]);
        upper[row] = empty[row] ? result.upper[at] : Math.max(upper[row], result.upper[at]);
        empty[row] = none[at];
      });
    }
  }
  return new Intervals({ lower, upper, empty }, origin);
}

export function gather<Result extends AnySets>(
  length: number,
  pieces: readonly Piece<Result>[],
  more: readonly Warning[],
): Result {
  const all = pieces.flatMap((piece) => piece.results);
  const [first] = all;
  if (all.length === 1) {
    first.warnings.push(...more);
    return first;
  }
  const origin = {
    alpha: first.alpha,
    warnings: () => distinct([...all.flatMap((sets) => sets.warnings), ...more]),
  };
  const as = <Kind>() => pieces as readonly Piece<unknown>[] as Piece<Kind>[];
  if (first instanceof Intervals) return gatherIntervals(length, as(), origin) as AnySets as Result;
  const [pieceOf, placeOf] = [new Int32Array(length), new Int32Array(length)];
  pieces.forEach(({ rows }, piece) => {
    rows.forEach((row, at) => {
      pieceOf[row] = piece;
      placeOf[row] = at;
    });
  });
  const sourcesOf = <Kind>(row: number) =>
    [as<Kind>()[pieceOf[row]].results, placeOf[row]] as const;
  const gathered =
    first instanceof Regions
      ? Regions.union(length, sourcesOf, origin)
      : LabelSets.union(length, sourcesOf, origin);
  return gathered as AnySets as Result;
}
