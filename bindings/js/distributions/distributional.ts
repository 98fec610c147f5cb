import { callBack, place, refuse } from "../base/error.js";
import { type Block, type Frame, forEachChunk } from "../base/frame.js";
import { readOptionalVector, readVector } from "../base/inputs/arrays.js";
import { type Fields, readEither, readFields, readOptions } from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import { Query } from "../calibration/query.js";
import type { Conditions, PredictOptions } from "../calibration/types.js";
import core from "../generated/distributions/distributional_conformal.js";
import type { DistributionalConformal as Native } from "../generated/types.js";
import { type BandOptions, readBandShape, writeIntervals } from "../sets/band.js";
import { readCallback, readRowCount } from "../sets/callbacks.js";
import type { Intervals } from "../sets/intervals.js";
import { type Distribution, Forecasts } from "./forecasts.js";

/** Forecasts with their outcomes, or your own model's `F(y)` and, where it jumps, `F(y-)`. */
export type PitOutcomes = (
  | { distribution: Distribution; y: Vector }
  | { cdf: Vector; cdfBelow?: Vector }
) &
  Conditions;

export type PitForecasts = (
  | { distribution: Distribution }
  | { quantile: (level: number, row: number) => number; length: number }
) &
  Conditions;

const OUTCOME_FIELDS = ["distribution", "y", "cdf", "cdfBelow", ...CONDITIONS];
const FORECAST_FIELDS = ["distribution", "quantile", "length", "y", ...CONDITIONS];
const OPTIONS = [...LEVEL_OPTIONS, "sides", "range"];

type Doubles = Block<Float64Array>;

function readOutcomes(data: Fields) {
  const builtIn = readEither(data, "distribution", "cdf") === "distribution";
  const forecasts = builtIn ? new Forecasts(data.distribution) : undefined;
  const values = forecasts ? readVector(data.y, "y", forecasts) : readVector(data.cdf, "cdf");
  const below = readOptionalVector(data.cdfBelow, "cdfBelow", values);
  const score = (native: Native, chunk: Frame, side: number, out: Doubles) => {
    const given = chunk.input(values);
    if (forecasts) native.score(...forecasts.load(chunk), given, side, out);
    else native.scoreCdf(given, chunk.input(below), values.single, side, out);
  };
  return { forecasts, rows: forecasts ?? values, bytesPerRow: forecasts?.bytesPerRow ?? 24, score };
}

/** The user's quantile at each level. An end that is unbounded has an infinity for a level. */
function askQuantiles(data: Fields, chunk: Frame, levels: Doubles): Float64Array {
  const quantile = readCallback(data, "quantile");
  return chunk.read(levels).map((level, i) => {
    if (!Number.isFinite(level)) return level;
    const where = place("quantile", chunk.start + i);
    const end = callBack(where, () => quantile(level, chunk.start + i));
    return typeof end === "number" && !Number.isNaN(end)
      ? end
      : refuse(where, `must give a number at level ${level}`, end);
  });
}

/** Intervals between two quantiles of each row's predictive distribution, at calibrated levels. */
export class DistributionalConformal extends Calibrated {
  /** @internal */
  static readonly kind = "DistributionalConformal";
  /** @internal */
  declare protected readonly calibration: Calibration<Native>;

  private constructor(calibration: Calibration<Native>) {
    super(calibration);
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: PitOutcomes, options?: BandOptions): DistributionalConformal {
    const fields = readFields(data, "data", OUTCOME_FIELDS);
    const settings = readOptions(options, OPTIONS);
    const shape = readBandShape(settings);
    const level = readLevel(settings);
    const { forecasts, rows, bytesPerRow, score } = readOutcomes(fields);
    const kind = core().DistributionalConformal;
    const native = forecasts ? kind.forFamily(shape, forecasts.family) : kind.forCdf(shape);
    const calibration = Calibration.scored(kind, native, fields, level, {
      rows,
      bytesPerRow,
      score(chunk, out) {
        for (let side = 0; side < out.length; side++) score(native, chunk, side, out[side]);
      },
    });
    return new DistributionalConformal(calibration);
  }

  /** @internal */
  static fromState(state: Fields, version: number): DistributionalConformal {
    const kind = core().DistributionalConformal;
    return new DistributionalConformal(Calibration.restore(kind, state, version));
  }

  predict(data: PitForecasts, options?: PredictOptions): Intervals {
    const fields = readFields(data, "data", FORECAST_FIELDS);
    if (readEither(fields, "distribution", "quantile") === "quantile")
      return this.#predictByQuantile(fields, options);
    const forecasts = new Forecasts(fields.distribution);
    const query = new Query(this.calibration, fields, forecasts, options);
    return writeIntervals(
      forecasts.length,
      forecasts.bytesPerRow,
      query,
      (chunk, lower, upper, empty) => {
        const [family, first, second, third, levels, tailScale] = forecasts.load(chunk);
        const asked = query.load(chunk);
        return query.method.predict(
          family,
          first,
          second,
          third,
          levels,
          tailScale,
          asked,
          lower,
          upper,
          empty,
        );
      },
    );
  }

  /** The scores of new rows whose outcome is known. */
  score(data: PitOutcomes): Float64Array {
    const { rows, bytesPerRow, score } = readOutcomes(readFields(data, "data", OUTCOME_FIELDS));
    const scores = new Float64Array(rows.length);
    const side = this.calibration.shared.scores.length - 1;
    forEachChunk(rows.length, bytesPerRow, (chunk) =>
      score(this.calibration.native, chunk, side, chunk.out(scores)),
    );
    return this.publish(scores);
  }

  #predictByQuantile(data: Fields, options: unknown): Intervals {
    const rows = readRowCount(data);
    const query = new Query(this.calibration, data, rows, options);
    return writeIntervals(rows.length, 64, query, (chunk, lower, upper, empty) => {
      const asked = query.load(chunk);
      query.method.quantileLevels(asked, lower, upper);
      const [low, high] = [lower, upper].map((ends) => chunk.all(askQuantiles(data, chunk, ends)));
      return query.method.intervalsBetween(low, high, lower, upper, empty);
    });
  }
}
