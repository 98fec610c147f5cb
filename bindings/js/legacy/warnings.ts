// Says why a set is the whole space, and what would help.
import { show, type Warning } from "../base/error.js";
import { listSome } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import type { Calibration } from "./calibration.js";
import { calibrationCore } from "./core.js";

function nameCells({ strata, counts }: Calibration, cells: readonly number[]): string {
  const { groups, classes, width } = strata;
  const names = cells.slice(0, 5).map((cell) => {
    const group = groups && `group ${show(groups.labels[Math.floor(cell / width)])}`;
    const label =
      classes &&
      (cell % width === classes.other
        ? "any other class"
        : `class ${show(classes.label(cell % width))}`);
    return `${[group, label].filter(Boolean).join(", ") || "the calibration"} has ${counts[cell]}`;
  });
  return names.join("; ") + (cells.length > 5 ? `; and so for ${cells.length - 5} more` : "");
}

export function unboundedCells(
  calibration: Calibration,
  alpha: number,
  cells: readonly number[],
): Warning[] {
  if (cells.length === 0) return [];
  const needed = calibrationCore().pointsNeeded(...calibration.sideLevel(alpha));
  const small = cells.filter((cell) => calibration.counts[cell] < needed);
  const points = calibration.strata.clusters ? "clusters" : "points";
  const warnings: Warning[] = [];
  if (small.length > 0) {
    const effect = calibration.strata.classes
      ? "Such a class is in every set"
      : "Sets there are the whole space";
    warnings.push({
      code: "too-few-points",
      message: `alpha ${alpha} needs at least ${needed} calibration ${points}, but ${nameCells(calibration, small)}. ${effect}. Add ${points} or raise alpha.`,
    });
  }
  if (small.length < cells.length) {
    warnings.push({
      code: "infinite-threshold",
      message: `Too many calibration outcomes have an infinite score for alpha ${alpha}, so sets are the whole space. Let the model cover more outcomes, or raise alpha.`,
    });
  }
  // They are cached and handed out again.
  return warnings.map((warning) => Object.freeze(warning));
}

export function unseenGroups(labels: readonly Label[]): Warning {
  return {
    code: "unseen-group",
    message: `Calibration had no rows of group ${listSome(labels)}, so those sets are the whole space.`,
  };
}

export function tooHeavy(alpha: number): Warning {
  return {
    code: "too-few-points",
    message: `Some sets are the whole space: at alpha ${alpha}, the calibration has too little weight on finite scores beside the row's own. Add points like those rows, or raise alpha.`,
  };
}
