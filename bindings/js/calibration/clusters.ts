// Rows that belong together, and ways to divide them: see cpp/calibration/clusters.h.
import { call, NONE } from "../base/frame.js";
import core from "../generated/calibration/clusters.js";
import type { Holdout } from "../generated/types.js";
import { type Clusters, readClusters } from "./conditions.js";

export { type Clusters, type Holdout, readClusters };

export function countClusters(rows: number, clusters: Clusters): number {
  return call((frame) => core().clusterCount(rows, frame.all(clusters)));
}

/** Each row's part of its cluster, as C++ takes it. */
export function sharesOf(clusters: Clusters): Float64Array | undefined {
  return clusters && call((frame) => core().clusterShares(NONE, frame.all(clusters)));
}

export function clustersOfRows(clusters: Clusters, rows: Int32Array): Clusters {
  return clusters && call((frame) => core().clustersOfRows(frame.all(clusters), frame.all(rows)));
}

/** One row of each cluster in each cell. */
export function oneRowOfEach(cells: Int32Array | undefined, clusters: Int32Array): Int32Array {
  return call((frame) => core().oneRowOfEach(frame.all(cells), frame.all(clusters)));
}

/** The numbers from 0 to count - 1, in an order that depends only on the seed. */
export function shuffledRows(count: number, seed: number): Int32Array {
  return core().shuffledRows(count, seed);
}

/** Holds out as many whole clusters as `howMany` asks for, given their number. */
export function holdOutClusters(
  rows: number,
  clusters: Clusters,
  howMany: (clusters: number) => number,
  seed: number,
): Holdout {
  const count = howMany(countClusters(rows, clusters));
  return call((frame) => core().holdOutClusters(rows, frame.all(clusters), count, seed));
}
