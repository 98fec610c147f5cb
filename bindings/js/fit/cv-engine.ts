// CV+ on a built-in model.
import { refuse } from "../base/error.js";
import { call } from "../base/frame.js";
import {
  type Fields,
  readRange,
  readShare,
  readWhole,
  refuseOption,
} from "../base/inputs/fields.js";
import { open, save } from "../base/saving.js";
import core from "../generated/fit/cv_plus.js";
import regressors from "../generated/learners/regressor.js";
import type { CvPlus } from "../generated/types.js";
import { listening } from "../learners/progress.js";
import { loadSample } from "../learners/raw-table.js";
import type { CenterName } from "../learners/regressor.js";
import { crossEngine, openCrossModel, refuseConditions } from "./cross-steps.js";
import { describe, type EngineKind, type RegressionEngine } from "./engine.js";

const MAX_FOLDS = 100;
/** A save holds the calibration as a save of its own, in text. */
const CALIBRATION = { kind: "CrossConformal", fromState: (state: Fields) => state };

function foldsEngine(native: CvPlus, model: string): RegressionEngine {
  return crossEngine(native, {
    model,
    method: "cv+",
    clustered: native.clustered(),
    saved: (state) => ({
      calibration: JSON.stringify(save(CALIBRATION.kind, state.calibration as Fields)),
    }),
  });
}

function describeFolds(native: CvPlus, model: CenterName): string {
  const each = Array.from({ length: native.folds() }, (_, fold) => {
    const choice = () => ({ degree: native.degree(fold), corrected: native.corrected(fold) });
    return describe({ choice }, model);
  });
  return [...new Set(each)].join(" or ");
}

export const cvEngine: EngineKind = {
  options: ["folds"],
  holdsOut: false,

  check({ model, options }, data, rows) {
    refuseConditions(data);
    if (model === "linear-quantile")
      refuseOption("model", 'must be "auto", "forest" or "ridge" for method "cv+"', model);
    const least = readWhole(options.folds, "folds", 2, MAX_FOLDS, 2);
    if (rows < least)
      refuse("features", `must have at least ${least} rows, one for each fold`, rows);
  },

  train({ options, model }, sample, tuning) {
    const alpha = readShare(options.alpha, "alpha", 0.1);
    const folds = readWhole(options.folds, "folds", 2, MAX_FOLDS, 5);
    const range = readRange(options.range);
    const center = regressors().CenterModel[model as CenterName];
    const native = listening(tuning.report, () =>
      call((frame) =>
        core().CvPlus.fit(...loadSample(frame, sample), center, folds, alpha, range, tuning),
      ),
    );
    return foldsEngine(native, describeFolds(native, model as CenterName));
  },

  fromState(state) {
    const model = String(state.model);
    const calibration = open(state.calibration, [CALIBRATION]);
    return foldsEngine(openCrossModel(core().CvPlus, { ...state, calibration }), model);
  },
};
