import { readVector } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import { Calibration } from "../calibration/calibration.js";
import type { Conditions } from "../calibration/types.js";
import core from "../generated/regression/band_method.js";
import type { Bands } from "../learners/regressor.js";
import { BandMethod, calibrateBand } from "../regression/band-method.js";
import { type Band, readBandShape } from "../sets/band.js";
import type { Intervals } from "../sets/intervals.js";
import { withRoundedScores } from "./rounded-scores.js";

function asBand({ lower, upper, scales }: Bands): Band {
  return {
    lower: readVector(lower, "features"),
    upper: readVector(upper, "features"),
    scales: readVector(scales, "features"),
  };
}

/** The calibration of a model's own bands and scales. */
export class ModelBands extends BandMethod {
  static readonly kind = "ModelBands";

  static calibrate(bands: Bands, data: Fields, options: Fields): ModelBands {
    const shape = readBandShape(options);
    const kind = core().BandMethod;
    const exact = calibrateBand(kind, () => kind.create(shape), asBand(bands), data, options);
    return new ModelBands(withRoundedScores(kind, exact));
  }

  static fromState(state: Fields, version: number): ModelBands {
    return new ModelBands(Calibration.restore(core().BandMethod, state, version));
  }

  predict(bands: Bands, conditions: Conditions, options: unknown): Intervals {
    return this.predictBand(asBand(bands), { ...conditions }, options);
  }

  score(bands: Bands, y: Float64Array): Float64Array {
    return this.scoreBand(asBand(bands), { y });
  }
}
