import { readMatrix } from "../base/inputs/arrays.js";
import { type Fields, readFields } from "../base/inputs/fields.js";
import type { Matrix, Vector } from "../base/inputs/types.js";
import type { Folded } from "../calibration/folds.js";
import type { PredictOptions } from "../calibration/types.js";
import { readPoints } from "../sets/band.js";
import type { Intervals } from "../sets/intervals.js";
import { CrossMethod, type CrossOptions, calibrateFolds, restoreFolds } from "./cross-method.js";

export type { CrossOptions };

export interface CrossData extends Folded {
  /** Each row's prediction by the model that was trained without its fold. */
  predictions: Vector;
  y: Vector;
}

/** CV+ and jackknife+: every row both trains and calibrates. The score is the absolute error. */
export class CrossConformal extends CrossMethod {
  /** @internal */
  static readonly kind = "CrossConformal";

  static calibrate(data: CrossData, options?: CrossOptions): CrossConformal {
    const fields = readFields(data, "data", ["predictions", "y", "folds", "clusters"]);
    return new CrossConformal(calibrateFolds(readPoints(fields), fields, options));
  }

  /** @internal */
  static fromState(state: Fields, version: number): CrossConformal {
    return new CrossConformal(restoreFolds(state, version));
  }

  /** Column `k` of `predictions` comes from the model that was trained without fold `k`. */
  predict(data: { predictions: Matrix }, options?: PredictOptions): Intervals {
    const points = readMatrix(readFields(data, "data", ["predictions"]).predictions, "predictions");
    return this.predictBands({ lower: points, upper: points }, options);
  }
}
