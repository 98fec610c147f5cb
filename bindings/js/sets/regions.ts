import { type Block, call, type Frame, forEachChunk } from "../base/frame.js";
import { readVector } from "../base/inputs/arrays.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { Range, Vector } from "../base/inputs/types.js";
import { distributionCore } from "../distributions/core.js";
import { withObject } from "../legacy/handle.js";
import { Intervals, newBounds } from "./intervals.js";
import { type Origin, Sets } from "./sets.js";

interface Pieces {
  readonly ends: Float64Array;
  /** 1 for a piece that leaves out its upper end, as a bin does. */
  readonly open: Uint8Array;
  readonly starts: Int32Array;
  readonly range: Range;
}

/** Sets on the line that come in pieces. `at(i)` gives sorted, disjoint `[lower, upper]` pairs. */
export class Regions extends Sets<[number, number][], Vector> {
  readonly #pieces: Pieces;
  #sizes: Float64Array | undefined;

  /** @internal */
  constructor(pieces: Pieces, origin: Origin) {
    super(pieces.starts.length - 1, origin);
    this.#pieces = pieces;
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
    const { range } = sourcesOf(0)[0][0].#pieces;
    return new Regions(
      { ends: Float64Array.from(ends), open: Uint8Array.from(open), starts, range },
      origin,
    );
  }

  get sizes(): Float64Array {
    if (this.#sizes) return this.#sizes;
    const sizes = new Float64Array(this.length);
    this.#forEachChunk((chunk, ends, starts) =>
      distributionCore().regionSizes(ends, starts, chunk.out(sizes)),
    );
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
      distributionCore().regionsContain(
        ends,
        open,
        starts,
        chunk.input(outcomes),
        chunk.out(contained),
      );
    });
    return contained;
  }

  /** The least interval around each set. It covers at least as often. */
  hull(): Intervals {
    const bounds = newBounds(this.length);
    this.#forEachChunk((chunk, ends, starts) => {
      distributionCore().regionHulls(
        ends,
        starts,
        ...this.#pieces.range,
        chunk.out(bounds.lower),
        chunk.out(bounds.upper),
        chunk.out(bounds.empty),
      );
    });
    return new Intervals(bounds, { alpha: this.alpha, warnings: () => [...this.warnings] });
  }

  /** @internal */
  protected item(row: number): [number, number][] {
    const { ends, starts } = this.#pieces;
    const pieces: [number, number][] = [];
    for (let k = starts[row]; k < starts[row + 1]; k++) pieces.push([ends[2 * k], ends[2 * k + 1]]);
    return pieces;
  }

  #forEachChunk(work: (chunk: Frame, ends: Block, starts: Block) => void): void {
    const { ends, starts } = this.#pieces;
    forEachChunk(this.length, 64, (chunk) => {
      const own = ends.subarray(2 * starts[chunk.start], 2 * starts[chunk.end]);
      work(chunk, chunk.all(own, 2), chunk.all(starts.subarray(chunk.start, chunk.end + 1)));
    });
  }
}

function joinPieces(parts: readonly Pieces[], range: Range): Pieces {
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
  return { ends, open, starts, range };
}

/**
 * @internal The regions that `write` adds to a RegionWriter, row by row. It must `drain` the
 * writer after each run of rows, as WebAssembly memory cannot hold the pieces of every row.
 */
export function collectRegions(
  range: Range,
  origin: Origin,
  write: (writer: number, drain: () => void) => void,
): Regions {
  const parts: Pieces[] = [];
  let count = 0;
  withObject(distributionCore().newRegionWriter(...range), (writer) => {
    const drain = () =>
      call((frame) => {
        const [ends, open, starts] = [Float64Array, Uint8Array, Int32Array].map((kind) =>
          frame.list(kind),
        );
        distributionCore().takeRegions(writer, ends, open, starts);
        const part: Pieces = {
          ends: frame.read(ends),
          open: frame.read(open),
          starts: frame.read(starts),
          range,
        };
        count += part.ends.length;
        checkLimit("the ends of the sets' pieces", "values", count);
        parts.push(part);
      });
    write(writer, drain);
  });
  return new Regions(parts.length === 1 ? parts[0] : joinPieces(parts, range), origin);
}
