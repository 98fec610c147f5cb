import { refuse } from "../base/error.js";
import { type Block, call, type Frame, forEachChunk, NONE } from "../base/frame.js";
import { checkColumns, readMatrix } from "../base/inputs/arrays.js";
import { readWhole } from "../base/inputs/fields.js";
import type { Matrix } from "../base/inputs/types.js";
import core from "../generated/joint/joint_ellipsoids.js";
import { intervalRow, listRows } from "../sets/rows.js";
import { type Origin, Sets } from "../sets/sets.js";
import type { TargetRow } from "./boxes.js";

/** The points `center + factor · v` with `|v| <= radius`. */
export interface Ellipsoid {
  center: number[];
  /** The lower-triangular Cholesky factor of the covariance. */
  factor: number[][];
  radius: number;
}

/** @internal Rows end to end. `factors` and `radii` have one for each row, or one that all share. */
export interface EllipsoidParts {
  readonly targets: number;
  readonly centers: Float64Array;
  readonly factors: Float64Array;
  readonly radii: Float64Array;
}

/** Ellipsoids over several targets. `sizes` are volumes. */
export class Ellipsoids extends Sets<Ellipsoid, Matrix> {
  readonly targets: number;
  readonly #parts: EllipsoidParts;

  /** @internal */
  constructor(parts: EllipsoidParts, origin: Origin) {
    super(parts.centers.length / parts.targets, origin);
    this.targets = parts.targets;
    this.#parts = parts;
  }

  get sizes(): Float64Array {
    return this.#measure("ellipsoidVolumes");
  }

  /** The natural log of each volume, which many targets cannot take out of a number's range. */
  get logSizes(): Float64Array {
    return this.#measure("ellipsoidLogVolumes");
  }

  #measure(kernel: "ellipsoidVolumes" | "ellipsoidLogVolumes"): Float64Array {
    const sizes = new Float64Array(this.length);
    this.#forEachChunk((chunk, factors, radii) =>
      core()[kernel](factors, this.targets, radii, chunk.out(sizes)),
    );
    return sizes;
  }

  get empty(): Uint8Array {
    return new Uint8Array(this.length);
  }

  contains(y: Matrix): Uint8Array {
    const { targets, centers } = this.#parts;
    const outcomes = readMatrix(y, "y", this.rows);
    checkColumns(outcomes, targets, "one for each target");
    const contained = new Uint8Array(this.length);
    this.#forEachChunk((chunk, factors, radii) =>
      core().ellipsoidsContain(
        chunk.rows(centers, targets),
        factors,
        radii,
        chunk.input(outcomes),
        chunk.out(contained),
      ),
    );
    return contained;
  }

  /** For two targets: points around one row's ellipse, for drawing. None if it is unbounded. */
  outline(index: number, points?: number): [number, number][] {
    if (this.targets !== 2) refuse("outline", "needs exactly 2 targets", this.targets);
    const { center, factor, radius } = this.at(index);
    const count = readWhole(points, "points", 3, 100_000, 96);
    const [own, shape] = [Float64Array.from(center), Float64Array.from(factor.flat())];
    const flat = call((f) => core().outlineOfEllipse(f.all(own), f.all(shape), radius, count));
    return Array.from({ length: flat.length / 2 }, (_, i) => [flat[2 * i], flat[2 * i + 1]]);
  }

  /** A flat object for each target of the least box around each ellipsoid. See also `outline`. */
  toRows(): TargetRow[] {
    const rowsOf = ({ center, factor, radius }: Ellipsoid, row: number) =>
      center.map((middle, target) => {
        const reach = radius * Math.hypot(...factor[target]);
        return { ...intervalRow(row, middle - reach, middle + reach), target };
      });
    return listRows(this, rowsOf, this.targets);
  }

  /** @internal */
  protected item(row: number): Ellipsoid {
    const { targets, centers, factors, radii } = this.#parts;
    const line = (values: Float64Array, i: number) => [
      ...values.subarray(i * targets, (i + 1) * targets),
    ];
    const first = factors.length === targets ** 2 ? 0 : row * targets;
    const factor = Array.from({ length: targets }, (_, i) => line(factors, first + i));
    return { center: line(centers, row), factor, radius: radii[row] ?? radii[0] };
  }

  #forEachChunk(
    work: (chunk: Frame, factors: Block<Float64Array>, radii: Block<Float64Array>) => void,
  ): void {
    const { targets, factors, radii } = this.#parts;
    const size = targets ** 2;
    const shared = factors.length === size;
    call((frame) => {
      const one = shared ? frame.all(factors, size) : NONE;
      forEachChunk(this.length, 16 * targets + (shared ? 0 : 8 * size), (chunk) =>
        work(
          chunk,
          shared ? one : chunk.rows(factors, size),
          radii.length > 1 ? chunk.rows(radii) : chunk.all(radii),
        ),
      );
    });
  }
}
