import type { Warning } from "../base/error.js";
import { type Block, call, type Frame, forEachChunk } from "../base/frame.js";
import { type Numbers, readOptionalVector, type Sized } from "../base/inputs/arrays.js";
import { checkSameUse, type Fields, readOptions, readShare } from "../base/inputs/fields.js";
import { readLabelList } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import type { Calibration } from "./calibration.js";
import { calibrationCore } from "./core.js";
import { tooHeavy, unboundedCells, unseenGroups } from "./warnings.js";

const PREDICT_OPTIONS = ["alpha"];

/** The rows of one prediction call, set against a calibration. */
export class Query {
  readonly alpha: number;
  /** Each row's group code. */
  readonly groups: Int32Array | undefined;
  readonly weights: Numbers | undefined;
  readonly #calibration: Calibration;
  #unseen: Set<Label> | undefined;
  #outweighed = false;

  /** Reads `groups` and `weights` from the data, and `alpha` from the call's options. */
  constructor(calibration: Calibration, data: Fields, like: Sized, options?: unknown) {
    const { groups, weights } = calibration.strata;
    this.#calibration = calibration;
    this.alpha = readShare(
      readOptions(options, PREDICT_OPTIONS).alpha,
      "alpha",
      calibration.level.alpha,
    );
    checkSameUse("groups", data.groups, groups !== undefined);
    checkSameUse("weights", data.weights, weights !== undefined);
    this.weights = readOptionalVector(data.weights, "weights", like);
    this.groups = groups?.encode(readLabelList(data.groups, "groups", like), "groups", (label) => {
      this.#unseen ??= new Set();
      this.#unseen.add(label);
      return groups.labels.length;
    });
  }

  /** The thresholds of a chunk's rows: a row for each, or one that all share; a column a cell. */
  thresholds(chunk: Frame, side = 0, alpha = this.alpha): Block {
    const calibration = this.#calibration;
    const { width } = calibration.strata;
    const table = this.weights ? undefined : calibration.thresholds(alpha, side);
    if (table && !this.groups) return chunk.pinned(table, width);
    const out = chunk.scratch(Float64Array, chunk.count * width, width);
    const groups = chunk.rows(this.groups);
    if (table) {
      calibrationCore().gatherRows(chunk.pinned(table, width), groups, out);
    } else {
      const [sideAlpha] = calibration.sideLevel(alpha);
      const weights = chunk.input(this.weights);
      calibrationCore().weightedThresholds(
        ...calibration.ranked(chunk, side),
        sideAlpha,
        groups,
        weights,
        out,
      );
      this.#outweighed ||= chunk.read(out).includes(Infinity);
    }
    return out;
  }

  /** One threshold for each row, for a loop that calls the user's code. */
  rowThresholds(length: number): Float64Array {
    const all = new Float64Array(length);
    forEachChunk(length, 16, (chunk) => {
      const some = chunk.read(this.thresholds(chunk));
      if (some.length === 1) all.fill(some[0], chunk.start, chunk.end);
      else all.set(some, chunk.start);
    });
    return all;
  }

  /** Writes the p-values of a chunk's scores, which have a row for each row. */
  pValues(chunk: Frame, scores: Block, out: Block): void {
    const calibration = this.#calibration;
    const groups = chunk.rows(this.groups);
    const weights = chunk.input(this.weights);
    const byClass = calibration.strata.classes !== undefined;
    calibrationCore().pValues(...calibration.ranked(chunk), scores, byClass, groups, weights, out);
  }

  /** The p-values of scores in rows of any lengths. */
  raggedPValues(scores: Float64Array, starts: Int32Array): Float64Array {
    const out = new Float64Array(scores.length);
    const spread = <Values extends Int32Array | Float64Array>(ofRows: Values, to: Values) => {
      for (let row = 0; row < ofRows.length; row++)
        to.fill(ofRows[row], starts[row], starts[row + 1]);
      return to;
    };
    const groups = this.groups && spread(this.groups, new Int32Array(out.length));
    const weights = this.weights && spread(this.weights.toFloat64(), new Float64Array(out.length));
    call((frame) => {
      calibrationCore().checkWeights(frame.input(this.weights));
      const ranked = this.#calibration.ranked(frame);
      calibrationCore().pValues(
        ...ranked,
        frame.all(scores),
        false,
        frame.all(groups),
        frame.all(weights),
        frame.out(out),
      );
    });
    return out;
  }

  /** What to tell the caller. Ask after the thresholds. */
  warnings(): Warning[] {
    const warnings = this.#unseen ? [unseenGroups([...this.#unseen])] : [];
    if (this.weights) return this.#outweighed ? [...warnings, tooHeavy(this.alpha)] : warnings;
    const calibration = this.#calibration;
    const unbounded = calibration.unbounded(this.alpha);
    if (unbounded.size === 0) return warnings;
    if (!this.groups) return [...calibration.warnings(this.alpha)];
    const { width } = calibration.strata;
    const present = [...new Set(this.groups)];
    const cells = present
      .flatMap((group) => Array.from({ length: width }, (_, column) => group * width + column))
      .filter((cell) => unbounded.has(cell));
    return [...warnings, ...unboundedCells(calibration, this.alpha, cells)];
  }
}
