// The groups and weights of a table's rows, checked once so that an error names the user's row.

import { call } from "../base/frame.js";
import { readOptionalVector, type Sized } from "../base/inputs/arrays.js";
import { type Fields, refuseOption } from "../base/inputs/fields.js";
import { LabelIndex, readLabelList } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import { pickRows } from "../base/pick.js";
import type { Level } from "../calibration/level.js";
import type { Conditions } from "../calibration/types.js";
import core from "../generated/tables/router.js";

export class TableConditions {
  /** Each row's group, as a code. */
  readonly codes: Int32Array | undefined;
  readonly #groups: LabelIndex | undefined;
  readonly #weights: Float64Array | undefined;

  constructor(data: Fields, like: Sized, level?: Level) {
    this.#groups = data.groups === undefined ? undefined : new LabelIndex();
    this.codes = this.#groups?.encode(readLabelList(data.groups, "groups", like), "groups");
    const weights = readOptionalVector(data.weights, "weights", like)?.toFloat64();
    if (weights && level?.delta !== undefined)
      refuseOption("delta", "cannot be used with weights", level.delta);
    if (weights) call((frame) => core().checkTableWeights(frame.all(weights)));
    this.#weights = weights;
  }

  groupOf(row: number): Label | undefined {
    return this.codes && this.#groups?.labels[this.codes[row]];
  }

  of(rows: Int32Array): Conditions {
    return {
      groups: this.codes && Array.from(rows, (row) => this.groupOf(row) as Label),
      weights: this.#weights && pickRows(this.#weights, rows),
    };
  }
}
