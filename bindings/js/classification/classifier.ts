import { forEachChunk } from "../base/frame.js";
import type { Numbers } from "../base/inputs/arrays.js";
import {
  type Fields,
  readBoolean,
  readFields,
  readOptions,
  readWhole,
} from "../base/inputs/fields.js";
import { Classes } from "../base/inputs/labels.js";
import { limits } from "../base/inputs/limits.js";
import { formOf } from "../base/inputs/probabilities.js";
import { evenStarts, splitRows } from "../base/inputs/ragged.js";
import type { Label, Labels } from "../base/inputs/types.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration, CONDITIONS, LEVEL_OPTIONS, readLevel } from "../calibration/calibration.js";
import { Query } from "../calibration/query.js";
import { Strata } from "../calibration/strata.js";
import type { Conditions, LevelOptions, PredictOptions } from "../calibration/types.js";
import { LabelSets } from "../sets/label-sets.js";
import { Members } from "../sets/members.js";
import {
  type ClassMatrix,
  findClasses,
  readClassMatrix,
  type ScoredLabel,
} from "./class-matrix.js";
import {
  CLASS_SCORE_OPTIONS,
  ClassScore,
  type ClassScoreOptions,
  savedByTail,
} from "./class-score.js";

export type ClassifierData = ClassMatrix & Conditions;

export interface ClassifierOptions extends LevelOptions, ClassScoreOptions {
  /** The label of each column. Without it, labels are column indices. */
  classes?: readonly Label[];
  /** Keep the promise for each true class on its own. Default false. */
  byClass?: boolean;
  /** Put the most likely class in a set that would be empty. Default false. */
  nonEmpty?: boolean;
  /**
   * Let the truth be a label that is not among the classes. Its probability is what a row lacks of
   * 1, and a set holds it as `null`. Default false, or true for top-k lists of `{ label, score }`.
   */
  other?: boolean;
}

const FIELDS = ["probabilities", "y", "logits", ...CONDITIONS];
const OPTIONS = [
  ...LEVEL_OPTIONS,
  "classes",
  "byClass",
  "nonEmpty",
  "other",
  ...CLASS_SCORE_OPTIONS,
];

/** Sets of labels from class probabilities or logits. */
export class ConformalClassifier<Member extends Label | null = Label> extends Calibrated {
  /** @internal */
  static readonly kind = "ConformalClassifier";
  readonly #score: ClassScore;
  readonly #classes: Classes;
  readonly #nonEmpty: boolean;
  readonly #form: number;
  readonly #flatRows: boolean;

  private constructor(
    calibration: Calibration,
    score: ClassScore,
    classes: Classes,
    options: Fields,
    form: number,
  ) {
    super(calibration);
    this.#score = score;
    this.#classes = classes;
    this.#nonEmpty = readBoolean(options.nonEmpty, "nonEmpty", false);
    this.#form = form;
    this.#flatRows = readBoolean(options.flatRows, "flatRows", false);
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(
    data: ClassifierData & { y: Labels },
    options: ClassifierOptions & { other: true },
  ): ConformalClassifier<Label | null>;
  static calibrate(
    data: {
      probabilities: readonly ScoredLabel[] | readonly (readonly ScoredLabel[])[];
      y: Labels;
    } & Conditions,
    options?: ClassifierOptions,
  ): ConformalClassifier<Label | null>;
  static calibrate(
    data: ClassifierData & { y: Labels },
    options?: ClassifierOptions,
  ): ConformalClassifier;
  static calibrate(data: unknown, options?: unknown): ConformalClassifier<Label | null> {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, OPTIONS);
    const level = readLevel(settings);
    const score = new ClassScore(settings);
    const open =
      settings.other === undefined ? undefined : readBoolean(settings.other, "other", false);
    const [classes, flatRows] = findClasses(fields, settings.classes, open);
    const matrix = readClassMatrix(fields, classes, flatRows, "one for each of the classes");
    const columns = classes.encode(fields.y, "y", matrix);
    const byClass = readBoolean(settings.byClass, "byClass", false);
    const strata = Strata.read(fields, matrix, byClass ? [classes, columns] : undefined);
    const calibration = new Calibration([score.ofLabels(matrix, columns)], strata, level);
    return new ConformalClassifier(
      calibration,
      score,
      classes,
      { ...settings, flatRows },
      formOf(matrix),
    );
  }

