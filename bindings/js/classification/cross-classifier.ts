import { CoversetError, refuse, type Warning } from "../base/error.js";
import { type Block, call, type Frame, forEachChunk } from "../base/frame.js";
import { Held } from "../base/held.js";
import { checkLength, type Numbers } from "../base/inputs/arrays.js";
import { type Fields, readFields, readOptions } from "../base/inputs/fields.js";
import { evenStarts, splitRows } from "../base/inputs/ragged.js";
import type { ClassMatrix, Label, Labels } from "../base/inputs/types.js";
import { Restorable, type Saved, save } from "../base/saving.js";
import { Calibration } from "../calibration/calibration.js";
import { type Folded, readFolds, refuseCompact } from "../calibration/folds.js";
import { Query } from "../calibration/query.js";
import type { PredictOptions } from "../calibration/types.js";
import core from "../generated/classification/cross_classifier.js";
import type { CrossClassifier as Native } from "../generated/types.js";
import { LabelSets } from "../sets/label-sets.js";
import { Members } from "../sets/members.js";
import { CLASS_OPTIONS, type ClassifierOptions, calibrateClasses } from "./class-method.js";
import { ConformalClassifier } from "./classifier.js";

/** Each row's output is from the model that was trained without its fold. */
export type CrossClassifierData = ClassMatrix & Folded & { y: Labels; groups?: Labels };

export type CrossClassifierOptions = Omit<ClassifierOptions, "delta">;

export interface FoldOutputs {
  /** Entry `k` is what the model that was trained without fold `k` says of the new rows. */
  folds: readonly ClassMatrix[];
  groups?: Labels;
}

/** @internal One model's output, and the classes that are new to it. */
export type FoldSource = (fold: number) => [output: unknown, unlearnt?: Int32Array];

interface Votes {
  readonly length: number;
  readonly query: Query<Native>;
  readonly pValues: Float64Array;
  readonly sums: Float64Array;
}

const FIELDS = ["probabilities", "y", "logits", "folds", "groups", "clusters"];

function inFold<Result>(fold: number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof CoversetError)) throw error;
    throw new CoversetError(error.code, `folds[${fold}], ${error.message}`);
  }
}

/**
 * Cross-conformal label sets: every row both trains and calibrates. Coverage is usually near
 * 1 - alpha, and the promise is about 1 - 2 alpha. It is plain data, with nothing to free.
 */
export class CrossClassifier<Member extends Label | null = Label> extends Restorable {
  /** @internal */
  static readonly kind = "CrossClassifier";
  /** The number of folds. */
  readonly folds: number;
  readonly alpha: number;
  /** The number of calibration rows. */
  readonly size: number;
  /** @internal The scores of all folds together. Its own sets carry no promise. */
  readonly pooled: ConformalClassifier;
  readonly #calibration: Calibration<Native>;

  private constructor(calibration: Calibration<Native>) {
    super();
    this.#calibration = calibration;
    this.pooled = new ConformalClassifier(calibration);
    this.folds = call(() => calibration.native.folds());
    this.alpha = this.pooled.alpha;
    this.size = this.pooled.size;
  }

  static calibrate(
    data: CrossClassifierData,
    options: CrossClassifierOptions & { other: true },
  ): CrossClassifier<Label | null>;
  static calibrate(data: CrossClassifierData, options?: CrossClassifierOptions): CrossClassifier;
  static calibrate(data: unknown, options?: unknown): CrossClassifier<Label | null> {
    const fields = readFields(data, "data", FIELDS);
    const allowed = [...CLASS_OPTIONS.filter((name) => name !== "delta"), "byClass"];
    const scored = calibrateClasses(fields, readOptions(options, allowed));
    const folds = readFolds(fields.folds, { field: "y", length: scored.size });
    const kind = core().CrossClassifier;
    const native = call((frame) => kind.of(scored.native, frame.all(folds)));
    const words = { classes: scored.state.classes as Label[], groups: scored.groups?.labels };
    return new CrossClassifier(new Calibration(new Held(kind, native, words)));
  }

