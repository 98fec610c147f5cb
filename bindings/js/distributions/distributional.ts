import { callBack, place, refuse } from "../base/error.js";
import { type Block, type Frame, forEachChunk } from "../base/frame.js";
import { readOptionalVector, readVector, type Sized } from "../base/inputs/arrays.js";
import {
  type Fields,
  readBoolean,
  readEither,
  readFields,
  readOptions,
} from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import type { Conditions, PredictOptions } from "../calibration/types.js";
import {
  type BandOptions,
  type BandShape,
  readBandShape,
  restoreBand,
  SCORED_SIDES,
  sideThresholds,
} from "../legacy/band.js";
import { Calibrated } from "../legacy/calibrated.js";
import { Calibration } from "../legacy/calibration.js";
import { Query } from "../legacy/query.js";
import { Strata } from "../legacy/strata.js";
import { readCallback, readRowCount } from "../sets/callbacks.js";
import { Intervals, newBounds } from "../sets/intervals.js";
import { distributionCore } from "./core.js";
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

/** @internal Turns scores as they are compared into `2 F - 1`, in place. `scale` is a PitScale. */
export function publishPit(scores: Float64Array, scale: number): Float64Array {
  forEachChunk(scores.length, 16, (chunk) =>
    distributionCore().publishPit(chunk.rows(scores), scale, chunk.out(scores)),
  );
  return scores;
}

function readOutcomes(data: Fields): Forecasts | undefined {
  return readEither(data, "distribution", "cdf") === "cdf"
    ? undefined
    : new Forecasts(data.distribution);
}

function scoreSide(
  data: Fields,
  forecasts: Forecasts | undefined,
  side: number,
  { range }: BandShape,
  scale: number,
): Float64Array {
  const values = forecasts ? readVector(data.y, "y", forecasts) : readVector(data.cdf, "cdf");
  const below = readOptionalVector(data.cdfBelow, "cdfBelow", values);
  const scores = new Float64Array(values.length);
  const native = distributionCore();
  forEachChunk(values.length, forecasts?.bytesPerRow ?? 24, (chunk) => {
    const [given, out] = [chunk.input(values), chunk.out(scores)];
    if (forecasts) native.pitScores(...forecasts.load(chunk), given, side, ...range, scale, out);
    else native.pitScoresOfCdf(given, chunk.input(below), values.single, side, scale, out);
  });
  return scores;
}

/** Intervals between two quantiles of each row's predictive distribution, at calibrated levels. */
export class DistributionalConformal extends Calibrated {
  /** @internal */
  static readonly kind = "DistributionalConformal";
  readonly #shape: BandShape;
  /** The PitScale of the scores: standard deviations if calibration had normal forecasts. */
  readonly #scale: number;

  private constructor(calibration: Calibration, shape: BandShape, scale: number) {
    super(calibration);
    this.#shape = shape;
    this.#scale = scale;
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: PitOutcomes, options?: BandOptions): DistributionalConformal {
    const fields = readFields(data, "data", OUTCOME_FIELDS);
    const settings = readOptions(options, OPTIONS);
    const shape = readBandShape(settings);
    const level = readLevel(settings);
    const forecasts = readOutcomes(fields);
    const scale = Number(forecasts?.family === "normal");
    const sides = SCORED_SIDES[shape.sides].map((side) =>
      scoreSide(fields, forecasts, side, shape, scale),
    );
    const strata = Strata.read(fields, forecasts ?? { field: "cdf", length: sides[0].length });
    return new DistributionalConformal(new Calibration(sides, strata, level), shape, scale);
  }

  /** @internal */
  static fromState(state: Fields): DistributionalConformal {
    return new DistributionalConformal(
      ...restoreBand(state),
      Number(readBoolean(state.deviates, "deviates", false)),
    );
  }

  predict(data: PitForecasts, options?: PredictOptions): Intervals {
    const fields = readFields(data, "data", FORECAST_FIELDS);
    const builtIn = readEither(fields, "distribution", "quantile") === "distribution";
    const forecasts = builtIn ? new Forecasts(fields.distribution) : undefined;
    const rows: Sized = forecasts ?? readRowCount(fields);
    const query = new Query(this.calibration, fields, rows, options);
    const { sides, range } = this.#shape;
    const bounds = newBounds(rows.length);
    const native = distributionCore();
    forEachChunk(rows.length, forecasts?.bytesPerRow ?? 64, (chunk) => {
      const thresholds = sideThresholds(chunk, query, sides);
      const out = [
        chunk.out(bounds.lower),
        chunk.out(bounds.upper),
        chunk.out(bounds.empty),
      ] as const;
      if (forecasts)
        native.pitIntervals(...forecasts.load(chunk), ...thresholds, ...range, this.#scale, ...out);
      else native.cutIntervals(...this.#askQuantiles(chunk, fields, thresholds), ...range, ...out);
    });
    return new Intervals(bounds, query);
  }

  /** The scores of new rows whose outcome is known. */
  score(data: PitOutcomes): Float64Array {
    const fields = readFields(data, "data", OUTCOME_FIELDS);
    const [side] = SCORED_SIDES[this.#shape.sides].slice(-1);
    return this.publish(scoreSide(fields, readOutcomes(fields), side, this.#shape, this.#scale));
  }

  #askQuantiles(chunk: Frame, data: Fields, thresholds: [Block, Block]): [Block, Block] {
    const quantile = readCallback(data, "quantile");
    const [lower, upper] = thresholds.map(() => chunk.scratch(Float64Array, chunk.count));
    distributionCore().pitLevels(...thresholds, this.#scale, lower, upper);
    const ask = (levels: Block, open: number) => {
      const ends = chunk.read(levels).map((level, i) => {
        if (level <= 0 || level >= 1) return open;
        const where = place("quantile", chunk.start + i);
        const end = callBack(where, () => quantile(level, chunk.start + i));
        return typeof end === "number" && !Number.isNaN(end)
          ? end
          : refuse(where, `must give a number at level ${level}`, end);
      });
      return chunk.all(ends);
    };
    return [ask(lower, -Infinity), ask(upper, Infinity)];
  }

  /** @internal */
  protected override publish(scores: Float64Array): Float64Array {
    return publishPit(scores, this.#scale);
  }

  /** @internal */
  protected override settings(): object {
    return { ...this.#shape, deviates: this.#scale === 1 };
  }
}
