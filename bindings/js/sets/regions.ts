import { type Block, type Frame, forEachChunk } from "../base/frame.js";
import { readVector } from "../base/inputs/arrays.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { Range, Vector } from "../base/inputs/types.js";
import core from "../generated/sets/regions.js";
import type { RegionPieces } from "../generated/types.js";
import { Intervals, newBounds } from "./intervals.js";
import { type IntervalRow, intervalRow, listRows } from "./rows.js";
import { type Origin, Sets } from "./sets.js";

/** Sets on the line that come in pieces. `at(i)` gives sorted, disjoint `[lower, upper]` pairs. */
export class Regions extends Sets<[number, number][], Vector> {
  readonly #pieces: RegionPieces;
  readonly #range: Range;
  #sizes: Float64Array | undefined;

  /** @internal */
  constructor(pieces: RegionPieces, range: Range, origin: Origin) {
    super(pieces.starts.length - 1, origin);
    this.#pieces = pieces;
    this.#range = range;
  }

  /** @internal Each row gets the largest of the nested sets at one place of some results. */
  static union(
    length: number,
    sourcesOf: (row: number) => readonly [readonly Regions[], number],
    origin: Origin,
  ): Regions {
    const ends: number[] = [];
    const open: number[] = [];
    const starts = new Int32Array(length + 1);
    for (let row = 0; row < length; row++) {
      const [results, at] = sourcesOf(row);
      const own = results.reduce((a, b) => (b.sizes[at] > a.sizes[at] ? b : a)).#pieces;
      for (let k = own.starts[at]; k < own.starts[at + 1]; k++) {
        ends.push(own.ends[2 * k], own.ends[2 * k + 1]);
        open.push(own.open[k]);
      }
      starts[row + 1] = open.length;
    }
    return new Regions(
      { ends: Float64Array.from(ends), open: Uint8Array.from(open), starts },
      sourcesOf(0)[0][0].#range,
      origin,
    );
  }

  get sizes(): Float64Array {
    if (this.#sizes) return this.#sizes;
    const sizes = new Float64Array(this.length);
    this.#forEachChunk((chunk, ends, starts) => core().regionSizes(ends, starts, chunk.out(sizes)));
    this.#sizes = sizes;
    return sizes;
  }

  get empty(): Uint8Array {
    const { starts } = this.#pieces;
    return new Uint8Array(this.length).map((_, row) => Number(starts[row] === starts[row + 1]));
  }

  contains(y: Vector): Uint8Array {
    const outcomes = readVector(y, "y", this.rows);
    const contained = new Uint8Array(this.length);
    const all = this.#pieces;
    this.#forEachChunk((chunk, ends, starts) => {
      const open = chunk.all(all.open.subarray(all.starts[chunk.start], all.starts[chunk.end]));
      core().regionsContain(ends, open, starts, chunk.input(outcomes), chunk.out(contained));
    });
    return contained;
  }

  /** The least interval around each set. It covers at least as often. */
  hull(): Intervals {
    const bounds = newBounds(this.length);
    this.#forEachChunk((chunk, ends, starts) => {
      core().regionHulls(
        ends,
        starts,
        [...this.#range],
        chunk.out(bounds.lower),
        chunk.out(bounds.upper),
        chunk.out(bounds.empty),
      );
    });
    return new Intervals(bounds, { alpha: this.alpha, warnings: () => [...this.warnings] });
  }

  /** A flat object for each piece, for a chart or a table. */
  toRows(): IntervalRow[] {
    return listRows(this, (pieces, row) =>
      pieces.length ? pieces.map((ends) => intervalRow(row, ...ends)) : [intervalRow(row)],
    );
  }

  /** @internal */
  protected item(row: number): [number, number][] {
    const { ends, starts } = this.#pieces;
    const pieces: [number, number][] = [];
    for (let k = starts[row]; k < starts[row + 1]; k++) pieces.push([ends[2 * k], ends[2 * k + 1]]);
    return pieces;
  }

  #forEachChunk(
    work: (chunk: Frame, ends: Block<Float64Array>, starts: Block<Int32Array>) => void,
  ): void {
    const { ends, starts } = this.#pieces;
    forEachChunk(this.length, 64, (chunk) => {
      const own = ends.subarray(2 * starts[chunk.start], 2 * starts[chunk.end]);
      work(chunk, chunk.all(own, 2), chunk.all(starts.subarray(chunk.start, chunk.end + 1)));
    });
  }
}

function joinPieces(parts: readonly RegionPieces[]): RegionPieces {
  const count = parts.reduce((total, part) => total + part.open.length, 0);
  const rows = parts.reduce((total, part) => total + part.starts.length - 1, 0);
  const [ends, open] = [new Float64Array(2 * count), new Uint8Array(count)];
  const starts = new Int32Array(rows + 1);
  let row = 0;
  for (const part of parts) {
    const first = starts[row];
    ends.set(part.ends, 2 * first);
    open.set(part.open, first);
    for (let i = 1; i < part.starts.length; i++) starts[++row] = first + part.starts[i];
  }
  return { ends, open, starts };
}

/**
 * @internal The regions that `write` adds a run of rows at a time, as WebAssembly memory cannot hold
 * the pieces of every row.
 */
export function collectRegions(
  range: Range,
  origin: Origin,
  write: (add: (part: RegionPieces) => void) => void,
): Regions {
  const parts: RegionPieces[] = [];
  let count = 0;
  write((part) => {
    count += part.ends.length;
    checkLimit("the ends of the sets' pieces", "values", count);
    parts.push(part);
  });
  return new Regions(parts.length === 1 ? parts[0] : joinPieces(parts), range, origin);
}
