import type { Warning } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { Held } from "../base/held.js";
import {
  checkColumns,
  checkLength,
  type Numbers,
  readList,
  readMatrix,
  type Sized,
} from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readEither,
  readFields,
  readOptions,
  readShare,
} from "../base/inputs/fields.js";
import { Classes, LabelIndex, readLabel, readLabelList } from "../base/inputs/labels.js";
import type { Label, Labels, Matrix } from "../base/inputs/types.js";
import { Restorable, type Saved, save } from "../base/saving.js";
import { RowConditions } from "../calibration/conditions.js";
import type { Clustered, PredictOptions } from "../calibration/types.js";
import { unseenGroups } from "../calibration/warnings.js";
import core from "../generated/risk/false_negatives.js";
import type { FalseNegativeControl as Native } from "../generated/types.js";
import { LabelSets } from "../sets/label-sets.js";
import { Members } from "../sets/members.js";
import type { Origin } from "../sets/sets.js";

/** Each row's true labels: a 0/1 matrix shaped like the probabilities, or a list of labels. */
export type TrueLabels = { y: Matrix } | { labels: readonly Labels[] };

export interface MultiLabelData extends Clustered {
  /** Each label's own probability. Rows need not sum to 1. */
  probabilities: Matrix;
  /** A group for each row, in both calls or neither. The promise then holds within each group. */
  groups?: Labels;
}

export interface FalseNegativeOptions {
  /** The most that the expected share of missed labels may be. Default 0.1. */
  alpha?: number;
  /** The label of each column. Without it, labels are column indices. */
  classes?: readonly Label[];
}

export interface FalseNegatives {
  /** The mean share of true labels that are missed, over the rows that have any. NaN if none has. */
  rate: number;
  /** How many rows have a true label. */
  count: number;
  /** Each row's share, or NaN without a true label. */
  rates: Float64Array;
}

const FIELDS = ["probabilities", "y", "labels", "groups", "clusters"];
const PREDICT_OPTIONS = ["alpha"];

function readTruth(fields: Fields, classes: Classes, like: Sized): Numbers {
  let truth = fields.y;
  if (readEither(fields, "y", "labels") === "labels") {
    const lists = readList(fields.labels, "labels", "an array with a list of labels for each row");
    checkLength("labels", lists.length, like);
    const data = new Uint8Array(lists.length * classes.count);
    for (let row = 0; row < lists.length; row++) {
      for (const column of classes.encode(lists[row], `labels[${row}]`))
        data[row * classes.count + column] = 1;
    }
    truth = { data, dims: [lists.length, classes.count] };
  }
  const matrix = readMatrix(truth, "y", like);
  checkColumns(matrix, classes.count, "one for each label (pass lists of labels as labels)");
  return matrix;
}

/** Label sets for rows that may have several true labels. */
export class MultiLabelSets extends LabelSets {
  readonly #bits: Uint8Array;
  readonly #classes: Classes;

  /** @internal */
  constructor(length: number, members: Members, classes: Classes, origin: Origin) {
    super(length, members, classes, origin);
    this.#bits = members.bits;
    this.#classes = classes;
  }

  /** What the promise is about. */
  falseNegatives(truth: TrueLabels): FalseNegatives {
    const matrix = readTruth(readFields(truth, "truth", ["y", "labels"]), this.#classes, this.rows);
    const rates = new Float64Array(this.length);
    forEachChunk(this.length, matrix.bytesPerRow, (chunk) => {
      const bits = this.#bits.subarray(
        (chunk.start * matrix.columns) / 8,
        Math.ceil((chunk.end * matrix.columns) / 8),
      );
      core().falseNegativeRates(chunk.all(bits), chunk.input(matrix), chunk.out(rates));
    });
    return { ...call((frame) => core().meanMissed(frame.all(rates))), rates };
  }
}

/** Sets that miss at most alpha of a row's true labels, on average over rows that have any. */
export class FalseNegativeControl extends Restorable {
  /** @internal */
  static readonly kind = "FalseNegativeControl";
  /** The number of calibration rows that have a true label. */
  readonly size: number;
  readonly #held: Held<Native>;
  readonly #alpha: number;
  readonly #classes: Classes;
  readonly #groups: LabelIndex | undefined;

