import { call, forEachChunk } from "../base/frame.js";
import { readVector } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readBoolean,
  readFields,
  readNumber,
  readOptions,
  readShare,
} from "../base/inputs/fields.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { Range, Vector } from "../base/inputs/types.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS } from "../calibration/level.js";
import type { PredictOptions } from "../calibration/types.js";
import {
  BandMethod,
  type BandShape,
  bandCore,
  calibrateBand,
  readBandShape,
  restoreBand,
} from "../legacy/band.js";
import type { Calibration } from "../legacy/calibration.js";
import { Query } from "../legacy/query.js";
import type { SplitData } from "../regression/split.js";
import { readPoints } from "../sets/band.js";
import type { Intervals } from "../sets/intervals.js";
import { distributionCore } from "./core.js";

export interface PredictiveSystemOptions {
  /** The miss rate of `predict`. Default 0.1. */
  alpha?: number;
  delta?: number;
  /** The values that y can take. */
  range?: Range;
}

export interface CdfOptions {
  /** Where in its step the CDF is read, from 0 to 1. 0 and 1 give its bounds. Default 0.5. */
  tau?: number;
}

type Outcomes = SplitData & { y: Vector };

const FIELDS = ["predictions", "y", "scales", ...CONDITIONS];
/** The side of the calibration that holds y - prediction. */
const RESIDUALS = 1;

/** A calibrated distribution around each point prediction, made from the calibration residuals. */
export class PredictiveSystem extends BandMethod {
  /** @internal */
  static readonly kind = "PredictiveSystem";
  readonly #scaled: boolean;
  #integrals: Float64Array | undefined;

  private constructor(calibration: Calibration, shape: BandShape, scaled: boolean) {
    super(calibration, shape);
    this.#scaled = scaled;
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: Outcomes, options?: PredictiveSystemOptions): PredictiveSystem {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, [...LEVEL_OPTIONS, "range"]);
    const shape = readBandShape({ ...settings, sides: "equal-tailed" });
    const band = readPoints(fields);
    return new PredictiveSystem(calibrateBand(band, fields, shape, settings), shape, !!band.scales);
  }

  /** @internal */
  static fromState(state: Fields): PredictiveSystem {
    const restored = restoreBand({ ...state, sides: "equal-tailed" });
    return new PredictiveSystem(...restored, readBoolean(state.scaled, "scaled", false));
  }

  /** The central interval. */
  predict(data: SplitData, options?: PredictOptions): Intervals {
    const fields = this.#read(data);
    return this.predictBand(readPoints(fields), fields, options);
  }

  /** The probability that each row's outcome is at most its `y`. */
  cdf(data: Outcomes, options?: CdfOptions): Float64Array {
    return this.#probabilities(data, options, false);
  }

  /** The probability that each row's outcome is above its `y`. */
  exceedance(data: Outcomes, options?: CdfOptions): Float64Array {
    return this.#probabilities(data, options, true);
  }

  /**
   * For each level in (0, 1), that percentile of every row. Each rounds away from the median, so the
   * outcome is beyond it no more often than the level says.
   */
  percentiles(data: SplitData, levels: Vector): Float64Array[] {
    const fields = this.#read(data);
    const { lower: predictions, scales } = readPoints(fields);
    const wanted = readVector(levels, "levels");
    checkLimit("levels", "values", wanted.length * Math.max(predictions.length, 1000));
    const query = new Query(this.calibration, fields, predictions);
    return Array.from(wanted.toFloat64(), (level) => {
      const upper = readShare(level, "levels") >= 0.5;
      // Each side gets half of alpha. 1 - 0.9 must be read as the decimal 0.1.
      const alpha = 2 * (upper ? Number((1 - level).toFixed(15)) || 1 - level : level);
      const values = new Float64Array(predictions.length);
      forEachChunk(values.length, 24, (chunk) => {
        const thresholds = query.thresholds(chunk, Number(upper), alpha);
        bandCore().bandEnds(
          chunk.input(predictions),
          chunk.input(scales),
          thresholds,
          upper,
          ...this.shape.range,
          chunk.out(values),
        );
      });
      return values;
    });
  }

  /** The continuous ranked probability score of each row's distribution at its `y`. Lower is better. */
  crps(data: Outcomes): Float64Array {
    this.#integrals ??= call((frame) => {
      const integrals = new Float64Array(2 * this.size);
      distributionCore().crpsIntegrals(
        ...this.calibration.ranked(frame, RESIDUALS),
        frame.out(integrals, 2),
      );
      return integrals;
    });
    const { predictions, scales, y, query, out } = this.#outcomes(data);
    forEachChunk(out.length, 48, (chunk) => {
      distributionCore().predictiveCrps(
        ...this.calibration.ranked(chunk, RESIDUALS),
        chunk.pinned(this.#integrals, 2),
        chunk.input(predictions),
        chunk.input(scales),
        chunk.input(y),
        chunk.rows(query.groups),
        ...this.shape.range,
        chunk.out(out),
      );
    });
    return out;
  }

  /** The signed, scaled residuals of new rows whose outcome is known. */
  score(data: Outcomes): Float64Array {
    const fields = this.#read(data);
    return this.scoreBand(readPoints(fields), fields);
  }

  #probabilities(data: unknown, options: unknown, above: boolean): Float64Array {
    const given = readOptions(options, ["tau"]).tau;
    const tau = readNumber(given, "tau", "must be from 0 to 1", (x) => x >= 0 && x <= 1, 0.5);
    const { predictions, scales, y, query, out } = this.#outcomes(data);
    forEachChunk(out.length, 48, (chunk) => {
      distributionCore().predictiveCdf(
        ...this.calibration.ranked(chunk, RESIDUALS),
        chunk.input(predictions),
        chunk.input(scales),
        chunk.input(y),
        chunk.rows(query.groups),
        chunk.input(query.weights),
        tau,
        above,
        ...this.shape.range,
        chunk.out(out),
      );
    });
    return out;
  }

  #outcomes(data: unknown) {
    const fields = this.#read(data);
    const { lower: predictions, scales } = readPoints(fields);
    const y = readVector(fields.y, "y", predictions);
    const query = new Query(this.calibration, fields, predictions);
    return { predictions, scales, y, query, out: new Float64Array(y.length) };
  }

  #read(data: unknown): Fields {
    const fields = readFields(data, "data", FIELDS);
    checkSameUse("scales", fields.scales, this.#scaled);
    return fields;
  }

  /** @internal */
  protected override settings(): object {
    return { range: this.shape.range, scaled: this.#scaled };
  }
}
