import { Calibrated } from "../calibration/calibrated.js";
import { Calibration, CONDITIONS, LEVEL_OPTIONS, readLevel } from "../calibration/calibration.js";
import { Query } from "../calibration/query.js";
import { Strata } from "../calibration/strata.js";
import type { Conditions, LevelOptions, PredictOptions } from "../calibration/types.js";
import { refuse } from "../core/error.js";
import { forEachChunk } from "../core/frame.js";
import { checkColumns, type Numbers } from "../inputs/arrays.js";
import { type Fields, readBoolean, readFields, readOptions, readWhole } from "../inputs/fields.js";
import { Classes, LabelIndex } from "../inputs/labels.js";
import { limits } from "../inputs/limits.js";
import { formOf, readProbabilities } from "../inputs/probabilities.js";
import { evenStarts, splitRows } from "../inputs/ragged.js";
import type { Label, Labels, Matrix } from "../inputs/types.js";
import { LabelSets } from "../results/label-sets.js";
import { Members } from "../results/members.js";
import {
  CLASS_SCORE_OPTIONS,
  ClassScore,
  type ClassScoreOptions,
  savedByTail,
} from "./class-score.js";

/** A row for each example and a column for each class. */
export type ClassMatrix = { probabilities: Matrix } | { logits: Matrix };
export type ClassifierData = ClassMatrix & Conditions;

export interface ClassifierOptions extends LevelOptions, ClassScoreOptions {
  /** The label of each column. Without it, labels are column indices. */
  classes?: readonly Label[];
  /** Keep the promise for each true class on its own. Default false. */
  byClass?: boolean;
  /** Put the most likely class in a set that would be empty. Default false. */
  nonEmpty?: boolean;
}

const FIELDS = ["probabilities", "y", "logits", ...CONDITIONS];
const OPTIONS = [...LEVEL_OPTIONS, "classes", "byClass", "nonEmpty", ...CLASS_SCORE_OPTIONS];

function readClasses(names: unknown, columns: number): Classes {
  const index = names === undefined ? undefined : LabelIndex.of(names, "classes");
  const count = index?.labels.length ?? columns;
  if (count === 0)
    refuse("classes", "must be at least 1, from the option or from a row of data", 0);
  return new Classes(count, index);
}

/** Sets of labels from class probabilities or logits. */
export class ConformalClassifier extends Calibrated {
  /** @internal */
  static readonly kind = "ConformalClassifier";
  readonly #score: ClassScore;
  readonly #classes: Classes;
  readonly #nonEmpty: boolean;
  readonly #form: number;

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
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(
    data: ClassifierData & { y: Labels },
    options?: ClassifierOptions,
  ): ConformalClassifier {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, OPTIONS);
    const level = readLevel(settings);
    const score = new ClassScore(settings);
    const matrix = readProbabilities(fields);
    const classes = readClasses(settings.classes, matrix.columns);
    checkColumns(matrix, classes.count, "one for each of the classes");
    const columns = classes.encode(fields.y, "y", matrix);
    const byClass = readBoolean(settings.byClass, "byClass", false);
    const strata = Strata.read(fields, matrix, byClass ? [classes, columns] : undefined);
    const calibration = new Calibration([score.ofLabels(matrix, columns)], strata, level);
    return new ConformalClassifier(calibration, score, classes, settings, formOf(matrix));
  }

  /** @internal */
  static fromState(state: Fields): ConformalClassifier {
    const classes = readClasses(
      state.classes,
      readWhole(state.columns, "columns", 1, limits.columns),
    );
    const byClass = readBoolean(state.byClass, "byClass", false);
    const calibration = Calibration.fromState(state.calibration, 1, byClass ? classes : undefined);
    const form = readWhole(state.form, "form", 0, 3);
    const score = new ClassScore(state, savedByTail(state));
    return new ConformalClassifier(calibration, score, classes, state, form);
  }

  /** The label of each column. */
  get classes(): Label[] {
    return Array.from({ length: this.#classes.count }, (_, column) => this.#classes.label(column));
  }

  predict(data: ClassifierData, options?: PredictOptions): LabelSets {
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

  /** The fields, the matrix, and whether it has another form than in calibration. */
  #read(data: unknown): [Fields, Numbers, boolean] {
    const fields = readFields(data, "data", FIELDS);
    const matrix = readProbabilities(fields);
    checkColumns(matrix, this.#classes.count, "as in calibration");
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
      columns: this.#classes.count,
      classes: this.#classes.names,
      byClass: this.calibration.strata.classes !== undefined,
      nonEmpty: this.#nonEmpty,
      form: this.#form,
    };
  }
}
