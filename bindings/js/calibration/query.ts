import type { Warning } from "../base/error.js";
import { type Block, type Frame, forEachChunk, type RowSource } from "../base/frame.js";
import {
  checkColumns,
  type Numbers,
  readOptionalVector,
  type Sized,
} from "../base/inputs/arrays.js";
import { checkSameUse, type Fields } from "../base/inputs/fields.js";
import { readLabelList } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import type { Calibrated as NativeCalibrated, QueryBlock } from "../generated/types.js";
import type { Calibration } from "./calibration.js";
import { readBasis } from "./conditions.js";
import { readAlpha } from "./level.js";
import { tooHeavy, unboundedCells, unseenGroups } from "./warnings.js";

/** The QueryFields of bindings/embind/calibration/query.h. */
const wire = /* @__PURE__ */ new Float64Array(5);

/** The rows of one prediction call, set against a calibration. */
export class Query<Native extends NativeCalibrated = NativeCalibrated> {
  readonly alpha: number;
  /** Each row's group code. */
  readonly #groups: RowSource | undefined;
  readonly weights: Numbers | undefined;
  readonly basis: Numbers | undefined;
  readonly #calibration: Calibration<Native>;
  #unseen: Set<Label> | undefined;
  /** With weights or a basis, the fields as C++ last left them. */
  #answered: Float64Array | undefined;

  /** Reads `groups`, `weights` and `basis` from the data, and `alpha` from the call's options. */
  constructor(calibration: Calibration<Native>, data: Fields, like: Sized, options?: unknown) {
    const { groups, shared } = calibration;
    this.#calibration = calibration;
    this.alpha = readAlpha(options, shared.alpha);
    checkSameUse("groups", data.groups, groups !== undefined);
    checkSameUse("weights", data.weights, shared.weights !== undefined);
    this.weights = readOptionalVector(data.weights, "weights", like);
    if (shared.basisColumns || data.basis !== undefined) {
      checkSameUse("basis", data.basis, !!shared.basisColumns);
      this.basis = readBasis(data.basis, like) as Numbers;
      checkColumns(this.basis, shared.basisColumns as number, "as in calibration");
    }
    this.#groups = groups?.codesOf(
      readLabelList(data.groups, "groups", like),
      "groups",
      (label) => {
        this.#unseen ??= new Set();
        this.#unseen.add(label);
        return groups.labels.length;
      },
    );
  }

  /** The C++ method, for a call that needs only this query's thresholds. Ask in each chunk. */
  get method(): Native {
    return this.#calibration.nativeAt(this.alpha);
  }

  get variesByRow(): boolean {
    return !!(this.#groups || this.weights || this.basis);
  }

  /** A chunk's rows, as a Query in C++. Load them once for each chunk. */
  load(chunk: Frame): QueryBlock {
    const groups = chunk.input(this.#groups);
    const weights = chunk.input(this.weights);
    const basis = chunk.input(this.basis);
    wire[0] = this.alpha;
    wire[1] = groups;
    wire[2] = weights;
    wire[3] = this.#answered?.[3] ?? 0;
    wire[4] = basis;
    const block: Block<Float64Array> = chunk.all(wire);
    if (this.weights || this.basis) {
      this.#answered ??= new Float64Array(5);
      chunk.copyBack(block, this.#answered);
    }
    return block as number as QueryBlock;
  }

  /** One threshold for each row, for a loop that calls the user's code. */
  rowThresholds(length: number): Float64Array {
    const all = new Float64Array(length);
    forEachChunk(length, 16, (chunk) =>
      this.method.rowThresholds(this.load(chunk), chunk.out(all)),
    );
    return all;
  }

  /** What to tell the caller. Ask after the thresholds. */
  warnings(): Warning[] {
    const warnings = this.#unseen ? [unseenGroups([...this.#unseen])] : [];
    if (this.weights || this.basis)
      return this.#answered?.[3] ? [...warnings, tooHeavy(this.alpha, !!this.basis)] : warnings;
    const unbounded = unboundedCells(this.#calibration, this.alpha, this.#groups);
    return unbounded.length === 0 ? warnings : [...warnings, ...unbounded];
  }
}
