// The methods that calibrate a model's whole predictive density on held-out rows.

import { type Fields, readChoice, readWhole, refuseOption } from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import { savedArray } from "../base/saving.js";
import type { Calibrated } from "../calibration/calibrated.js";
import { readLevel } from "../calibration/level.js";
import type { PredictOptions } from "../calibration/types.js";
import { DistributionalConformal } from "../distributions/distributional.js";
import { ForecastCTI } from "../distributions/forecast-cti.js";
import { binEdges, R2CConformal } from "../distributions/r2c.js";
import type { RawTable } from "../learners/raw-table.js";
import { Regressor } from "../learners/regressor.js";
import type { Sets } from "../sets/sets.js";
import { openInner } from "../tables/fitted.js";
import { describe, type EngineKind, type RegressionEngine } from "./engine.js";

type DensityMethod = "distributional" | "cti" | "r2c";

/** What the three classes share. Each checks the fields that it is given. */
interface DensityCalibration extends Calibrated {
  predict(data: object, options?: PredictOptions): Sets<unknown, Vector>;
  score(data: object): Float64Array;
}

interface DensityClass {
  readonly kind: string;
  calibrate(data: object, options: object): DensityCalibration;
  fromState(state: Fields, version: number): DensityCalibration;
}

const CLASSES: Record<DensityMethod, DensityClass> = {
  distributional: DistributionalConformal,
  cti: ForecastCTI,
  r2c: R2CConformal,
};
const OWN_OPTIONS: Record<DensityMethod, string> = {
  distributional: "sides",
  cti: "score",
  r2c: "bins",
};
const MAX_BINS = 1000;

/** A target outside every bin is never covered, so one more bin lies past each training extreme. */
function edgesAround(y: Float64Array, bins: unknown): Float64Array {
  const [least, most] = binEdges(y, { bins: 1 });
  // The extremes are two rows' targets, so the bins end on a grid just outside them.
  const step = 2 ** Math.floor(Math.log2(most / 128 - least / 128));
  const first = (Math.round(least / step) - 2 / 3) * step;
  const last = (Math.round(most / step) + 2 / 3) * step;
  const inner = binEdges([first, last], { bins: readWhole(bins, "bins", 1, MAX_BINS, 100) });
  return Float64Array.of(first - (last - first), ...inner, last + (last - first));
}

function forecasts(learner: Regressor, table: RawTable, edges: Float64Array | undefined): object {
  return edges
    ? { probabilities: learner.binMasses(table, edges) }
    : { distribution: learner.mixtures(table) };
}

interface DensityEngine extends RegressionEngine {
  readonly edges: Float64Array | undefined;
}

function engine(
  method: DensityMethod,
  learner: Regressor,
  edges: Float64Array | undefined,
  model: string,
): DensityEngine {
  const Class = CLASSES[method];
  return {
    learner,
    edges,
    model,
    method,
    calibrate: ({ table, y }, conditions, { alpha, delta, range, sides, score }) =>
      Class.calibrate(
        { ...forecasts(learner, table, edges), y, ...conditions },
        { alpha, delta, range, sides, score, binEdges: edges },
      ),
    openCalibration: (text) => openInner(text, Class),
    predict(table, calibrations, conditions, alpha) {
      const data = { ...forecasts(learner, table, edges), ...conditions };
      return (calibrations as DensityCalibration[]).map((one) => one.predict(data, { alpha }));
    },
    score: (table, y, calibration) =>
      (calibration as DensityCalibration).score({ ...forecasts(learner, table, edges), y }),
    centers: (table) => learner.bands(table).centers,
    state: () => ({ learner: learner.state(), edges, model, method }),
    dispose: () => learner.dispose(),
  };
}

export function densityEngine(method: DensityMethod): EngineKind {
  return {
    options: ["delta", "basis", "calibrationShare", OWN_OPTIONS[method]],
    holdsOut: true,

    check({ model, options }) {
      if (model === "linear-quantile")
        refuseOption("method", 'must be "cqr" for model "linear-quantile"', method);
      readChoice(options.score, "score", ["density", "hpd"]);
    },

    train({ options, model }, sample, tuning, like) {
      const edges =
        method === "r2c"
          ? ((like as DensityEngine | undefined)?.edges ?? edgesAround(sample.y, options.bins))
          : undefined;
      const learner = Regressor.fit(
        sample,
        model,
        "density",
        readLevel(options).alpha,
        tuning,
        like?.learner,
      );
      return engine(method, learner, edges, describe(learner, model));
    },

    fromState(state) {
      const edges = method === "r2c" ? savedArray(state.edges, "edges", Float64Array) : undefined;
      if (edges) readWhole(edges.length - 3, "bins", 1, MAX_BINS);
      return engine(method, Regressor.fromState(state.learner), edges, String(state.model));
    },
  };
}
