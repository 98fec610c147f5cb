// What the methods that make label sets from one matrix of probabilities share.
import { forEachChunk } from "../base/frame.js";
import type { Numbers } from "../base/inputs/arrays.js";
import { type Fields, readBoolean, readFields } from "../base/inputs/fields.js";
import { Classes } from "../base/inputs/labels.js";
import { evenStarts, splitRows } from "../base/inputs/ragged.js";
import type { ClassMatrix, Label, Labels } from "../base/inputs/types.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import { Query } from "../calibration/query.js";
import type { Conditions, LevelOptions, PredictOptions } from "../calibration/types.js";
import core from "../generated/classification/classifier.js";
import type { ConformalClassifier as Native } from "../generated/types.js";
import { LabelSets } from "../sets/label-sets.js";
import { Members } from "../sets/members.js";
import { findClasses, readClassMatrix } from "./class-matrix.js";
import { CLASS_SCORE_OPTIONS, type ClassScoreOptions, readClassScore } from "./class-score.js";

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

/** @internal */
export const CLASS_FIELDS = ["probabilities", "y", "logits", ...CONDITIONS];
/** @internal */
export const CLASS_OPTIONS = [
  ...LEVEL_OPTIONS,
  "classes",
  "nonEmpty",
  "other",
  ...CLASS_SCORE_OPTIONS,
];

/** @internal Scores the rows, and calibrates a ConformalClassifier of C++ on them. */
export function calibrateClasses(fields: Fields, settings: Fields): Calibration<Native> {
  const level = readLevel(settings);
  const score = readClassScore(settings);
  const open =
    settings.other === undefined ? undefined : readBoolean(settings.other, "other", false);
  const [classes, flatRows] = findClasses(fields, settings.classes, open);
  const matrix = readClassMatrix(fields, classes, flatRows, "one for each of the classes");
  const columns = classes.encode(fields.y, "y", matrix);
  const byClass = readBoolean(settings.byClass, "byClass", false);
  const nonEmpty = readBoolean(settings.nonEmpty, "nonEmpty", false);
  const logits = matrix.field === "logits";
  const kind = core().ConformalClassifier;
  const native = kind.create(
    { score, byClass, nonEmpty, other: classes.other >= 0 },
    { columns: classes.known, single: matrix.kind === Float32Array, logits, flatRows },
    classes.names !== undefined,
  );
  return Calibration.scored(kind, native, fields, level, {
    rows: matrix,
    bytesPerRow: matrix.bytesPerRow + 12,
    score: (chunk, [out]) => native.score(chunk.input(matrix), logits, chunk.rows(columns), out),
    byClass: byClass ? [classes, columns] : undefined,
    words: { classes: classes.names },
  });
}

/** A calibration of class probabilities or logits. */
export abstract class ClassMethod<Member extends Label | null> extends Calibrated {
  /** @internal */
  declare protected readonly calibration: Calibration<Native>;
  /** @internal */
  readonly layout: Classes;

  /** @internal */
  constructor(calibration: Calibration<Native>) {
    super(calibration);
    const { classes, columns, other, byClass } = calibration.state;
    this.layout = Classes.read(classes, Number(columns), !!other);
    if (byClass) calibration.classes = this.layout;
  }

  /** The label of each column. */
  get classes(): Label[] {
    return Array.from({ length: this.layout.known }, (_, column) => this.layout.label(column));
  }

  /** @internal */
  get classCount(): number {
    return this.layout.known;
  }

  predict(data: ClassifierData, options?: PredictOptions): LabelSets<Member> {
    const [fields, matrix, logits] = this.read(data);
    const query = new Query(this.calibration, fields, matrix, options);
    const { count } = this.layout;
    const members = new Members(matrix.length * count);
    const single = Number(this.calibration.state.form) % 2 === 1;
    const keyKind = single ? Float32Array : Float64Array;
    forEachChunk(matrix.length, matrix.bytesPerRow, (chunk) => {
      members.write(chunk, chunk.start * count, chunk.count * count, keyKind, (bits, keys) =>
        query.method.predict(chunk.input(matrix), logits, query.load(chunk), bits, keys),
      );
    });
    return new LabelSets(matrix.length, members, this.layout, query);
  }

  /** For each row, the p-value of each class. A class is in the set when it exceeds alpha. */
  pValues(data: ClassifierData): Float64Array[] {
    const [fields, matrix, logits] = this.read(data);
    const { count } = this.layout;
    const query = new Query(this.calibration, fields, matrix);
    const values = new Float64Array(matrix.length * count);
    forEachChunk(matrix.length, 3 * matrix.bytesPerRow, (chunk) => {
      const out = chunk.out(values, count);
      this.calibration.native.pValues(chunk.input(matrix), logits, query.load(chunk), out);
    });
    return splitRows(values, evenStarts(matrix.length, count));
  }

  /** The scores of new rows whose label is known. */
  score(data: ClassifierData & { y: Labels }): Float64Array {
    const [fields, matrix, logits] = this.read(data);
    return this.#scoreColumns(matrix, logits, this.layout.encode(fields.y, "y", matrix));
  }

  /** @internal As `score`, for classes that were learnt from data: a new label has the worst score. */
  scoreAnyLabels(data: Fields): Float64Array {
    const [, matrix, logits] = this.read(data);
    const columns = this.layout.encode(data.y, "y", matrix, true);
    const known = columns.map((column) => Math.max(column, 0));
    const scores = this.#scoreColumns(matrix, logits, known);
    return scores.map((score, row) => (columns[row] < 0 ? Infinity : score));
  }

  #scoreColumns(matrix: Numbers, logits: boolean, columns: Int32Array): Float64Array {
    const scores = new Float64Array(matrix.length);
    forEachChunk(matrix.length, matrix.bytesPerRow + 12, (chunk) => {
      const { native } = this.calibration;
      const out = chunk.out(scores);
      native.score(chunk.input(matrix), logits, chunk.rows(columns), out);
      native.publish(out);
    });
    return scores;
  }

  /** @internal */
  read(data: unknown): [Fields, Numbers, logits: boolean] {
    const fields = readFields(data, "data", CLASS_FIELDS);
    const flatRows = this.calibration.state.flatRows === true;
    const matrix = readClassMatrix(fields, this.layout, flatRows, "as in calibration");
    return [fields, matrix, matrix.field === "logits"];
  }
}
