import { forEachChunk } from "../base/frame.js";
import { checkColumns, readMatrix } from "../base/inputs/arrays.js";
import type { Matrix } from "../base/inputs/types.js";
import core from "../generated/joint/joint_boxes.js";
import { type IntervalRow, intervalRow, listRows } from "../sets/rows.js";
import { type Origin, Sets } from "../sets/sets.js";

/** The bounds of each target, ends included. */
export interface Box {
  lower: number[];
  upper: number[];
}

/** How far one set reaches along one target. */
export interface TargetRow extends IntervalRow {
  /** The target's column, from 0. */
  target: number;
}

/** Boxes over several targets. `sizes` are volumes. */
export class Boxes extends Sets<Box, Matrix> {
  readonly targets: number;
  /** Rows end to end, with a value for each target. */
  readonly lower: Float64Array;
  readonly upper: Float64Array;

  /** @internal */
  constructor(lower: Float64Array, upper: Float64Array, targets: number, origin: Origin) {
    super(lower.length / targets, origin);
    this.targets = targets;
    this.lower = lower;
    this.upper = upper;
  }

  get sizes(): Float64Array {
    return this.#measure("boxVolumes");
  }

  /** The natural log of each volume, which many targets cannot take out of a number's range. */
  get logSizes(): Float64Array {
    return this.#measure("boxLogVolumes");
  }

  #measure(kernel: "boxVolumes" | "boxLogVolumes"): Float64Array {
    const { lower, upper, targets } = this;
    const sizes = new Float64Array(this.length);
    forEachChunk(this.length, 16 * targets, (chunk) => {
      core()[kernel](chunk.rows(lower, targets), chunk.rows(upper, targets), chunk.out(sizes));
    });
    return sizes;
  }

  get empty(): Uint8Array {
    return new Uint8Array(this.length);
  }

  contains(y: Matrix): Uint8Array {
    const { lower, upper, targets } = this;
    const outcomes = readMatrix(y, "y", this.rows);
    checkColumns(outcomes, targets, "one for each target");
    const contained = new Uint8Array(this.length);
    forEachChunk(this.length, 24 * targets, (chunk) => {
      core().boxesContain(
        chunk.rows(lower, targets),
        chunk.rows(upper, targets),
        chunk.input(outcomes),
        chunk.out(contained),
      );
    });
    return contained;
  }

  /** A flat object for each target of each box, for a chart or a table. */
  toRows(): TargetRow[] {
    const rowsOf = ({ lower, upper }: Box, row: number) =>
      lower.map((end, target) => ({ ...intervalRow(row, end, upper[target]), target }));
    return listRows(this, rowsOf, this.targets);
  }

  /** @internal */
  protected item(row: number): Box {
    const own = (bounds: Float64Array) => [
      ...bounds.subarray(row * this.targets, (row + 1) * this.targets),
    ];
    return { lower: own(this.lower), upper: own(this.upper) };
  }
}
