import { callBack, place, refuse, type Warning } from "../base/error.js";
import { call, forEachChunk, type RowSource, type Typed } from "../base/frame.js";
import { checkColumns, readMatrix, readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  readEither,
  readFields,
  readOptions,
  readPositive,
  readWhole,
} from "../base/inputs/fields.js";
import { checkLimit, limits } from "../base/inputs/limits.js";
import type { Matrix, Vector } from "../base/inputs/types.js";
import { type Saved, save, savedArray } from "../base/saving.js";
import { countClusters, readClusters, sharesOf } from "../calibration/clusters.js";
import type { Clustered, PredictOptions } from "../calibration/types.js";
import { tablesCore } from "../tables/core.js";

/** A loss must not rise along `lambdas`, which run from the boldest setting to the safest. */
export type RiskData = { lambdas: Vector } & Clustered &
  (
    | { /** A row for each example and a column for each lambda. */ losses: Matrix }
    | { loss(lambda: number, row: number): number; length: number }
  );

export interface RiskOptions {
  /** The most that the expected loss may be. Default 0.1. */
  alpha?: number;
  /** The most that one loss can be. Default 1. */
  bound?: number;
}

function readLambdas(value: unknown): Float64Array {
  const lambdas = readVector(value, "lambdas").toFloat64();
  if (lambdas.length === 0) refuse("lambdas", "must have at least 1 value", 0);
  const direction = Math.sign(lambdas[1] - lambdas[0]);
  lambdas.forEach((lambda, i) => {
    const inOrder = i === 0 ? !Number.isNaN(lambda) : (lambda - lambdas[i - 1]) * direction > 0;
    if (!inOrder) refuse(place("lambdas", i), "must keep rising, or keep falling", lambda);
  });
  return lambdas;
}

function readLosses(fields: Fields, lambdas: Float64Array): RowSource {
  if (readEither(fields, "losses", "loss") === "losses") {
    const losses = readMatrix(fields.losses, "losses");
    checkColumns(losses, lambdas.length, "one for each of the lambdas");
    return losses;
  }
  const { loss } = fields;
  if (typeof loss !== "function")
    refuse("loss", "must be a function (lambda, row) => number", loss);
  const length = readWhole(fields.length, "length", 0, limits.rows);
  checkLimit("loss", "values", length * lambdas.length);
  const copyRows = (start: number, end: number, to: Typed, offset: number) => {
    for (let row = start, at = offset; row < end; row++) {
      for (let column = 0; column < lambdas.length; column++) {
        const value: unknown = callBack("loss", () => loss(lambdas[column], row));
        to[at++] =
          typeof value === "number"
            ? value
            : refuse(place("loss", row, column), "must return a number", value);
      }
    }
  };
  return { length, columns: lambdas.length, kind: Float64Array, copyRows };
}

/** Conformal risk control: the boldest setting whose expected loss on a new row is at most alpha. */
export class RiskControl {
  /** @internal */
  static readonly kind = "RiskControl";
  readonly alpha: number;
  readonly bound: number;
  /** The number of calibration rows, or of clusters if they were given. */
  readonly size: number;
  /** The setting to use. If none is safe, it is infinite, beyond the safe end of `lambdas`. */
  readonly lambda: number;
  readonly #lambdas: Float64Array;
  readonly #totals: Float64Array;

  private constructor(lambdas: Float64Array, totals: Float64Array, size: number, options: Fields) {
    this.alpha = readPositive(options.alpha, "alpha", 0.1);
    this.bound = readPositive(options.bound, "bound", 1);
    this.size = size;
    this.#lambdas = lambdas;
    this.#totals = totals;
    this.lambda = this.threshold();
  }

  static calibrate(data: RiskData, options?: RiskOptions): RiskControl {
    const fields = readFields(data, "data", ["lambdas", "losses", "loss", "length", "clusters"]);
    const settings = readOptions(options, ["alpha", "bound"]);
    const bound = readPositive(settings.bound, "bound", 1);
    const lambdas = readLambdas(fields.lambdas);
    const losses = readLosses(fields, lambdas);
    const clusters = readClusters(fields.clusters, { field: "the losses", length: losses.length });
    const shares = sharesOf(clusters);
    const totals = new Float64Array(lambdas.length);
    call((frame) => {
      const running = frame.copyBack(frame.all(totals), totals);
      forEachChunk(losses.length, 8 * lambdas.length, (chunk) =>
        tablesCore().addLosses(chunk.input(losses), bound, running, chunk.rows(shares)),
      );
    });
    return new RiskControl(lambdas, totals, countClusters(losses.length, clusters), settings);
  }

  /** @internal */
  static fromState(state: Fields): RiskControl {
    const lambdas = readLambdas(state.lambdas);
    const totals = savedArray(state.totals, "totals", Float64Array, lambdas.length);
    return new RiskControl(lambdas, totals, readWhole(state.size, "size", 0, limits.rows), state);
  }

  /** The mean calibration loss at each of the lambdas. */
  get risks(): Float64Array {
    return this.#totals.map((total) => total / this.size);
  }

  get warnings(): Warning[] {
    if (this.#firstSafe(this.alpha) < this.#lambdas.length) return [];
    const message = `No lambda keeps the risk at ${this.alpha} with ${this.size} calibration rows, so lambda is infinite. Add rows or safer lambdas, or raise alpha.`;
    return [{ code: "risk-not-controlled", message }];
  }

  /** `lambda` at another alpha, without calibrating again. */
  threshold(options?: PredictOptions): number {
    const alpha = readPositive(readOptions(options, ["alpha"]).alpha, "alpha", this.alpha);
    const lambdas = this.#lambdas;
    return lambdas[this.#firstSafe(alpha)] ?? (lambdas[1] < lambdas[0] ? -Infinity : Infinity);
  }

  toJSON(): Saved {
    const { alpha, bound, size } = this;
    return save(RiskControl.kind, {
      alpha,
      bound,
      size,
      lambdas: this.#lambdas,
      totals: this.#totals,
    });
  }

  #firstSafe(alpha: number): number {
    return call((frame) =>
      tablesCore().firstControlled(frame.all(this.#totals), this.size, this.bound, alpha),
    );
  }
}
