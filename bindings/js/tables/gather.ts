// Puts the sets of several batches back in the order of the rows. Where a batch has several
// results, a row gets their union.
import type { Warning } from "../base/error.js";
import { Intervals, newBounds } from "../sets/intervals.js";
import type { Origin, Sets } from "../sets/sets.js";

export type AnySets = Sets<unknown, never>;

export interface Piece<Result> {
  readonly rows: Int32Array;
  readonly results: readonly Result[];
}

/** @internal Puts one shape of set together. The caller names it, so an app ships only its own. */
export type Unite<Result> = (
  length: number,
  pieces: readonly Piece<Result>[],
  origin: Origin,
) => Result;

export function distinct(warnings: readonly Warning[]): Warning[] {
  return [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
}

/** @internal */
export function uniteIntervals(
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

/** Finds each row's results, and its place in them. */
export function sourcesOfRows<Result>(
  length: number,
  pieces: readonly Piece<Result>[],
): (row: number) => readonly [readonly Result[], number] {
  const [pieceOf, placeOf] = [new Int32Array(length), new Int32Array(length)];
  pieces.forEach(({ rows }, piece) => {
    rows.forEach((row, at) => {
      pieceOf[row] = piece;
      placeOf[row] = at;
    });
  });
  return (row) => [pieces[pieceOf[row]].results, placeOf[row]];
}

/** @internal */
export function gather<Result extends AnySets>(
  length: number,
  pieces: readonly Piece<Result>[],
  more: readonly Warning[],
  unite: Unite<Result>,
): Result {
  const first = pieces[0].results[0];
  if (pieces.length === 1 && pieces[0].results.length === 1) {
    if (more.length > 0) first.warnings.push(...more);
    return first;
  }
  const all = pieces.flatMap((piece) => piece.results);
  return unite(length, pieces, {
    alpha: first.alpha,
    warnings: () => distinct([...all.flatMap((sets) => sets.warnings), ...more]),
  });
}
