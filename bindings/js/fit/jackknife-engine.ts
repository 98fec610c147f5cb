// Jackknife+ on ridge.
import { call } from "../base/frame.js";
import { readRange, readShare, refuseOption } from "../base/inputs/fields.js";
import core from "../generated/learners/jackknife.js";
import type { JackknifeRidge } from "../generated/types.js";
import { loadSample } from "../learners/raw-table.js";
import { readPenalty } from "../learners/tuning.js";
import { crossEngine, openCrossModel, refuseConditions } from "./cross-steps.js";
import { cvEngine } from "./cv-engine.js";
import { describeRidge, type EngineKind, type RegressionEngine } from "./engine.js";

/** The closed form leaves out one row, so clusters are left out in this many folds instead. */
const FOLDS_OF_CLUSTERS = 20;

function ridgeEngine(native: JackknifeRidge, model: string): RegressionEngine {
  return crossEngine(native, { model, method: "jackknife+", clustered: false });
}

export const jackknifeEngine: EngineKind = {
  options: ["penalty"],
  holdsOut: false,

  check({ model, options }, data) {
    refuseConditions(data);
    if (model !== "auto" && model !== "ridge")
      refuseOption(
        "model",
        'must be "ridge" for method "jackknife+" (use "cv+" for a forest)',
        model,
      );
    if (options.penalty !== undefined && data.clusters !== undefined)
      refuseOption(
        "penalty",
        "cannot be used with clusters, which tune it in each fold",
        options.penalty,
      );
    readPenalty(options.penalty, 1);
  },

  train({ options, method }, sample, tuning) {
    const { table, y, clusters } = sample;
    if (clusters) {
      const inFolds = { ...options, folds: FOLDS_OF_CLUSTERS };
      return cvEngine.train({ options: inFolds, model: "ridge", method }, sample, tuning);
    }
    const degree = tuning.degree || 1;
    const settings = [
      readShare(options.alpha, "alpha", 0.1),
      readRange(options.range),
      degree,
    ] as const;
    const kind = core().JackknifeRidge;
    const native = call((frame) => {
      if (options.penalty === undefined)
        return kind.tune(...loadSample(frame, sample), ...settings);
      if (table.categories.some((count) => count > 0))
        refuseOption("penalty", "needs features that are all numbers", options.penalty);
      const [features] = table.blocks(frame);
      return kind.fit(features, frame.all(y), readPenalty(options.penalty, 1), ...settings);
    });
    return ridgeEngine(native, describeRidge(degree));
  },

  fromState(state) {
    const model = String(state.model);
    return ridgeEngine(openCrossModel(core().JackknifeRidge, state), model);
  },
};