  private constructor(held: Held<Native>) {
    super();
    const { size, classes, columns, calibration } = held.state;
    const { alpha, groups } = calibration as Fields;
    this.size = Number(size);
    this.#held = held;
    this.#alpha = Number(alpha);
    this.#classes = Classes.read(classes, Number(columns));
    this.#groups = groups === undefined ? undefined : LabelIndex.of(groups, "groups");
  }

  static calibrate(
    data: MultiLabelData & TrueLabels,
    options?: FalseNegativeOptions,
  ): FalseNegativeControl {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, ["alpha", "classes"]);
    const alpha = readShare(settings.alpha, "alpha", 0.1);
    const probabilities = readMatrix(fields.probabilities, "probabilities");
    const classes = Classes.read(settings.classes, probabilities.columns);
    checkColumns(probabilities, classes.count, "one for each of the classes");
    const truth = readTruth(fields, classes, probabilities);
    const conditions = new RowConditions(fields, probabilities);
    const kind = core().FalseNegativeControl;
    const native = call((frame) => {
      const rows = [frame.input(probabilities), frame.input(truth)] as const;
      return kind.calibrate(...rows, alpha, classes.names !== undefined, ...conditions.load(frame));
    });
    const words = { classes: classes.names, groups: conditions.groups?.labels };
    return new FalseNegativeControl(new Held(kind, native, words));
  }

  /** @internal */
  static fromState(state: Fields, version: number): FalseNegativeControl {
    const held = call(() => Held.restore(core().FalseNegativeControl, state, version));
    return new FalseNegativeControl(held);
  }

  get alpha(): number {
    return this.#alpha;
  }

  get warnings(): Warning[] {
    const groups = this.#groups && Int32Array.from(this.#groups.labels.keys());
    return this.#tooFewRows(this.#alpha, groups);
  }

  /** The least probability that a set admits. It is 0 when sets hold every label. */
  threshold(options?: PredictOptions & { group?: Label }): number {
    const { alpha, group } = readOptions(options, ["alpha", "group"]);
    checkSameUse("group", group, this.#groups !== undefined);
    const code = this.#groups && Int32Array.of(this.#groups.find(readLabel(group, "group")));
    const level = readShare(alpha, "alpha", this.#alpha);
    return call((frame) => this.#held.native.threshold(level, frame.all(code)));
  }

  predict(data: MultiLabelData, options?: PredictOptions): MultiLabelSets {
    const fields = readFields(data, "data", FIELDS);
    const matrix = readMatrix(fields.probabilities, "probabilities");
    const { count } = this.#classes;
    checkColumns(matrix, count, "as in calibration");
    const alpha = readShare(readOptions(options, PREDICT_OPTIONS).alpha, "alpha", this.#alpha);
    checkSameUse("groups", fields.groups, this.#groups !== undefined);
    const unseen: Label[] = [];
    const groups = this.#groups?.encode(
      readLabelList(fields.groups, "groups", matrix),
      "groups",
      (label) => {
        unseen.push(label);
        return -1;
      },
    );
    const members = new Members(matrix.length * count);
    forEachChunk(matrix.length, matrix.bytesPerRow, (chunk) => {
      members.write(chunk, chunk.start * count, chunk.count * count, Float32Array, (bits, keys) => {
        const rows = chunk.input(matrix);
        return this.#held.native.predict(rows, alpha, chunk.rows(groups), bits, keys);
      });
    });
    const warnings = matrix.length > 0 ? this.#tooFewRows(alpha, groups) : [];
    if (unseen.length > 0) warnings.unshift(unseenGroups([...new Set(unseen)]));
    const origin = { alpha, warnings: () => warnings };
    return new MultiLabelSets(matrix.length, members, this.#classes, origin);
  }

  toJSON(): Saved {
    return save(FalseNegativeControl.kind, this.#held.state);
  }

  #tooFewRows(alpha: number, groups: Int32Array | undefined): Warning[] {
    const needed = call((frame) => this.#held.native.rowsNeeded(alpha, frame.all(groups)));
    if (needed === 0) return [];
    const message = `alpha ${alpha} needs at least ${needed} calibration rows with a true label, in each group and from as many clusters. With fewer, sets hold every label.`;
    return [{ code: "too-few-points", message }];
  }
}
