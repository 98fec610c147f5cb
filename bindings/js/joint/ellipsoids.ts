import { refuse } from "../base/error.js";
import { type Block, call, type Frame, forEachChunk } from "../base/frame.js";
import { checkColumns, readMatrix } from "../base/inputs/arrays.js";
import { readWhole } from "../base/inputs/fields.js";
import type { Matrix } from "../base/inputs/types.js";
import { jointCore } from "../distributions/core.js";
import { type Origin, Sets } from "../sets/sets.js";

/** The points `center + factor · v` with `|v| <= radius`. */
export interface Ellipsoid {
  center: number[];
  /** The lower-triangular Cholesky factor of the covariance. */
  factor: number[][];
  radius: number;
}

/** @internal Rows end to end. `factors` has one for each row, or one that all share. */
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
    super(parts.radii.length, origin);
    this.targets = parts.targets;
    this.#parts = parts;
  }

  get sizes(): Float64Array {
    const sizes = this.logSizes;
    forEachChunk(this.length, 16, (chunk) =>
      jointCore().volumesFromLogs(chunk.rows(sizes), chunk.out(sizes)),
    );
    return sizes;
  }

  /** The natural log of each volume, which many targets cannot take out of a number's range. */
  get logSizes(): Float64Array {
    const { targets, radii } = this.#parts;
    const logs = new Float64Array(this.length);
    this.#forEachChunk((chunk, factors) => {
      jointCore().ellipsoidLogVolumes(factors, targets, chunk.rows(radii), chunk.out(logs));
    });
    return logs;
  }

  get empty(): Uint8Array {
    return new Uint8Array(this.length);
  }

  contains(y: Matrix): Uint8Array {
    const { targets, centers, radii } = this.#parts;
    const outcomes = readMatrix(y, "y", this.rows);
    checkColumns(outcomes, targets, "one for each target");
    const distances = new Float64Array(this.length);
    this.#forEachChunk((chunk, factors) => {
      const [own, points] = [chunk.rows(centers, targets), chunk.input(outcomes)];
      jointCore().checkPredictionsAndY(own, points);
      jointCore().mahalanobisDistances(points, own, factors, chunk.out(distances));
    });
    return new Uint8Array(this.length).map((_, row) => Number(distances[row] <= radii[row]));
  }

  /** For two targets: points around one row's ellipse, for drawing. None if it is unbounded. */
  outline(index: number, points?: number): [number, number][] {
    if (this.targets !== 2) refuse("outline", "needs exactly 2 targets", this.targets);
    const { center, factor, radius } = this.at(index);
    const count = readWhole(points, "points", 3, 100_000, 96);
    const flat = new Float64Array(radius < Infinity ? 2 * count : 0);
    const [own, shape] = [Float64Array.from(center), Float64Array.from(factor.flat())];
    call((f) => jointCore().ellipseOutline(f.all(own), f.all(shape), radius, f.out(flat, 2)));
    return Array.from({ length: flat.length / 2 }, (_, i) => [flat[2 * i], flat[2 * i + 1]]);
  }

  /** @internal */
  protected item(row: number): Ellipsoid {
    const { targets, centers, factors, radii } = this.#parts;
    const line = (values: Float64Array, i: number) => [
      ...values.subarray(i * targets, (i + 1) * targets),
    ];
    const first = factors.length === targets ** 2 ? 0 : row * targets;
    const factor = Array.from({ length: targets }, (_, i) => line(factors, first + i));
    return { center: line(centers, row), factor, radius: radii[row] };
  }

  #forEachChunk(work: (chunk: Frame, factors: Block) => void): void {
    const { targets, factors } = this.#parts;
    const size = targets ** 2;
    const shared = factors.length === size;
    forEachChunk(this.length, 16 * targets + (shared ? 0 : 8 * size), (chunk) => {
      work(chunk, shared ? chunk.pinned(factors, size) : chunk.rows(factors, size));
    });
  }
}
