import { type Block, type Frame, forEachChunk } from "../base/frame.js";
import { readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  namesOf,
  readChoice,
  readEither,
  readFields,
  readOptions,
  readRange,
  refuseOption,
} from "../base/inputs/fields.js";
import type { Range, Vector } from "../base/inputs/types.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import { Query } from "../calibration/query.js";
import type { Conditions, LevelOptions, PredictOptions } from "../calibration/types.js";
import core from "../generated/distributions/cti.js";
import type { CTI as Native } from "../generated/types.js";
import { collectRegions, type Regions } from "../sets/regions.js";
import { type Distribution, Forecasts } from "./forecasts.js";

/** Forecasts with their outcomes, or your own model's log density at each outcome. */
export type DensityOutcomes = (
  | { distribution: Distribution; y: Vector }
  | { logDensities: Vector }
) &
  Conditions;

export interface CTIOptions extends LevelOptions {
  /** "density" (default) gives the smallest sets. "hpd" covers more evenly, and needs a family. */
  score?: "density" | "hpd";
  /** The values that y can take. Sets are cut to it. */
  range?: Range;
}

const OUTCOME_FIELDS = ["distribution", "y", "logDensities", ...CONDITIONS];
const FORECAST_FIELDS = ["distribution", "y", ...CONDITIONS];
const OPTIONS = [...LEVEL_OPTIONS, "score", "range"];

/** @internal Whether the data has the user's own density, in this field, and not a distribution. */
export function hasOwnDensity(data: Fields, own: string, score: unknown): boolean {
  if (readEither(data, "distribution", own) !== own) return false;
  if (score === "hpd")
    refuseOption("score", `must be "density" with ${own}: "hpd" needs a distribution`, score);
  return true;
}

function readOutcomes(data: Fields, scoreName: unknown) {
  const own = hasOwnDensity(data, "logDensities", scoreName);
  const forecasts = own ? undefined : new Forecasts(data.distribution);
  const values = own
    ? readVector(data.logDensities, "logDensities")
    : readVector(data.y, "y", forecasts);
  const score = (native: Native, chunk: Frame, out: Block<Float64Array>) => {
    if (forecasts) native.score(...forecasts.load(chunk), chunk.input(values), out);
    else native.scoreLogDensities(chunk.input(values), out);
  };
  return { length: values.length, bytesPerRow: forecasts?.bytesPerRow ?? 16, score };
}

/** CTI without the search for a user's own density, so that a fit need not ship that. */
export class ForecastCTI extends Calibrated {
  /** @internal */
  static readonly kind = "CTI";
  /** @internal */
  declare protected readonly calibration: Calibration<Native>;

  /** @internal */
  protected constructor(calibration: Calibration<Native>) {
    super(calibration);
  }

  /** @internal */
  static calibrate(data: DensityOutcomes, options?: CTIOptions): ForecastCTI {
    return new ForecastCTI(calibrateDensity(data, options));
  }

  /** @internal */
  static fromState(state: Fields, version: number): ForecastCTI {
    return new ForecastCTI(Calibration.restore(core().CTI, state, version));
  }

  predict(data: { distribution: Distribution } & Conditions, options?: PredictOptions): Regions {
    return this.predictForecasts(readFields(data, "data", FORECAST_FIELDS), options);
  }

  /** The scores of new rows whose outcome is known. */
  score(data: DensityOutcomes): Float64Array {
    const fields = readFields(data, "data", OUTCOME_FIELDS);
    const { length, bytesPerRow, score } = readOutcomes(fields, this.calibration.state.score);
    const scores = new Float64Array(length);
    forEachChunk(length, bytesPerRow, (chunk) =>
      score(this.calibration.native, chunk, chunk.out(scores)),
    );
    return this.publish(scores);
  }

  /** @internal */
  protected predictForecasts(data: Fields, options: unknown): Regions {
    const forecasts = new Forecasts(data.distribution);
    const query = new Query(this.calibration, data, forecasts, options);
    return collectRegions(this.calibration.state.range as Range, query, (add) =>
      forEachChunk(forecasts.length, forecasts.bytesPerRow, (chunk) =>
        add(query.method.predict(...forecasts.load(chunk), query.load(chunk))),
      ),
    );
  }
}

/** @internal */
export function calibrateDensity(data: unknown, options: unknown): Calibration<Native> {
  const fields = readFields(data, "data", OUTCOME_FIELDS);
  const settings = readOptions(options, OPTIONS);
  const { CTI: kind, DensityScore } = core();
  const scoreName = readChoice(settings.score, "score", namesOf(DensityScore));
  const range = readRange(settings.range);
  const level = readLevel(settings);
  const { length, bytesPerRow, score } = readOutcomes(fields, scoreName);
  const native = kind.create(DensityScore[scoreName], range);
  return Calibration.scored(kind, native, fields, level, {
    rows: { field: "the outcomes", length },
    bytesPerRow,
    score: (chunk, [out]) => score(native, chunk, out),
  });
}
