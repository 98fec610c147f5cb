import { type Block, forEachChunk } from "../base/frame.js";
import { readVector } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readFields,
  readNumber,
  readOptions,
  readRange,
  readShare,
} from "../base/inputs/fields.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { Range, Vector } from "../base/inputs/types.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import { Query } from "../calibration/query.js";
import type { PredictOptions } from "../calibration/types.js";
import core from "../generated/distributions/predictive_system.js";
import type { PredictiveSystem as Native, QueryBlock } from "../generated/types.js";
import { readPoints, type SplitData, writeIntervals } from "../sets/band.js";
import type { Intervals } from "../sets/intervals.js";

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
type Doubles = Block<Float64Array>;

const FIELDS = ["predictions", "y", "scales", ...CONDITIONS];

function readTau(options: unknown): number {
  const { tau } = readOptions(options, ["tau"]);
  return readNumber(tau, "tau", "must be from 0 to 1", (x) => x >= 0 && x <= 1, 0.5);
}

/** A calibrated distribution around each point prediction, made from the calibration residuals. */
export class PredictiveSystem extends Calibrated {
  /** @internal */
  static readonly kind = "PredictiveSystem";
  /** @internal */
  declare protected readonly calibration: Calibration<Native>;

  private constructor(calibration: Calibration<Native>) {
    super(calibration);
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: Outcomes, options?: PredictiveSystemOptions): PredictiveSystem {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, [...LEVEL_OPTIONS, "range"]);
    const range = readRange(settings.range);
    const { lower: predictions, scales } = readPoints(fields);
    const level = readLevel(settings);
    const y = readVector(fields.y, "y", predictions);
    const kind = core().PredictiveSystem;
    const native = kind.create(range, scales !== undefined);
    const calibration = Calibration.scored(kind, native, fields, level, {
      rows: predictions,
      bytesPerRow: 32,
      score(chunk, out) {
        const rows = [chunk.input(predictions), chunk.input(scales), chunk.input(y)] as const;
        for (let side = 0; side < out.length; side++) native.score(...rows, side, out[side]);
      },
    });
    return new PredictiveSystem(calibration);
  }

  /** @internal */
  static fromState(state: Fields, version: number): PredictiveSystem {
    return new PredictiveSystem(Calibration.restore(core().PredictiveSystem, state, version));
  }

  /** The central interval. */
  predict(data: SplitData, options?: PredictOptions): Intervals {
    const { fields, predictions, scales } = this.#read(data);
    const query = new Query(this.calibration, fields, predictions, options);
    return writeIntervals(predictions.length, 32, query, (chunk, lower, upper, empty) =>
      query.method.predict(
        chunk.input(predictions),
        chunk.input(scales),
        query.load(chunk),
        lower,
        upper,
        empty,
      ),
    );
  }

  /** The probability that each row's outcome is at most its `y`. */
  cdf(data: Outcomes, options?: CdfOptions): Float64Array {
    const tau = readTau(options);
    return this.#atOutcomes(data, (native, predictions, scales, y, query, out) =>
      native.cdf(predictions, scales, y, query, tau, out),
    );
  }

  /** The probability that each row's outcome is above its `y`. */
  exceedance(data: Outcomes, options?: CdfOptions): Float64Array {
    const tau = readTau(options);
    return this.#atOutcomes(data, (native, predictions, scales, y, query, out) =>
      native.exceedance(predictions, scales, y, query, tau, out),
    );
  }

  /**
   * For each level in (0, 1), that percentile of every row. Each rounds away from the median, so the
   * outcome is beyond it no more often than the level says.
   */
  percentiles(data: SplitData, levels: Vector): Float64Array[] {
    const { fields, predictions, scales } = this.#read(data);
    const wanted = readVector(levels, "levels");
    checkLimit("levels", "values", wanted.length * Math.max(predictions.length, 1000));
    const query = new Query(this.calibration, fields, predictions);
    return Array.from(wanted.toFloat64(), (given) => {
      const level = readShare(given, "levels");
      const values = new Float64Array(predictions.length);
      forEachChunk(values.length, 24, (chunk) =>
        this.calibration.native.percentile(
          chunk.input(predictions),
          chunk.input(scales),
          level,
          query.load(chunk),
          chunk.out(values),
        ),
      );
      return values;
    });
  }

  /** The continuous ranked probability score of each row's distribution at its `y`. Lower is better. */
  crps(data: Outcomes): Float64Array {
    return this.#atOutcomes(data, (native, predictions, scales, y, query, out) =>
      native.crps(predictions, scales, y, query, out),
    );
  }

  /** The signed, scaled residuals of new rows whose outcome is known. */
  score(data: Outcomes): Float64Array {
    const { fields, predictions, scales } = this.#read(data);
    const y = readVector(fields.y, "y", predictions);
    const scores = new Float64Array(y.length);
    const side = this.calibration.shared.scores.length - 1;
    forEachChunk(y.length, 32, (chunk) =>
      this.calibration.native.score(
        chunk.input(predictions),
        chunk.input(scales),
        chunk.input(y),
        side,
        chunk.out(scores),
      ),
    );
    return scores;
  }

  /** A number for each row's distribution at its `y`. */
  #atOutcomes(
    data: unknown,
    write: (
      native: Native,
      predictions: Doubles,
      scales: Doubles,
      y: Doubles,
      query: QueryBlock,
      out: Doubles,
    ) => void,
  ): Float64Array {
    const { fields, predictions, scales } = this.#read(data);
    const y = readVector(fields.y, "y", predictions);
    const query = new Query(this.calibration, fields, predictions);
    const values = new Float64Array(y.length);
    forEachChunk(y.length, 48, (chunk) =>
      write(
        this.calibration.native,
        chunk.input(predictions),
        chunk.input(scales),
        chunk.input(y),
        query.load(chunk),
        chunk.out(values),
      ),
    );
    return values;
  }

  #read(data: unknown) {
    const fields = readFields(data, "data", FIELDS);
    checkSameUse("scales", fields.scales, this.calibration.state.scaled === true);
    const { lower: predictions, scales } = readPoints(fields);
    return { fields, predictions, scales };
  }
}
