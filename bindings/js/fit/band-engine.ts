// Split conformal, scaled residuals and CQR: all calibrate a band from the model on held-out rows.

import { refuseOption } from "../base/inputs/fields.js";
import { readLevel } from "../calibration/level.js";
import type { RawTable } from "../learners/raw-table.js";
import { type Bands, Regressor, type Use } from "../learners/regressor.js";
import { openInner } from "../tables/fitted.js";
import { ModelBands } from "../tables/model-bands.js";
import { roundedUp } from "../tables/rounded-scores.js";
import { describe, type EngineKind, type Method, type RegressionEngine } from "./engine.js";

const USES: Partial<Record<Method, Use>> = {
  split: "center",
  scaled: "spread",
  cqr: "quantile-band",
};
const BAND_METHODS = ["split", "scaled", "cqr"] as const;

/** What an engine needs to calibrate these bands, and to make intervals of them. */
export function bandSteps(
  bandsOf: (table: RawTable) => Bands,
): Pick<RegressionEngine, "calibrate" | "openCalibration" | "predict" | "centers"> {
  return {
    calibrate: ({ table, y }, conditions, options) =>
      ModelBands.calibrate(bandsOf(table), { y, ...conditions }, options),
    openCalibration: (text) => openInner(text, ModelBands),
    predict(table, calibrations, conditions, alpha) {
      const bands = bandsOf(table);
      return (calibrations as ModelBands[]).map((one) => one.predict(bands, conditions, { alpha }));
    },
    centers: (table) => bandsOf(table).centers,
  };
}

/** `rounded` says that the calibrations' scores are, which in formats 1 and 2 they were not. */
function engineOf(learner: Regressor, model: string, rounded: boolean): RegressionEngine {
  const method = BAND_METHODS.find((name) => USES[name] === learner.use) ?? "split";
  return {
    ...bandSteps((table) => learner.bands(table)),
    score(table, y, calibration) {
      const scores = (calibration as ModelBands).score(learner.bands(table), y);
      return rounded ? roundedUp(scores) : scores;
    },
    learner,
    model,
    method,
    state: () => ({ learner: learner.state(), model, method, rounded }),
    dispose: () => learner.dispose(),
  };
}

export const bandEngine: EngineKind = {
  options: ["delta", "basis", "sides", "calibrationShare"],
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
    return engineOf(learner, describe(learner, model), true);
  },

  fromState: (state) =>
    engineOf(Regressor.fromState(state.learner), String(state.model), !!state.rounded),
};
