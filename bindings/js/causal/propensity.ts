import { call } from "../base/frame.js";
import { pickRows } from "../base/pick.js";
import { clustersOfRows } from "../calibration/clusters.js";
import core from "../generated/causal/treatment_effects.js";
import { Classifier } from "../learners/classifier.js";
import type { RawTable } from "../learners/raw-table.js";
import type { Tuning } from "../learners/tuning.js";
import type { Examples } from "../tables/examples.js";
import { findStructure } from "../tables/inspect.js";
import type { Plan } from "../tables/plan.js";

export function fittedPropensities(learner: Classifier, table: RawTable): Float64Array {
  const chances = learner.chances(table);
  call((frame) => core().trimPropensities(frame.copyBack(frame.all(chances), chances)));
  return chances;
}

/** `plans` are those of the arms. */
export function fitPropensity(
  examples: Examples,
  treated: Uint8Array,
  plans: readonly Plan[],
  tuning: Tuning,
): Classifier {
  const [ofControl, ofTreated] = plans.map(({ branches }) => branches[0].training.rows);
  const order = call((frame) =>
    core().propensityRows(
      frame.all(treated),
      frame.all(ofControl),
      frame.all(ofTreated),
      tuning.seed,
    ),
  );
  const { units, names } = findStructure(examples);
  const sample = examples.sample(order, clustersOfRows(units, order), names);
  // With a router, some rows both train this model and calibrate an arm. Large leaves then keep the
  // forest from recalling them.
  const sharesRows = plans.some(({ router }) => router);
  const leafSize = tuning.leafSize || (sharesRows ? Math.ceil(Math.sqrt(order.length)) : 0);
  const y = pickRows(Float64Array.from(treated), order);
  return Classifier.fit({ ...sample, y }, 2, "auto", { ...tuning, leafSize });
}
