import { readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  readBoolean,
  readFields,
  readOptions,
  readPositive,
} from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import { type Calibration, CONDITIONS, LEVEL_OPTIONS } from "../calibration/calibration.js";
import type { Conditions, PredictOptions } from "../calibration/types.js";
import {
  type Band,
  BandMethod,
  type BandOptions,
  type BandShape,
  calibrateBand,
  readBandShape,
  restoreBand,
} from "../sets/band.js";
import type { Intervals } from "../sets/intervals.js";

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

function readMinWidth(options: Fields): number | undefined {
  const minWidth = readPositive(options.minWidth, "minWidth", 0);
  return readBoolean(options.scaled, "scaled", false) ? minWidth : undefined;
}

function readBand(data: Fields, minWidth: number | undefined): Band {
  const lower = readVector(data.lower, "lower");
  return { lower, upper: readVector(data.upper, "upper", lower), minWidth };
}

/** Conformalized quantile regression. The score is `max(lower - y, y - upper)`. */
export class CQR extends BandMethod {
  /** @internal */
  static readonly kind = "CQR";
  readonly #minWidth: number | undefined;

  private constructor(calibration: Calibration, shape: BandShape, minWidth: number | undefined) {
    super(calibration, shape);
    this.#minWidth = minWidth;
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: CQRData & { y: Vector }, options?: CQROptions): CQR {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, OPTIONS);
    const shape = readBandShape(settings);
    const minWidth = readMinWidth(settings);
    return new CQR(
      calibrateBand(readBand(fields, minWidth), fields, shape, settings),
      shape,
      minWidth,
    );
  }

  /** @internal */
  static fromState(state: Fields): CQR {
    return new CQR(...restoreBand(state), readMinWidth(state));
  }

  predict(data: CQRData, options?: PredictOptions): Intervals {
    const fields = readFields(data, "data", FIELDS);
    return this.predictBand(readBand(fields, this.#minWidth), fields, options);
  }

  /** The scores of new rows whose outcome is known. */
  score(data: CQRData & { y: Vector }): Float64Array {
    const fields = readFields(data, "data", FIELDS);
    return this.scoreBand(readBand(fields, this.#minWidth), fields);
  }

  /** @internal */
  protected override settings(): object {
    return {
      ...this.shape,
      scaled: this.#minWidth !== undefined,
      minWidth: this.#minWidth || undefined,
    };
  }
}
