// See cpp/calibration/clusters.h.
import { call } from "../base/frame.js";
import core from "../generated/calibration/clusters.js";
import type { Clusters } from "./conditions.js";

export function clustersOfRows(clusters: Clusters, rows: Int32Array): Clusters {
  return clusters && call((frame) => core().clustersOfRows(frame.all(clusters), frame.all(rows)));
}

/** The numbers from 0 to count - 1, in an order that depends only on the seed. */
export function shuffledRows(count: number, seed: number): Int32Array {
  return core().shuffledRows(count, seed);
}
