import { readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  readBoolean,
  readFields,
  readOptions,
  readPositive,
} from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS } from "../calibration/level.js";
import type { Conditions } from "../calibration/types.js";
import core from "../generated/regression/band_method.js";
import { type Band, type BandOptions, readBandShape } from "../sets/band.js";
import type { IntervalOptions } from "../sets/buffers.js";
import type { Intervals } from "../sets/intervals.js";
import { BandMethod, calibrateBand } from "./band-method.js";

export interface CQRData extends Conditions {
  /** The model's lower and upper quantiles. They may cross. */
  lower: Vector;
  upper: Vector;
}

export interface CQROptions extends BandOptions {
  /** Correct each band in proportion to its width. Default false. */
  scaled?: boolean;
  /** With `scaled`, the least width that a band counts as. Without it, a flat band counts as a tenth of its value, or as 1 at 0. */
  minWidth?: number;
}

const FIELDS = ["lower", "upper", "y", ...CONDITIONS];
const OPTIONS = [...LEVEL_OPTIONS, "sides", "range", "scaled", "minWidth"];

function readBand(data: Fields): Band {
  const lower = readVector(data.lower, "lower");
  return { lower, upper: readVector(data.upper, "upper", lower) };
}

/** Conformalized quantile regression. The score is `max(lower - y, y - upper)`. */
export class CQR extends BandMethod {
  /** @internal */
  static readonly kind = "CQR";

  private constructor(calibration: Calibration) {
    super(calibration);
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: CQRData & { y: Vector }, options?: CQROptions): CQR {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, OPTIONS);
    const shape = readBandShape(settings);
    const minWidth = readPositive(settings.minWidth, "minWidth", 0);
    const scaled = readBoolean(settings.scaled, "scaled", false);
    const kind = core().CQR;
    const create = () => kind.create(shape, { scaled, minWidth });
    return new CQR(calibrateBand(kind, create, readBand(fields), fields, settings));
  }

  /** @internal */
  static fromState(state: Fields, version: number): CQR {
    return new CQR(Calibration.restore(core().CQR, state, version));
  }

  predict(data: CQRData, options?: IntervalOptions): Intervals {
    const fields = readFields(data, "data", FIELDS);
    return this.predictBandInto(readBand(fields), fields, options);
  }

  /** The scores of new rows whose outcome is known. */
  score(data: CQRData & { y: Vector }): Float64Array {
    const fields = readFields(data, "data", FIELDS);
    return this.scoreBand(readBand(fields), fields);
  }
}
