import { type Fields, readFields } from "../base/inputs/fields.js";
import type { Range } from "../base/inputs/types.js";
import { Calibration } from "../calibration/calibration.js";
import type { Conditions, PredictOptions } from "../calibration/types.js";
import core from "../generated/distributions/cti.js";
import type { CTI as Native } from "../generated/types.js";
import { DENSITY_FIELDS } from "../sets/callbacks.js";
import { type LineCallback, type LineSearch, searchLine } from "../sets/line-search.js";
import type { Regions } from "../sets/regions.js";
import type { DensityScale } from "../sets/row-search.js";
import {
  type CTIOptions,
  calibrateDensity,
  type DensityOutcomes,
  ForecastCTI,
  hasOwnDensity,
} from "./forecast-cti.js";
import type { Distribution } from "./forecasts.js";

export type DensityForecasts =
  | ({ distribution: Distribution } & Conditions)
  | ({ logDensity: LineCallback } & LineSearch & DensityScale);

const FIELDS = ["distribution", "y", ...DENSITY_FIELDS];

/** Level sets of the predictive density: the smallest sets, in a piece for each mode. */
export class CTI extends ForecastCTI {
  private constructor(calibration: Calibration<Native>) {
    super(calibration);
  }

  /** Calibrates on rows that the model was not trained on. */
  static override calibrate(data: DensityOutcomes, options?: CTIOptions): CTI {
    return new CTI(calibrateDensity(data, options));
  }

  /** @internal */
  static override fromState(state: Fields, version: number): CTI {
    return new CTI(Calibration.restore(core().CTI, state, version));
  }

  override predict(data: DensityForecasts, options?: PredictOptions): Regions {
    const fields = readFields(data, "data", FIELDS);
    const { score, range } = this.calibration.state;
    return hasOwnDensity(fields, "logDensity", score)
      ? searchLine(this.calibration, fields, "logDensity", range as Range, options)
      : this.predictForecasts(fields, options);
  }
}
