import { forEachChunk } from "../base/frame.js";
import { readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  readChoice,
  readEither,
  readFields,
  readOptions,
  readRange,
  refuseOption,
} from "../base/inputs/fields.js";
import type { Range, Vector } from "../base/inputs/types.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import type { Conditions, LevelOptions, PredictOptions } from "../calibration/types.js";
import { Calibrated } from "../legacy/calibrated.js";
import { Calibration } from "../legacy/calibration.js";
import { Query } from "../legacy/query.js";
import { Strata } from "../legacy/strata.js";
import { DENSITY_FIELDS } from "../sets/callbacks.js";
import { type LineCallback, type LineSearch, searchLine } from "../sets/line-search.js";
import { collectRegions, type Regions } from "../sets/regions.js";
import type { DensityScale } from "../sets/search-query.js";
import { distributionCore } from "./core.js";
import { publishPit } from "./distributional.js";
import { type Distribution, Forecasts } from "./forecasts.js";

/** Forecasts with their outcomes, or your own model's log density at each outcome. */
export type DensityOutcomes = (
  | { distribution: Distribution; y: Vector }
  | { logDensities: Vector }
) &
  Conditions;

export type DensityForecasts =
  | ({ distribution: Distribution } & Conditions)
  | ({ logDensity: LineCallback } & LineSearch & DensityScale);

export interface CTIOptions extends LevelOptions {
  /** "density" (default) gives the smallest sets. "hpd" covers more evenly, and needs a family. */
  score?: "density" | "hpd";
  /** The values that y can take. Sets are cut to it. */
  range?: Range;
}

interface Shape {
  readonly score: "density" | "hpd";
  readonly range: Range;
}

const OUTCOME_FIELDS = ["distribution", "y", "logDensities", ...CONDITIONS];
const FORECAST_FIELDS = ["distribution", "y", ...DENSITY_FIELDS];
const OPTIONS = [...LEVEL_OPTIONS, "score", "range"];

function readShape(options: Fields): Shape {
  return {
    score: readChoice(options.score, "score", ["density", "hpd"]),
    range: readRange(options.range),
  };
}

function readForecasts(data: Fields, own: string, { score }: Shape): Forecasts | undefined {
  if (readEither(data, "distribution", own) !== own) return new Forecasts(data.distribution);
  if (score === "hpd")
    refuseOption("score", `must be "density" with ${own}: "hpd" needs a distribution`, score);
  return undefined;
}

/** @internal The density scores of the user's own `logDensities`. */
export function scoreLogDensities(data: Fields): Float64Array {
  const given = readVector(data.logDensities, "logDensities");
  const scores = new Float64Array(given.length);
  forEachChunk(given.length, 16, (chunk) =>
    distributionCore().negateLogDensities(chunk.input(given), chunk.out(scores)),
  );
  return scores;
}

function scoreOutcomes(data: Fields, shape: Shape): Float64Array {
  const forecasts = readForecasts(data, "logDensities", shape);
  if (!forecasts) return scoreLogDensities(data);
  const y = readVector(data.y, "y", forecasts);
  const scores = new Float64Array(y.length);
  forEachChunk(y.length, forecasts.bytesPerRow, (chunk) => {
    distributionCore().densityScores(
      ...forecasts.load(chunk),
      shape.score === "hpd",
      chunk.input(y),
      ...shape.range,
      chunk.out(scores),
    );
  });
  return scores;
}

/** Level sets of the predictive density: the smallest sets, in a piece for each mode. */
export class CTI extends Calibrated {
  /** @internal */
  static readonly kind = "CTI";
  readonly #shape: Shape;

  private constructor(calibration: Calibration, shape: Shape) {
    super(calibration);
    this.#shape = shape;
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: DensityOutcomes, options?: CTIOptions): CTI {
    const fields = readFields(data, "data", OUTCOME_FIELDS);
    const settings = readOptions(options, OPTIONS);
    const shape = readShape(settings);
    const level = readLevel(settings);
    const scores = scoreOutcomes(fields, shape);
    const strata = Strata.read(fields, { field: "the outcomes", length: scores.length });
    return new CTI(new Calibration([scores], strata, level), shape);
  }

  /** @internal */
  static fromState(state: Fields): CTI {
    return new CTI(Calibration.fromState(state.calibration), readShape(state));
  }

  predict(data: DensityForecasts, options?: PredictOptions): Regions {
    const fields = readFields(data, "data", FORECAST_FIELDS);
    const { score, range } = this.#shape;
    const forecasts = readForecasts(fields, "logDensity", this.#shape);
    if (!forecasts) return searchLine(this.calibration, fields, "logDensity", range, options);
    const query = new Query(this.calibration, fields, forecasts, options);
    return collectRegions(range, query, (writer, drain) => {
      forEachChunk(forecasts.length, forecasts.bytesPerRow, (chunk) => {
        distributionCore().densityRegions(
          ...forecasts.load(chunk),
          score === "hpd",
          query.thresholds(chunk),
          writer,
        );
        drain();
      });
    });
  }

  /** The scores of new rows whose outcome is known. */
  score(data: DensityOutcomes): Float64Array {
    return this.publish(scoreOutcomes(readFields(data, "data", OUTCOME_FIELDS), this.#shape));
  }

  /** @internal */
  protected override publish(scores: Float64Array): Float64Array {
    return this.#shape.score === "hpd" ? publishPit(scores, 0) : scores;
  }

  /** @internal */
  protected override settings(): object {
    return this.#shape;
  }
}
