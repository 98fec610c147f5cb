// Rows that belong together, as a code for each row. Without codes, every row is a cluster.
import { type Block, call, type Frame, type Typed, type TypedKind } from "../base/frame.js";
import type { Sized } from "../base/inputs/arrays.js";
import { LabelIndex, readLabelList } from "../base/inputs/labels.js";
import { calibrationCore } from "./core.js";

export type Clusters = Int32Array | undefined;

export interface Holdout {
  readonly kept: Int32Array;
  readonly heldOut: Int32Array;
}

function listOf<Values extends Typed>(
  kind: TypedKind,
  fill: (frame: Frame, out: Block) => void,
): Values {
  return call((frame) => {
    const out = frame.list(kind);
    fill(frame, out);
    return frame.read<Values>(out);
  });
}

/** @internal */
export function readClusters(value: unknown, like: Sized): Clusters {
  if (value === undefined) return undefined;
  return new LabelIndex("clusters").encode(readLabelList(value, "clusters", like), "clusters");
}

/** @internal */
export function countClusters(rows: number, clusters: Clusters): number {
  return call((frame) => calibrationCore().clusterCount(rows, frame.all(clusters)));
}

/** @internal Each row's part of its cluster, as C++ takes it. */
export function sharesOf(clusters: Clusters): Float64Array | undefined {
  return (
    clusters &&
    listOf<Float64Array>(Float64Array, (f, out) =>
      calibrationCore().clusterShares(f.all(clusters), out),
    )
  );
}

/** @internal */
export function clustersOfRows(clusters: Clusters, rows: Int32Array): Clusters {
  return (
    clusters &&
    listOf<Int32Array>(Int32Array, (f, out) =>
      calibrationCore().clustersOfRows(f.all(clusters), f.all(rows), out),
    )
  );
}

/** @internal One row of each cluster in each cell. */
export function oneRowOfEach(cells: Int32Array | undefined, clusters: Int32Array): Int32Array {
  return listOf(Int32Array, (f, out) =>
    calibrationCore().oneRowOfEach(f.all(cells), f.all(clusters), out),
  );
}

/** @internal Each row's fold. */
export function dealFolds(
  rows: number,
  clusters: Clusters,
  count: number,
  seed: number,
): Int32Array {
  return listOf(Int32Array, (f, out) =>
    calibrationCore().dealFolds(rows, f.all(clusters), count, seed, out),
  );
}

/** @internal Holds out as many whole clusters as `howMany` asks for, given their number. */
export function holdOutClusters(
  rows: number,
  clusters: Clusters,
  howMany: (clusters: number) => number,
  seed: number,
): Holdout {
  const count = howMany(countClusters(rows, clusters));
  return call((f) => {
    const [kept, heldOut] = [f.list(Int32Array), f.list(Int32Array)];
    calibrationCore().holdOutClusters(rows, f.all(clusters), count, seed, kept, heldOut);
    return { kept: f.read<Int32Array>(kept), heldOut: f.read<Int32Array>(heldOut) };
  });
}