  /** @internal */
  static fromState(state: Fields): ConformalClassifier {
    const columns = readWhole(state.columns, "columns", 1, limits.columns);
    const classes = Classes.read(state.classes, columns, readBoolean(state.other, "other", false));
    const byClass = readBoolean(state.byClass, "byClass", false);
    const calibration = Calibration.fromState(state.calibration, 1, byClass ? classes : undefined);
    const form = readWhole(state.form, "form", 0, 3);
    const score = new ClassScore(state, savedByTail(state));
    return new ConformalClassifier(calibration, score, classes, state, form);
  }

  /** The label of each column. */
  get classes(): Label[] {
    return Array.from({ length: this.#classes.known }, (_, column) => this.#classes.label(column));
  }

  /** @internal */
  get classCount(): number {
    return this.#classes.known;
  }

  predict(data: ClassifierData, options?: PredictOptions): LabelSets<Member> {
    const [fields, matrix, rounded] = this.#read(data);
    const query = new Query(this.calibration, fields, matrix, options);
    const members = new Members(matrix.length * matrix.columns);
    forEachChunk(matrix.length, matrix.bytesPerRow, (chunk) => {
      this.#score.writeSets(
        chunk,
        matrix,
        query.thresholds(chunk),
        this.#nonEmpty,
        rounded,
        members,
      );
    });
    return new LabelSets(matrix.length, members, this.#classes, query);
  }

  /** For each row, the p-value of each class. A class is in the set when it exceeds alpha. */
  pValues(data: ClassifierData): Float64Array[] {
    const [fields, matrix, rounded] = this.#read(data);
    const { length, columns } = matrix;
    const query = new Query(this.calibration, fields, matrix);
    const values = new Float64Array(length * columns);
    forEachChunk(length, 3 * matrix.bytesPerRow, (chunk) => {
      const scores = this.#score.ofClasses(chunk, matrix, rounded);
      query.pValues(chunk, scores, chunk.out(values, columns));
    });
    return splitRows(values, evenStarts(length, columns));
  }

  /** The scores of new rows whose label is known. */
  score(data: ClassifierData & { y: Labels }): Float64Array {
    const [fields, matrix] = this.#read(data);
    return this.publish(this.#score.ofLabels(matrix, this.#classes.encode(fields.y, "y", matrix)));
  }

  /** @internal As `score`, for classes that were learnt from data: a new label has the worst score. */
  scoreAnyLabels(data: Fields): Float64Array {
    const [, matrix] = this.#read(data);
    const columns = this.#classes.encode(data.y, "y", matrix, true);
    const scores = this.publish(
      this.#score.ofLabels(
        matrix,
        columns.map((column) => Math.max(column, 0)),
      ),
    );
    return scores.map((score, row) => (columns[row] < 0 ? Infinity : score));
  }

  /** The fields, the matrix, and whether it has another form than in calibration. */
  #read(data: unknown): [Fields, Numbers, boolean] {
    const fields = readFields(data, "data", FIELDS);
    const matrix = readClassMatrix(fields, this.#classes, this.#flatRows, "as in calibration");
    // Tiny probabilities must underflow, and so tie in rank, just as they did in calibration.
    const kind = this.#form % 2 === 1 ? Float32Array : Float64Array;
    return [fields, matrix.crossingAs(kind), formOf(matrix) !== this.#form];
  }

  /** @internal */
  protected override publish(scores: Float64Array): Float64Array {
    return this.#score.publish(scores);
  }

  /** @internal */
  protected override settings(): object {
    return {
      ...this.#score.options,
      byTail: this.#score.byTail,
      columns: this.#classes.known,
      other: this.#classes.other >= 0,
      flatRows: this.#flatRows,
      classes: this.#classes.names,
      byClass: this.calibration.strata.classes !== undefined,
      nonEmpty: this.#nonEmpty,
      form: this.#form,
    };
  }
}
