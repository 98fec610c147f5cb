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
  readonly #codes: Int32Array | Block<Int32Array> | undefined;
  readonly weights: Numbers | undefined;
  readonly clusters: Clusters;
  readonly basis: Numbers | undefined;

  /** Given the frame that will load them, it writes the groups' codes straight there. */
  constructor(data: Fields, like: Sized, frame?: Frame) {
    this.weights = readOptionalVector(data.weights, "weights", like);
    if (data.groups !== undefined) {
      const labels = readLabelList(data.groups, "groups", like);
      this.groups = new LabelIndex();
      this.#codes = frame
        ? frame.input(this.groups.codesOf(labels, "groups"))
        : this.groups.encode(labels, "groups");
    }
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
    const codes = typeof this.#codes === "number" ? this.#codes : frame.all(this.#codes);
    return [codes, groupCount, frame.input(this.weights), frame.all(this.clusters)];
  }
}
