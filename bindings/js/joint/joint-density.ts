import { type Fields, readFields, readOptions } from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import type { Conditions, LevelOptions, PredictOptions } from "../calibration/types.js";
import { scoreLogDensities } from "../distributions/cti.js";
import { Calibrated } from "../legacy/calibrated.js";
import { Calibration } from "../legacy/calibration.js";
import { Strata } from "../legacy/strata.js";
import { DENSITY_FIELDS } from "../sets/callbacks.js";
import { type PlaneCallback, type PlaneSearch, searchPlane } from "../sets/plane-search.js";
import type { Polygons } from "../sets/polygons.js";
import type { DensityScale } from "../sets/search-query.js";

type Outcomes = { logDensities: Vector } & Conditions;

const FIELDS = ["logDensities", ...CONDITIONS];

/** Level sets of a density over two targets, as polygons with holes. */
export class JointDensity extends Calibrated {
  /** @internal */
  static readonly kind = "JointDensity";

  private constructor(calibration: Calibration) {
    super(calibration);
  }

  /** Calibrates on the model's log density at each true pair of outcomes. */
  static calibrate(data: Outcomes, options?: LevelOptions): JointDensity {
    const fields = readFields(data, "data", FIELDS);
    const level = readLevel(readOptions(options, LEVEL_OPTIONS));
    const scores = scoreLogDensities(fields);
    const strata = Strata.read(fields, { field: "logDensities", length: scores.length });
    return new JointDensity(new Calibration([scores], strata, level));
  }

  /** @internal */
  static fromState(state: Fields): JointDensity {
    return new JointDensity(Calibration.fromState(state.calibration));
  }

  predict(
    data: PlaneSearch & DensityScale & { logDensity: PlaneCallback },
    options?: PredictOptions,
  ): Polygons {
    const fields = readFields(data, "data", DENSITY_FIELDS);
    return searchPlane(this.calibration, fields, "logDensity", options);
  }

  /** The scores of new rows whose outcomes are known. */
  score(data: Outcomes): Float64Array {
    return scoreLogDensities(readFields(data, "data", FIELDS));
  }
}
