// Says why a set is the whole space, and what would help.
import { show, type Warning } from "../base/error.js";
import type { RowSource } from "../base/frame.js";
import { listSome } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import type { Shortfall } from "../generated/types.js";
import type { Calibration } from "./calibration.js";

function nameCells(
  { groups, classes, state }: Calibration,
  shortfall: Shortfall,
  cells: readonly number[],
): string {
  const names = cells.slice(0, 5).map((cell) => {
    const group = groups && `group ${show(groups.labels[shortfall.groups[cell]])}`;
    const column = shortfall.classes[cell];
    const label =
      classes &&
      (column === classes.other
        ? "any other class"
        : `${state.byClass ? "class" : "class cluster"} ${show(classes.label(column))}`);
    const name = [group, label].filter(Boolean).join(", ") || "the calibration";
    return `${name} has ${shortfall.counts[cell]}`;
  });
  return names.join("; ") + (cells.length > 5 ? `; and so for ${cells.length - 5} more` : "");
}

/** The entries of a shortfall, which is in order of group, that are about these rows' groups. */
function entriesFor({ groups }: Shortfall, ofRows: RowSource | undefined): number[] {
  if (!ofRows) return [...groups.keys()];
  const codes = new Int32Array(ofRows.length);
  ofRows.copyRows(0, codes.length, codes, 0);
  const entries: number[] = [];
  for (const group of new Set(codes)) {
    let first = 0;
    for (let end = groups.length; first < end; ) {
      const middle = (first + end) >> 1;
      if (groups[middle] < group) first = middle + 1;
      else end = middle;
    }
    while (groups[first] === group) entries.push(first++);
  }
  return entries;
}

/** About the groups of these rows, or about all. */
export function unboundedCells(
  calibration: Calibration,
  alpha: number,
  groups?: RowSource,
): Warning[] {
  const shortfall = calibration.shortfall(alpha);
  if (!shortfall) return [];
  const { counts, needed } = shortfall;
  const cells = entriesFor(shortfall, groups);
  const small = cells.filter((cell) => counts[cell] < needed);
  const points = calibration.shared.clusters ? "clusters" : "points";
  const warnings: Warning[] = [];
  if (small.length > 0) {
    const effect = calibration.classes
      ? "Such a class is in every set"
      : "Sets there are the whole space";
    const pooling = calibration.state.byClass
      ? " ClusteredClassifier lets rare classes share their rows."
      : "";
    warnings.push({
      code: "too-few-points",
      message: `alpha ${alpha} needs at least ${needed} calibration ${points}, but ${nameCells(calibration, shortfall, small)}. ${effect}. Add ${points} or raise alpha.${pooling}`,
    });
  }
  if (small.length < cells.length) {
    warnings.push({
      code: "infinite-threshold",
      message: `Too many calibration outcomes have an infinite score for alpha ${alpha}, so sets are the whole space. Let the model cover more outcomes, or raise alpha.`,
    });
  }
  return warnings;
}

export function unseenGroups(labels: readonly Label[]): Warning {
  return {
    code: "unseen-group",
    message: `Calibration had no rows of group ${listSome(labels)}, so those sets are the whole space.`,
  };
}

export function tooHeavy(alpha: number, basis = false): Warning {
  const lack = basis
    ? "few finite scores in some group of the row's basis"
    : "little weight on finite scores beside the row's own";
  return {
    code: "too-few-points",
    message: `Some sets are the whole space: at alpha ${alpha}, the calibration has too ${lack}. Add points like those rows, or raise alpha.`,
  };
}
