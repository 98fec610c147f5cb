// CV+ on a built-in model.

import { readRange, readShare, readWhole, refuseOption } from "../base/inputs/fields.js";
import { countClusters, dealFolds } from "../calibration/clusters.js";
import { Regressor } from "../learners/learners.js";
import { part } from "../learners/progress.js";
import { type RawTable, subsample } from "../learners/raw-table.js";
import { owning } from "../legacy/handle.js";
import { CrossConformal } from "../regression/cross-conformal.js";
import { openInner } from "../tables/fitted.js";
import { crossSteps, refuseConditions, requireRows } from "./cross-steps.js";
import { describe, type EngineKind, type RegressionEngine } from "./engine.js";

const MAX_FOLDS = 100;
/** The folds' models vote together, so each needs fewer trees than one alone. */
const TREES_IN_ALL = 300;

function foldsEngine(
  learners: Regressor[],
  calibration: CrossConformal,
  model: string,
): RegressionEngine {
  const folds = learners.length;
  const predictions = (table: RawTable) => {
    const data = new Float64Array(table.length * folds);
    learners.forEach((learner, fold) => {
      learner.bands(table).centers.forEach((center, row) => {
        data[row * folds + fold] = center;
      });
    });
    return data;
  };
  const centers = (table: RawTable) => {
    const means = new Float64Array(table.length);
    predictions(table).forEach((center, at) => {
      means[Math.floor(at / folds)] += center / folds;
    });
    return means;
  };
  const intervals = (table: RawTable, alpha: number) =>
    calibration.predict(
      { predictions: { data: predictions(table), dims: [table.length, folds] } },
      { alpha },
    );
  return {
    ...crossSteps(centers, intervals),
    // The calibration's errors are those of single models, which are larger than their mean's.
    score: (table, y) =>
      learners[0].bands(table).centers.map((center, row) => Math.abs(y[row] - center)),
    ownGauge: calibration,
    model,
    method: "cv+",
    state: () => ({
      learners: learners.map((learner) => learner.state()),
      calibration: JSON.stringify(calibration),
      model,
      method: "cv+",
    }),
    dispose() {
      for (const learner of learners) learner.dispose();
    },
  };
}

export const cvEngine: EngineKind = {
  options: ["folds"],
  holdsOut: false,

  check({ model, options }, data, rows) {
    refuseConditions(data);
    if (model === "linear-quantile")
      refuseOption("model", 'must be "auto", "forest" or "ridge" for method "cv+"', model);
    requireRows(rows, readWhole(options.folds, "folds", 2, MAX_FOLDS, 2), "one for each fold");
  },

  train({ options, model }, sample, tuning) {
    const { y, clusters } = sample;
    const alpha = readShare(options.alpha, "alpha", 0.1);
    const count = Math.min(
      readWhole(options.folds, "folds", 2, MAX_FOLDS, 5),
      countClusters(y.length, clusters),
    );
    const folds = dealFolds(y.length, clusters, count, tuning.seed);
    const places = folds.map((_, at) => at);
    const predictions = new Float64Array(y.length);
    const trees = tuning.trees || Math.max(30, Math.round(TREES_IN_ALL / count));
    return owning((own) => {
      const learners = Array.from({ length: count }, (_, fold) => {
        // Every choice is made again in each fold, so that no row shapes the model that omits it.
        const training = subsample(
          sample,
          places.filter((at) => folds[at] !== fold),
        );
        const heldOut = places.filter((at) => folds[at] === fold);
        const report = part(tuning.report, fold / count, (fold + 1) / count);
        const learner = own(
          Regressor.fit(training, model, "center", alpha, { ...tuning, trees, report }),
        );
        learner.bands(sample.table.select(heldOut)).centers.forEach((center, at) => {
          predictions[heldOut[at]] = center;
        });
        return learner;
      });
      const calibration = CrossConformal.calibrate(
        { predictions, y, folds, clusters },
        { alpha, range: readRange(options.range) },
      );
      const chosen = new Set(learners.map((learner) => describe(learner, model)));
      return foldsEngine(learners, calibration, [...chosen].join(" or "));
    });
  },

  fromState(state) {
    const calibration = openInner(state.calibration, CrossConformal);
    return owning((own) => {
      const learners = (state.learners as unknown[]).map((bytes) =>
        own(Regressor.fromState(bytes)),
      );
      readWhole(learners.length, "learners", 1, MAX_FOLDS);
      return foldsEngine(learners, calibration, String(state.model));
    });
  },
};
