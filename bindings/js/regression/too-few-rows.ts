import type { Warning } from "../base/error.js";
import core from "../generated/calibration/rank.js";

/** The warning of CV+ and jackknife+ with this many rows, or clusters, if they are too few. */
export function tooFewRows(alpha: number, count: number, clustered: boolean): Warning[] {
  const needed = core().pointsNeeded({ alpha, delta: 0 });
  if (count >= needed) return [];
  const points = clustered ? "clusters" : "points";
  const message = `alpha ${alpha} needs at least ${needed} calibration ${points}, but there are ${count}. Sets are the whole space. Add ${points} or raise alpha.`;
  return [{ code: "too-few-points", message }];
}
