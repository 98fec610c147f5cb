import { callBack, place, refuse, type Warning } from "../base/error.js";
import { call, forEachChunk, type RowSource, type Typed } from "../base/frame.js";
import { withObject } from "../base/handle.js";
import { Held } from "../base/held.js";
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
import { Restorable, type Saved, save } from "../base/saving.js";
import { readClusters } from "../calibration/conditions.js";
import type { Clustered, PredictOptions } from "../calibration/types.js";
import core from "../generated/risk/risk_control.js";
import type { RiskControl as Native } from "../generated/types.js";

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
  call((frame) => core().requireLambdas(frame.all(lambdas)));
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
  // A chunk is copied again if the callback makes the heap grow, but is asked for only once.
  let filled = -1;
  let values = new Float64Array(0);
  const copyRows = (start: number, end: number, to: Typed, offset: number) => {
    if (filled !== start) values = new Float64Array((end - start) * lambdas.length);
    for (let row = start, at = 0; filled !== start && row < end; row++) {
      for (let column = 0; column < lambdas.length; column++) {
        const value: unknown = callBack("loss", () => loss(lambdas[column], row));
        values[at++] =
          typeof value === "number"
            ? value
            : refuse(place("loss", row, column), "must return a number", value);
      }
    }
    filled = start;
    if (to.length > 0) to.set(values, offset);
  };
  return { length, columns: lambdas.length, kind: Float64Array, copyRows };
}

/** Conformal risk control: the boldest setting whose expected loss on a new row is at most alpha. */
export class RiskControl extends Restorable {
  /** @internal */
  static readonly kind = "RiskControl";
  readonly alpha: number;
  readonly bound: number;
  /** The number of calibration rows, or of clusters if they were given. */
  readonly size: number;
  /** The setting to use. If none is safe, it is infinite, beyond the safe end of `lambdas`. */
  readonly lambda: number;
  readonly #held: Held<Native>;

  private constructor(held: Held<Native>) {
    super();
    this.#held = held;
    this.alpha = Number(held.state.alpha);
    this.bound = Number(held.state.bound);
    this.size = Number(held.state.size);
    this.lambda = this.threshold();
  }

  static calibrate(data: RiskData, options?: RiskOptions): RiskControl {
    const fields = readFields(data, "data", ["lambdas", "losses", "loss", "length", "clusters"]);
    const settings = readOptions(options, ["alpha", "bound"]);
    const bound = readPositive(settings.bound, "bound", 1);
    const lambdas = readLambdas(fields.lambdas);
    const losses = readLosses(fields, lambdas);
    const clusters = readClusters(fields.clusters, { field: "the losses", length: losses.length });
    return call((frame) => {
      const given = [frame.all(lambdas), bound, losses.length, frame.all(clusters)] as const;
      const native = withObject(core().RiskTally.create(...given), (tally) => {
        forEachChunk(losses.length, 8 * lambdas.length, (chunk) => tally.add(chunk.input(losses)));
        return tally.finish(readPositive(settings.alpha, "alpha", 0.1));
      });
      return new RiskControl(new Held(core().RiskControl, native));
    });
  }

  /** @internal */
  static fromState(state: Fields, version: number): RiskControl {
    return new RiskControl(Held.restore(core().RiskControl, state, version));
  }

  /** The mean calibration loss at each of the lambdas. */
  get risks(): Float64Array {
    return this.#held.native.risks();
  }

  get warnings(): Warning[] {
    if (this.#held.native.isControlled()) return [];
    const message = `No lambda keeps the risk at ${this.alpha} with ${this.size} calibration rows, so lambda is infinite. Add rows or safer lambdas, or raise alpha.`;
    return [{ code: "risk-not-controlled", message }];
  }

  /** `lambda` at another alpha, without calibrating again. */
  threshold(options?: PredictOptions): number {
    const alpha = readPositive(readOptions(options, ["alpha"]).alpha, "alpha", this.alpha);
    return this.#held.native.threshold(alpha);
  }

  toJSON(): Saved {
    return save(RiskControl.kind, this.#held.state);
  }
}
