import { Calibrated } from "../calibration/calibrated.js";
import { Calibration, CONDITIONS, LEVEL_OPTIONS, readLevel } from "../calibration/calibration.js";
import { Strata } from "../calibration/strata.js";
import type { Conditions, LevelOptions, PredictOptions } from "../calibration/types.js";
import { type Fields, readFields, readOptions } from "../inputs/fields.js";
import type { Vector } from "../inputs/types.js";
import type { Polygons } from "../results/polygons.js";
import { DENSITY_FIELDS } from "./callbacks.js";
import { scoreLogDensities } from "./cti.js";
import { type PlaneCallback, type PlaneSearch, searchPlane } from "./plane-search.js";
import type { DensityScale } from "./search-query.js";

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
