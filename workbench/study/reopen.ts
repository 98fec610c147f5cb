// A calibration for rows, to its file and back.
import { Basis, CoversetError } from "coverset";
import { TableError } from "../table/table";
import { groupsOf } from "./batch";
import { knownClasses } from "./classes";
import type { Conventions } from "./conventions";
import { fieldsOf } from "./csv";
import { methodsFor } from "./methods";
import { countCases } from "./promised";
import { basicsOf, conventionsOf, type Opened, type SetsRecipe } from "./recipe";
import { clustersOf } from "./split";
import { applyTo, type Plan, type Study } from "./study";
import { classColumns } from "./tasks";
import type { Predictor, Trained } from "./trained";

/** The columns that this method's sets are written in. */
export function fieldsFor({ heldOut }: Study, trained: Trained): string[] {
  const rows = trained.tracks ? heldOut : heldOut.with(heldOut.chosen.subarray(0, 1));
  return fieldsOf(applyTo(trained, rows).at(0));
}

export function recipeOf(study: Study, plan: Plan, method: string, trained: Trained): SetsRecipe {
  const { calibration, classes, spelling } = study;
  const { byClass = false, calibrated = calibration.chosen.length } = trained;
  const clusters = calibration.has("features")
    ? clustersOf(calibration)
    : calibration.clusters.clusters;
  return {
    ...basicsOf(study.rows, plan, trained.promise),
    gives: "sets",
    ...{ method, classes, spelling, byClass },
    groups: groupsOf(study.rows),
    fields: fieldsFor(study, trained),
    cases: countCases(calibration, clusters, byClass, calibrated / calibration.chosen.length),
    tracker: trained.memory?.(),
  };
}

/** A save that the package refuses is the user's file at fault, and no bug. */
export function restoring<Value>(work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw error instanceof CoversetError ? new TableError(error.message) : error;
  }
}

/** A tracker's predictor goes through one run of rows. */
export function reopen({ content, recipe }: Opened<SetsRecipe>): {
  predictor: Predictor;
  conventions: Conventions;
} {
  const { mapping, classes, spelling } = recipe;
  const methods = methodsFor(mapping, recipe.tracker !== undefined);
  const method = methods.find(({ name }) => name === recipe.method);
  if (!method) throw new TableError("It has a method that this release does not know.");
  const conventions = conventionsOf(recipe);
  if (classColumns(mapping)) conventions.classOf = knownClasses(classes, spelling).classOf;
  return restoring(() => {
    if (content.basis) conventions.basis = Basis.restore(content.basis);
    return { conventions, predictor: method.open(content, { ...recipe, first: methods[0] }) };
  });
}
