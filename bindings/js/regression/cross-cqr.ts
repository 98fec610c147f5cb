import { readMatrix, readVector } from "../base/inputs/arrays.js";
import { type Fields, readFields } from "../base/inputs/fields.js";
import type { Matrix, Vector } from "../base/inputs/types.js";
import type { Folded } from "../calibration/folds.js";
import type { PredictOptions } from "../calibration/types.js";
import type { Intervals } from "../sets/intervals.js";
import { CrossMethod, type CrossOptions, calibrateFolds, restoreFolds } from "./cross-method.js";

export interface CrossCQRData extends Folded {
  /** Each row's quantiles by the model that was trained without its fold. They may cross. */
  lower: Vector;
  upper: Vector;
  y: Vector;
}

/** CV+ around a model's own quantiles. The score is `max(lower - y, y - upper)`. */
export class CrossCQR extends CrossMethod {
  /** @internal */
  static readonly kind = "CrossCQR";

  static calibrate(data: CrossCQRData, options?: CrossOptions): CrossCQR {
    const fields = readFields(data, "data", ["lower", "upper", "y", "folds", "clusters"]);
    const lower = readVector(fields.lower, "lower");
    const upper = readVector(fields.upper, "upper", lower);
    return new CrossCQR(calibrateFolds({ lower, upper }, fields, options));
  }

  /** @internal */
  static fromState(state: Fields, version: number): CrossCQR {
    return new CrossCQR(restoreFolds(state, version));
  }

  /** Column `k` of each matrix comes from the model that was trained without fold `k`. */
  predict(data: { lower: Matrix; upper: Matrix }, options?: PredictOptions): Intervals {
    const fields = readFields(data, "data", ["lower", "upper", "y"]);
    const lower = readMatrix(fields.lower, "lower");
    return this.predictBands({ lower, upper: readMatrix(fields.upper, "upper", lower) }, options);
  }
}
