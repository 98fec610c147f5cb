// CV+ on a built-in model, around its center or its band.
import { call } from "../base/frame.js";
import { type Fields, readRange, readShare, refuseOption } from "../base/inputs/fields.js";
import { open, save } from "../base/saving.js";
import core from "../generated/fit/cv_plus.js";
import regressors from "../generated/learners/regressor.js";
import type { CvPlus } from "../generated/types.js";
import { listening } from "../learners/progress.js";
import { loadSample } from "../learners/raw-table.js";
import { crossEngine, openCrossModel, refuseConditions } from "./cross-steps.js";
import { describe, type EngineKind, type RegressionEngine } from "./engine.js";
import { readFoldCount } from "./fold-count.js";

/** A save holds the calibration as a save of its own, in text. */
const CALIBRATION = { kind: "CrossConformal", fromState: (state: Fields) => state };

function foldsEngine(native: CvPlus, model: string, banded: boolean): RegressionEngine {
  return crossEngine(native, {
    model,
    method: banded ? "cross-cqr" : "cv+",
    clustered: native.clustered(),
    saved: (state) => ({
      calibration: JSON.stringify(save(CALIBRATION.kind, state.calibration as Fields)),
    }),
  });
}

function describeFolds(native: CvPlus, model: string): string {
  const each = Array.from({ length: native.folds() }, (_, fold) => {
    const choice = () => ({ degree: native.degree(fold), corrected: native.corrected(fold) });
    return describe({ choice }, model);
  });
  return [...new Set(each)].join(" or ");
}

export const cvEngine: EngineKind = {
  options: ["folds"],
  holdsOut: false,

  check({ model, method, options }, data, rows) {
    refuseConditions(data);
    if (model === "linear-quantile" && method === "cv+")
      refuseOption("model", 'must be "auto", "forest" or "ridge" for method "cv+"', model);
    readFoldCount(options.folds, rows);
  },

  train({ options, model, method }, sample, tuning) {
    const alpha = readShare(options.alpha, "alpha", 0.1);
    const folds = readFoldCount(options.folds);
    const range = readRange(options.range);
    const banded = method === "cross-cqr";
    const lines = model === "linear-quantile";
    const center = regressors().CenterModel[lines ? "auto" : model];
    const native = listening(tuning.report, () =>
      call((frame) =>
        core().CvPlus.fit(
          ...loadSample(frame, sample),
          center,
          folds,
          alpha,
          range,
          tuning,
          banded,
          lines,
        ),
      ),
    );
    return foldsEngine(native, describeFolds(native, model), banded);
  },

  fromState(state) {
    const model = String(state.model);
    const calibration = open(state.calibration, [CALIBRATION]);
    return foldsEngine(
      openCrossModel(core().CvPlus, { ...state, calibration }),
      model,
      !!state.banded,
    );
  },
};
