import { refuse } from "../base/error.js";
import { call } from "../base/frame.js";
import { readOptionalVector, type Sized } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import { type Classes, LabelIndex, readLabelList } from "../base/inputs/labels.js";
import { checkLimit } from "../base/inputs/limits.js";
import { savedArray } from "../base/saving.js";
import {
  type Clusters,
  clustersOfRows,
  countClusters,
  readClusters,
} from "../calibration/clusters.js";
import { calibrationCore } from "./core.js";

/**
 * How calibration rows are divided and weighted. Each cell has its own threshold: a cell is a
 * group, a class, or both. One more group, with no rows, stands for every unseen one.
 */
export class Strata {
  readonly groups: LabelIndex | undefined;
  /** Set when each class is calibrated on its own. */
  readonly classes: Classes | undefined;
  readonly cells: Int32Array | undefined;
  readonly weights: Float64Array | undefined;
  readonly clusters: Clusters;
  /** Cells in each group. */
  readonly width: number;
  readonly cellCount: number;

  constructor(
    groups?: LabelIndex,
    classes?: Classes,
    cells?: Int32Array,
    weights?: Float64Array,
    clusters?: Int32Array,
  ) {
    this.groups = groups;
    this.classes = classes;
    this.cells = cells;
    this.weights = weights;
    this.clusters = clusters;
    this.width = classes?.count ?? 1;
    checkLimit("groups", "groups", (groups?.labels.length ?? 1) * this.width);
    this.cellCount = (groups ? groups.labels.length + 1 : 1) * this.width;
  }

  /** From a call's conditions. `byClass` has the classes and each row's column. */
  static read(data: Fields, like: Sized, byClass?: [Classes, Int32Array]): Strata {
    const weights = readOptionalVector(data.weights, "weights", like)?.toFloat64();
    const groups = data.groups === undefined ? undefined : new LabelIndex();
    const codes = groups?.encode(readLabelList(data.groups, "groups", like), "groups");
    const clusters = readClusters(data.clusters, like);
    if (!byClass) return new Strata(groups, undefined, codes, weights, clusters);
    const [classes, columns] = byClass;
    const cells =
      codes?.map((group, row) => group * classes.count + columns[row]) ?? columns.slice();
    return new Strata(groups, classes, cells, weights, clusters);
  }

  static fromState(state: Fields, size: number, classes: Classes | undefined): Strata {
    const groups = state.groups === undefined ? undefined : LabelIndex.of(state.groups, "groups");
    const cells =
      groups || classes ? savedArray(state.cells, "cells", Int32Array, size) : undefined;
    const weighted = state.weights !== undefined;
    const weights = weighted ? savedArray(state.weights, "weights", Float64Array, size) : undefined;
    const clusters =
      state.clusters === undefined
        ? undefined
        : savedArray(state.clusters, "clusters", Int32Array, size);
    countClusters(size, clusters);
    const strata = new Strata(groups, classes, cells, weights, clusters);
    const known = strata.cellCount - (groups ? strata.width : 0);
    const stray = cells?.find((cell) => cell < 0 || cell >= known);
    return stray === undefined ? strata : refuse("cells", "must name a known group", stray);
  }

  /** The same groups, over only these rows. */
  subset(rows: Int32Array): Strata {
    const { cells, weights } = this;
    const keptCells = cells && rows.map((row) => cells[row]);
    const keptWeights = weights && Float64Array.from(rows, (row) => weights[row]);
    return new Strata(
      this.groups,
      this.classes,
      keptCells,
      keptWeights,
      clustersOfRows(this.clusters, rows),
    );
  }

  state(): object {
    const { cells, weights, clusters } = this;
    return { groups: this.groups?.labels, cells, weights, clusters };
  }

  /** The number of rows in each cell, or of clusters if there are any. */
  counts(size: number): Int32Array {
    const { cells, clusters } = this;
    const counts = new Int32Array(this.cellCount).fill(size);
    if (cells || clusters?.length)
      call((f) => calibrationCore().countCells(f.all(cells), f.out(counts), f.all(clusters)));
    return counts;
  }
}
