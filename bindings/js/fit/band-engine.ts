// Split conformal, scaled residuals and CQR: all calibrate a band from the model on held-out rows.

import { readVector } from "../base/inputs/arrays.js";
import { type Fields, refuseOption } from "../base/inputs/fields.js";
import { Calibration } from "../calibration/calibration.js";
import { readLevel } from "../calibration/level.js";
import type { Conditions } from "../calibration/types.js";
import core from "../generated/regression/band_method.js";
import { type Bands, Regressor, type Use } from "../learners/learners.js";
import type { RawTable } from "../learners/raw-table.js";
import { BandMethod, calibrateBand } from "../regression/band-method.js";
import { type Band, readBandShape } from "../sets/band.js";
import type { Intervals } from "../sets/intervals.js";
import { openInner } from "../tables/fitted.js";
import { describe, type EngineKind, type Method, type RegressionEngine } from "./engine.js";

const USES: Partial<Record<Method, Use>> = {
  split: "center",
  scaled: "spread",
  cqr: "quantile-band",
};
/** By BandRule::Shape. */
const METHOD_OF_SHAPE = ["split", "scaled", "cqr", "cqr"] as const;

function asBand({ lower, upper, scales }: Bands): Band {
  return {
    lower: readVector(lower, "features"),
    upper: readVector(upper, "features"),
    scales: readVector(scales, "features"),
  };
}

/** The calibration of a model's own bands and scales. */
export class ModelBands extends BandMethod {
  static readonly kind = "ModelBands";

  static calibrate(bands: Bands, data: Fields, options: Fields): ModelBands {
    const shape = readBandShape(options);
    const kind = core().BandMethod;
    return new ModelBands(
      calibrateBand(kind, () => kind.create(shape), asBand(bands), data, options),
    );
  }

  static fromState(state: Fields, version: number): ModelBands {
    return new ModelBands(Calibration.restore(core().BandMethod, state, version));
  }

  predict(bands: Bands, conditions: Conditions, options: unknown): Intervals {
    return this.predictBand(asBand(bands), { ...conditions }, options);
  }

  score(bands: Bands, y: Float64Array): Float64Array {
    return this.scoreBand(asBand(bands), { y });
  }
}

/** What an engine needs to calibrate these bands, and to make intervals of them. */
export function bandSteps(
  bandsOf: (table: RawTable) => Bands,
): Pick<RegressionEngine, "calibrate" | "openCalibration" | "predict" | "score" | "centers"> {
  return {
    calibrate: ({ table, y }, conditions, options) =>
      ModelBands.calibrate(bandsOf(table), { y, ...conditions }, options),
    openCalibration: (text) => openInner(text, ModelBands),
    predict(table, calibrations, conditions, alpha) {
      const bands = bandsOf(table);
      return (calibrations as ModelBands[]).map((one) => one.predict(bands, conditions, { alpha }));
    },
    score: (table, y, calibration) => (calibration as ModelBands).score(bandsOf(table), y),
    centers: (table) => bandsOf(table).centers,
  };
}

function engineOf(learner: Regressor, model: string): RegressionEngine {
  const method = METHOD_OF_SHAPE[learner.choice().shape];
  return {
    ...bandSteps((table) => learner.bands(table)),
    learner,
    model,
    method,
    state: () => ({ learner: learner.state(), model, method }),
    dispose: () => learner.dispose(),
  };
}

export const bandEngine: EngineKind = {
  options: ["delta", "sides", "calibrationShare"],
  holdsOut: true,

  check({ model, method }) {
    if (model === "linear-quantile" && method !== "auto" && method !== "cqr") {
      refuseOption("method", 'must be "cqr" for model "linear-quantile"', method);
    }
  },

  train({ options, model, method }, sample, tuning, like) {
    const use = USES[method] ?? (model === "ridge" ? "center" : "any-band");
    const learner = Regressor.fit(
      sample,
      model,
      use,
      readLevel(options).alpha,
      tuning,
      like?.learner,
    );
    return engineOf(learner, describe(learner, model));
  },

  fromState: (state) => engineOf(Regressor.fromState(state.learner), String(state.model)),
};