  /** Brings back a save of this class. Give `Label | null` as the type if it had `other`. */
  declare static restore: (<Member extends Label | null = Label>(
    saved: string | Saved | object,
  ) => CrossClassifier<Member>) &
    typeof Restorable.restore;

  /** @internal */
  static fromState(saved: Fields, version: number): CrossClassifier {
    return new CrossClassifier(Calibration.restore(core().CrossClassifier, saved, version));
  }

  /** The label of each column. */
  get classes(): Label[] {
    return this.pooled.classes;
  }

  /** A copy of each calibration row's score. */
  get scores(): Float64Array {
    return this.pooled.scores;
  }

  get warnings(): Warning[] {
    return this.pooled.warnings;
  }

  /** A set lists its labels by their mean probability over the folds. */
  predict(data: FoldOutputs, options?: PredictOptions): LabelSets<Member> {
    const [fields, source] = this.#read(data);
    return this.predictFolds(fields, options, source);
  }

  /** For each row, the p-value of each class. A class is in the set when it exceeds alpha. */
  pValues(data: FoldOutputs): Float64Array[] {
    const [fields, source] = this.#read(data);
    const { length, pValues } = this.#vote(fields, undefined, source);
    return splitRows(pValues, evenStarts(length, this.pooled.layout.count));
  }

  /** Throws: a cross-conformal method has no threshold, and needs all its scores to predict. */
  compact(): never {
    return refuseCompact();
  }

  toJSON(): Saved {
    return save(CrossClassifier.kind, this.#calibration.state);
  }

  /** @internal Asks for one model's output at a time, so that memory does not grow with the folds. */
  predictFolds(fields: Fields, options: unknown, source: FoldSource): LabelSets<Member> {
    const { length, query, pValues, sums } = this.#vote(fields, options, source);
    const { layout } = this.pooled;
    const { count } = layout;
    const members = new Members(length * count);
    forEachChunk(length, 24 * count, (chunk) => {
      const votes = [chunk.rows(pValues, count), chunk.rows(sums, count)] as const;
      members.write(chunk, chunk.start * count, chunk.count * count, Float64Array, (bits, keys) =>
        this.#calibration.native.writeSets(...votes, query.alpha, bits, keys),
      );
    });
    return new LabelSets(length, members, layout, query);
  }

  #read(data: unknown): [Fields, FoldSource] {
    const fields = readFields(data, "data", ["folds", "groups", "y"]);
    const { folds } = fields;
    const rule = `must list ${this.folds} objects such as { probabilities }, one for each fold`;
    if (!Array.isArray(folds)) refuse("folds", rule, folds);
    if (folds.length !== this.folds) refuse("folds", rule, folds.length, "shape-mismatch");
    return [fields, (k) => [readFields(folds[k], `folds[${k}]`, ["probabilities", "logits"])]];
  }

  #vote(fields: Fields, options: unknown, source: FoldSource): Votes {
    const { count } = this.pooled.layout;
    const start = (matrix: Numbers): Votes => ({
      length: matrix.length,
      query: new Query(this.#calibration, fields, matrix, options),
      pValues: new Float64Array(matrix.length * count),
      sums: new Float64Array(matrix.length * count),
    });
    const updated = (chunk: Frame, all: Float64Array): Block<Float64Array> =>
      chunk.copyBack(chunk.rows(all, count), all, chunk.start * count);
    let votes: Votes | undefined;
    for (let fold = 0; fold < this.folds; fold++) {
      const [output, unlearnt] = source(fold);
      const [, matrix, logits] = inFold(fold, () => this.pooled.read(output));
      votes ??= start(matrix);
      const { length, query, pValues, sums } = votes;
      inFold(fold, () => {
        checkLength(matrix.field, matrix.length, { field: "folds[0]", length });
        forEachChunk(length, 32 * count, (chunk) => {
          const given = [
            chunk.input(matrix),
            logits,
            query.load(chunk),
            chunk.all(unlearnt),
          ] as const;
          this.#calibration.native.addFold(
            fold,
            ...given,
            updated(chunk, pValues),
            updated(chunk, sums),
          );
        });
      });
    }
    return votes as Votes;
  }
}
