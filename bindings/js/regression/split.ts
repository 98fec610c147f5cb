import { readOptionalVector, readVector } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readBoolean,
  readFields,
  readOptions,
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

export interface SplitData extends Conditions {
  predictions: Vector;
  /** How large an error to expect in each row. Intervals widen in proportion. */
  scales?: Vector;
}

const FIELDS = ["predictions", "y", "scales", ...CONDITIONS];
const OPTIONS = [...LEVEL_OPTIONS, "sides", "range"];

/** @internal */
export function readPoints(data: Fields): Band {
  const predictions = readVector(data.predictions, "predictions");
  return {
    lower: predictions,
    upper: predictions,
    scales: readOptionalVector(data.scales, "scales", predictions),
  };
}

/** Intervals around point predictions. The score is `abs(y - prediction) / scale`. */
export class SplitConformal extends BandMethod {
  /** @internal */
  static readonly kind = "SplitConformal";
  readonly #scaled: boolean;

  private constructor(calibration: Calibration, shape: BandShape, scaled: boolean) {
    super(calibration, shape);
    this.#scaled = scaled;
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: SplitData & { y: Vector }, options?: BandOptions): SplitConformal {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, OPTIONS);
    const shape = readBandShape(settings);
    const band = readPoints(fields);
    return new SplitConformal(calibrateBand(band, fields, shape, settings), shape, !!band.scales);
  }

  /** @internal */
  static fromState(state: Fields): SplitConformal {
    return new SplitConformal(...restoreBand(state), readBoolean(state.scaled, "scaled", false));
  }

  predict(data: SplitData, options?: PredictOptions): Intervals {
    const fields = this.#read(data);
    return this.predictBand(readPoints(fields), fields, options);
  }

  /** The scores of new rows whose outcome is known. */
  score(data: SplitData & { y: Vector }): Float64Array {
    const fields = this.#read(data);
    return this.scoreBand(readPoints(fields), fields);
  }

  #read(data: unknown): Fields {
    const fields = readFields(data, "data", FIELDS);
    checkSameUse("scales", fields.scales, this.#scaled);
    return fields;
  }

  /** @internal */
  protected override settings(): object {
    return { ...this.shape, scaled: this.#scaled };
  }
}
