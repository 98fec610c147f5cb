import type { Block, Frame } from "../base/frame.js";
import { type Numbers, readMatrix, readOptionalVector, type Sized } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import { LabelIndex, readLabelList } from "../base/inputs/labels.js";
import { checkLimit } from "../base/inputs/limits.js";

export const CONDITIONS = ["groups", "weights", "clusters", "basis"];

/** A code for each row. Without codes, every row is a cluster. */
export type Clusters = Int32Array | undefined;

export function readClusters(value: unknown, like: Sized): Clusters {
  if (value === undefined) return undefined;
  return new LabelIndex("clusters").encode(readLabelList(value, "clusters", like), "clusters");
}

export function readBasis(value: unknown, like: Sized): Numbers | undefined {
  return value === undefined ? undefined : readMatrix(value, "basis", like);
}

/** The groups, weights, clusters and basis of calibration rows, with their labels turned into codes. */
export class RowConditions {
  readonly groups: LabelIndex | undefined;
  readonly codes: Int32Array | undefined;
  readonly weights: Numbers | undefined;
  readonly clusters: Clusters;
  readonly basis: Numbers | undefined;

  constructor(data: Fields, like: Sized) {
    this.weights = readOptionalVector(data.weights, "weights", like);
    this.groups = data.groups === undefined ? undefined : new LabelIndex();
    this.codes = this.groups?.encode(readLabelList(data.groups, "groups", like), "groups");
    this.clusters = readClusters(data.clusters, like);
    this.basis = readBasis(data.basis, like);
    if (this.clusters) checkLimit("clusters", "weightedRows", like.length);
    if (this.weights) checkLimit("weights", "weightedRows", like.length);
  }

  /** The parts of a Conditions in C++, up to the basis. */
  load(
    frame: Frame,
  ): [
    groups: Block<Int32Array>,
    groupCount: number,
    weights: Block<Float64Array>,
    clusters: Block<Int32Array>,
  ] {
    const groupCount = this.groups?.labels.length ?? 0;
    return [frame.all(this.codes), groupCount, frame.input(this.weights), frame.all(this.clusters)];
  }
}
