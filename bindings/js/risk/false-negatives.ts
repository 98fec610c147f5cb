import { refuse, type Warning } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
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
  readWhole,
} from "../base/inputs/fields.js";
import { Classes, readLabel } from "../base/inputs/labels.js";
import { limits } from "../base/inputs/limits.js";
import type { Label, Labels, Matrix } from "../base/inputs/types.js";
import { type Saved, save } from "../base/saving.js";
import { readLevel } from "../calibration/level.js";
import type { Clustered, PredictOptions } from "../calibration/types.js";
import { Calibration } from "../legacy/calibration.js";
import { calibrationCore } from "../legacy/core.js";
import { Query } from "../legacy/query.js";
import { Strata } from "../legacy/strata.js";
import { LabelSets } from "../sets/label-sets.js";
import { Members } from "../sets/members.js";
import type { Origin } from "../sets/sets.js";
import { tablesCore } from "../tables/core.js";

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
      tablesCore().falseNegativeRates(chunk.all(bits), chunk.input(matrix), chunk.out(rates));
    });
    const counted = rates.filter((rate) => !Number.isNaN(rate));
    return {
      rate: counted.reduce((sum, rate) => sum + rate, 0) / counted.length,
      count: counted.length,
      rates,
    };
  }
}

/** Sets that miss at most alpha of a row's true labels, on average over rows that have any. */
export class FalseNegativeControl {
  /** @internal */
  static readonly kind = "FalseNegativeControl";
  /** The number of calibration rows that have a true label. */
  readonly size: number;
  readonly #calibration: Calibration;
  readonly #classes: Classes;

  private constructor(calibration: Calibration, classes: Classes, size: number) {
    this.size = size;
    this.#calibration = calibration;
    this.#classes = classes;
  }

  static calibrate(
    data: MultiLabelData & TrueLabels,
    options?: FalseNegativeOptions,
  ): FalseNegativeControl {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, ["alpha", "classes"]);
    const level = readLevel(settings);
    const probabilities = readMatrix(fields.probabilities, "probabilities");
    const classes = Classes.read(settings.classes, probabilities.columns);
    checkColumns(probabilities, classes.count, "one for each of the classes");
    const truth = readTruth(fields, classes, probabilities);
    const [size, scores, weights, rows] = call((f) => {
      const lists = [f.list(Float64Array), f.list(Float64Array), f.list(Int32Array)] as const;
      const count = tablesCore().trueLabelScores(f.input(probabilities), f.input(truth), ...lists);
      return [count, f.read(lists[0]), f.read(lists[1]), f.read<Int32Array>(lists[2])] as const;
    });
    if (size === 0) refuse("y", "must have at least 1 true label", 0);
    const { groups, cells, clusters } = Strata.read(fields, probabilities);
    if (clusters) {
      call((f) => {
        const shared = f.copyBack(f.all(weights), weights);
        tablesCore().shareAmongClusters(f.all(rows), f.all(cells), f.all(clusters), shared);
      });
    }
    const strata = new Strata(groups, undefined, cells && rows.map((row) => cells[row]), weights);
    return new FalseNegativeControl(new Calibration([scores], strata, level), classes, size);
  }

  /** @internal */
  static fromState(state: Fields): FalseNegativeControl {
    const classes = Classes.read(
      state.classes,
      readWhole(state.columns, "columns", 1, limits.columns),
    );
    return new FalseNegativeControl(
      Calibration.fromState(state.calibration),
      classes,
      readWhole(state.size, "size", 1, limits.rows),
    );
  }

  get alpha(): number {
    return this.#calibration.level.alpha;
  }

  get warnings(): Warning[] {
    const groups = this.#calibration.strata.groups?.labels;
    const rows = { field: "groups", length: groups?.length ?? 1 };
    const query = this.#query(groups, rows, undefined);
    forEachChunk(rows.length, 8, (chunk) => query.thresholds(chunk));
    return explain(query);
  }

  /** The least probability that a set admits. It is 0 when sets hold every label. */
  threshold(options?: PredictOptions & { group?: Label }): number {
    const { alpha, group } = readOptions(options, ["alpha", "group"]);
    const grouped = this.#calibration.strata.groups !== undefined;
    checkSameUse("group", group, grouped);
    const query = this.#query(
      grouped ? [readLabel(group, "group")] : undefined,
      { field: "group", length: 1 },
      { alpha },
    );
    let score = 0;
    forEachChunk(1, 8, (chunk) => {
      [score] = chunk.read(query.thresholds(chunk));
    });
    return Math.max(0, -score);
  }

  predict(data: MultiLabelData, options?: PredictOptions): MultiLabelSets {
    const fields = readFields(data, "data", FIELDS);
    const matrix = readMatrix(fields.probabilities, "probabilities");
    const { count } = this.#classes;
    checkColumns(matrix, count, "as in calibration");
    const query = this.#query(fields.groups, matrix, options);
    const members = new Members(matrix.length * count);
    forEachChunk(matrix.length, matrix.bytesPerRow, (chunk) => {
      members.write(chunk, chunk.start * count, chunk.count * count, Float32Array, (bits, keys) => {
        return tablesCore().multiLabelSets(
          chunk.input(matrix),
          query.thresholds(chunk),
          bits,
          keys,
        );
      });
    });
    return new MultiLabelSets(matrix.length, members, this.#classes, {
      alpha: query.alpha,
      warnings: () => explain(query),
    });
  }

  toJSON(): Saved {
    const { count: columns, names: classes } = this.#classes;
    return save(FalseNegativeControl.kind, {
      columns,
      classes,
      size: this.size,
      calibration: this.#calibration.state(),
    });
  }

  /** A new row weighs 1, as each calibration row's labels do together. */
  #query(groups: unknown, rows: Sized, options: unknown): Query {
    return new Query(
      this.#calibration,
      { groups, weights: new Float64Array(rows.length).fill(1) },
      rows,
      options,
    );
  }
}

/** The query's warnings, in terms of rows where it would speak of weights. */
function explain(query: Query): Warning[] {
  return query.warnings().map(({ code, message }) => {
    if (code !== "too-few-points") return { code, message };
    const needed = calibrationCore().pointsNeeded(query.alpha, 0);
    return {
      code,
      message: `alpha ${query.alpha} needs at least ${needed} calibration rows with a true label, in each group and from as many clusters. With fewer, sets hold every label.`,
    };
  });
}
