// Jackknife+ on ridge.
import { call } from "../base/frame.js";
import { type Fields, readRange, readShare, refuseOption } from "../base/inputs/fields.js";
import type { Range } from "../base/inputs/types.js";
import { Learner, readPenalty } from "../learners/learners.js";
import type { RawTable } from "../learners/raw-table.js";
import { tooFewRows } from "../regression/cross-conformal.js";
import { Intervals, newBounds } from "../sets/intervals.js";
import { modelsCore } from "../tables/core.js";
import { crossSteps, refuseConditions } from "./cross-steps.js";
import { cvEngine } from "./cv-engine.js";
import { describeRidge, type EngineKind, type RegressionEngine } from "./engine.js";

/** The closed form leaves out one row, so clusters are left out in this many folds instead. */
const FOLDS_OF_CLUSTERS = 20;

class Jackknife extends Learner {
  protected readonly kind = "Jackknife";

  static create(address: number): Jackknife {
    return new Jackknife(address);
  }

  static fromState(state: unknown): Jackknife {
    return new Jackknife(Learner.load("Jackknife", state));
  }

  residuals(): Float64Array {
    return call((frame) => {
      const out = frame.list(Float64Array);
      modelsCore().jackknifeResiduals(this.address, out);
      return frame.read(out);
    });
  }

  centers(table: RawTable): Float64Array {
    const { address } = this;
    return table.map(1, (_, raw, out) => modelsCore().jackknifeCenters(address, raw, out));
  }

  intervals(table: RawTable, alpha: number, range: Range, size: number): Intervals {
    const { address } = this;
    const bounds = newBounds(table.length);
    table.forEachChunk((chunk, raw) => {
      modelsCore().jackknifeIntervals(
        address,
        raw,
        alpha,
        ...range,
        chunk.out(bounds.lower),
        chunk.out(bounds.upper),
        chunk.out(bounds.empty),
      );
    });
    return new Intervals(bounds, { alpha, warnings: () => tooFewRows(alpha, size) });
  }
}

function ridgeEngine(settings: Fields, model: string, make: () => Jackknife): RegressionEngine {
  const alpha = readShare(settings.alpha, "alpha", 0.1);
  const range = readRange(settings.range);
  const learner = make();
  const size = learner.residuals().length;
  return {
    ...crossSteps(
      (table) => learner.centers(table),
      (table, level) => learner.intervals(table, level, range, size),
    ),
    ownGauge: {
      alpha,
      warnings: tooFewRows(alpha, size),
      get scores() {
        return learner.residuals();
      },
      lacksRows: (level) => tooFewRows(level, size).length > 0,
    },
    model,
    method: "jackknife+",
    state: () => ({ learner: learner.state(), alpha, range, model, method: "jackknife+" }),
    dispose: () => learner.dispose(),
  };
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
    const fit = () =>
      call((f) => {
        if (options.penalty === undefined)
          return modelsCore().tuneJackknife(
            ...table.blocks(f),
            f.all(y),
            degree,
            sample.frozen ?? -1,
          );
        if (table.categories.some((count) => count > 0))
          refuseOption("penalty", "needs features that are all numbers", options.penalty);
        return modelsCore().fitJackknife(
          table.blocks(f)[0],
          f.all(y),
          readPenalty(options.penalty, 1),
          degree,
        );
      });
    return ridgeEngine(options, describeRidge(degree), () => Jackknife.create(fit()));
  },

  fromState: (state) =>
    ridgeEngine(state, String(state.model), () => Jackknife.fromState(state.learner)),
};
