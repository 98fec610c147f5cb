// The groups, weights and basis of a table's rows, checked once so that an error names the user's row.

import { refuse } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { readMatrix, readOptionalVector, type Sized } from "../base/inputs/arrays.js";
import { type Fields, refuseOption } from "../base/inputs/fields.js";
import { LabelIndex, readLabelList } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import { pickRows } from "../base/pick.js";
import type { Calibrated } from "../calibration/calibrated.js";
import type { Level } from "../calibration/level.js";
import type { Conditions } from "../calibration/types.js";
import basisCore from "../generated/tables/basis_rows.js";
import core from "../generated/tables/router.js";
import type { Rows } from "../learners/raw-table.js";
import type { Basis } from "./basis.js";
import type { Features } from "./cells.js";

function readTableBasis(data: Fields, like: Sized, named: Basis | undefined): Rows | undefined {
  if (data.basis === undefined) return named?.apply(data.features as Features);
  if (named) refuse("basis", "must be left out, because the fit names its columns", data.basis);
  const matrix = readMatrix(data.basis, "basis", like);
  const values = matrix.toFloat64();
  call((frame) => basisCore().checkTableBasis(frame.all(values, matrix.columns)));
  return { data: values, dims: [matrix.length, matrix.columns] };
}

export class TableConditions {
  /** Each row's group, as a code. */
  readonly codes: Int32Array | undefined;
  readonly basis: Rows | undefined;
  readonly #groups: LabelIndex | undefined;
  readonly #weights: Float64Array | undefined;

  /** `named` makes the basis from the features. */
  constructor(data: Fields, like: Sized, named: Basis | undefined, level?: Level) {
    this.#groups = data.groups === undefined ? undefined : new LabelIndex();
    this.codes = this.#groups?.encode(readLabelList(data.groups, "groups", like), "groups");
    const weights = readOptionalVector(data.weights, "weights", like)?.toFloat64();
    this.basis = readTableBasis(data, like, named);
    if ((weights || this.basis) && level?.delta !== undefined)
      refuseOption("delta", `cannot be used with ${weights ? "weights" : "a basis"}`, level.delta);
    if (weights) call((frame) => core().checkTableWeights(frame.all(weights)));
    this.#weights = weights;
  }

  groupOf(row: number): Label | undefined {
    return this.codes && this.#groups?.labels[this.codes[row]];
  }

  of(rows: Int32Array): Conditions {
    const { basis } = this;
    return {
      groups: this.codes && Array.from(rows, (row) => this.groupOf(row) as Label),
      weights: this.#weights && pickRows(this.#weights, rows),
      basis: basis && {
        data: pickRows(basis.data, rows, basis.dims[1]),
        dims: [rows.length, basis.dims[1]],
      },
    };
  }

  /** For each column of the basis, the rows where it is not 0, among all or the chosen. */
  groupSizes(chosen?: Uint8Array): Int32Array {
    const width = this.basis?.dims[1] ?? 0;
    const sizes = new Int32Array(width);
    this.basis?.data.forEach((value, at) => {
      if (value) sizes[at % width] += chosen?.[Math.floor(at / width)] ?? 1;
    });
    return sizes;
  }

  /** @internal With a basis, 1 for each row that the calibration has too few like rows for. */
  withoutThreshold(gauge: Partial<Pick<Calibrated, "queryOf">>, alpha: number): Uint8Array {
    const [length, width] = (this.basis as Rows).dims;
    const flags = new Uint8Array(length);
    const all = this.of(Int32Array.from(flags.keys()));
    const query = gauge.queryOf?.({ ...all }, { field: "features", length }, alpha);
    if (!query) return flags;
    forEachChunk(length, 8 * width, (chunk) =>
      basisCore().rowsWithoutThreshold(query.method, query.load(chunk), chunk.out(flags)),
    );
    return flags;
  }
}
