import { refuse } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { Held } from "../base/held.js";
import type { Numbers } from "../base/inputs/arrays.js";
import { type Fields, readEither, readFields, readOptions } from "../base/inputs/fields.js";
import { Classes, LabelIndex, listSome } from "../base/inputs/labels.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { ClassMatrix, Label, Labels, Tensor, Vector } from "../base/inputs/types.js";
import { Restorable, type Saved, save } from "../base/saving.js";
import { RowConditions } from "../calibration/conditions.js";
import { groupCodes } from "../calibration/group-codes.js";
import type { Clustered } from "../calibration/types.js";
import core from "../generated/classification/venn_abers.js";
import type { VennAbers as Native } from "../generated/types.js";
import { findClasses, readClassMatrix, readColumn } from "./class-matrix.js";
import { Probabilities } from "./probabilities.js";

interface Grouped extends Clustered {
  /** A group for each row, in both calls or neither. The promise then holds within each group. */
  groups?: Labels;
}

type Flat = Exclude<Vector, Tensor>;
/** One number a row, which is higher where the second of two classes is more likely. */
type SecondOfTwo = { scores: Vector } | { probabilities: Flat } | { logits: Flat };

export type VennAbersData = ({ scores: Vector } | ClassMatrix) & Grouped;

export interface VennAbersOptions {
  /** The label of each column, or of the negative and the positive class. */
  classes?: readonly Label[];
}

const FIELDS = ["scores", "y", "probabilities", "logits", "groups", "clusters"];
/** In the order of OutputForm in C++. */
const FORMS = ["scores", "probabilities", "logits"];

function formOf(fields: Fields): string {
  const other = fields.logits === undefined ? "probabilities" : "logits";
  return readEither(fields, "scores", other);
}

function readOutput(fields: Fields, classes: Classes, flatRows: boolean, reason: string): Numbers {
  return formOf(fields) === "scores"
    ? readColumn(fields.scores, "scores")
    : readClassMatrix(fields, classes, flatRows, reason);
}

/** Probabilities that mean what they say, with bounds that show how little the rows can tell. */
export class VennAbers extends Restorable {
  /** @internal */
  static readonly kind = "VennAbers";
  /** The number of calibration rows, or of clusters if they were given. */
  readonly size: number;
  readonly #held: Held<Native>;
  readonly #classes: Classes;
  readonly #groups: LabelIndex | undefined;

  private constructor(held: Held<Native>) {
    super();
    const { size, classes, columns, groups } = held.state;
    this.size = Number(size);
    this.#held = held;
    this.#classes = Classes.read(classes, Number(columns));
    this.#groups = groups === undefined ? undefined : LabelIndex.of(groups, "groups");
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: VennAbersData & { y: Labels }, options?: VennAbersOptions): VennAbers {
    const fields = readFields(data, "data", FIELDS);
    const names = readOptions(options, ["classes"]).classes;
    const form = formOf(fields);
    const [classes, flatRows] =
      form === "scores" ? [Classes.read(names, 2), true] : findClasses(fields, names, false);
    if (form === "scores" && classes.count !== 2)
      refuse("classes", "must be 2 for scores", classes.count, "invalid-option");
    const output = readOutput(fields, classes, flatRows, "one for each of the classes");
    checkLimit(form, "heldValues", output.length * output.columns);
    const y = classes.encode(fields.y, "y", output);
    const conditions = new RowConditions(fields, output);
    const kind = core().VennAbers;
    const native = call((frame) => {
      const rows = [frame.input(output), FORMS.indexOf(form), flatRows, frame.all(y)] as const;
      return kind.calibrate(...rows, classes.names?.length ?? 0, ...conditions.load(frame));
    });
    const words = { classes: classes.names, groups: conditions.groups?.labels };
    return new VennAbers(new Held(kind, native, words));
  }

  /** @internal */
  static fromState(state: Fields, version: number): VennAbers {
    return new VennAbers(Held.restore(core().VennAbers, state, version));
  }

  /** The label of each class, in the order of a result's entries. */
  get classes(): Label[] {
    return Array.from({ length: this.#classes.count }, (_, column) => this.#classes.label(column));
  }

  /** Takes the field that calibration had. One number a row gives one number a row. */
  predict(data: SecondOfTwo & Grouped): Probabilities;
  predict(data: ClassMatrix & Grouped): Probabilities<number[]>;
  predict(data: VennAbersData): Probabilities<number | number[]>;
  predict(data: VennAbersData): Probabilities<number | number[]> {
    const fields = readFields(data, "data", FIELDS);
    const form = formOf(fields);
    const { form: expected, flatRows } = this.#held.state;
    if (form !== expected) refuse("data", `must have ${expected}, as calibration had`, form);
    const output = readOutput(fields, this.#classes, flatRows === true, "as in calibration");
    const { length, columns } = output;
    checkLimit(form, "heldValues", length * columns);
    const unseen = new Set<Label>();
    const groups = groupCodes(this.#groups, fields.groups, output, unseen);
    const parts = [0, 1, 2].map(() => new Float64Array(length * columns));
    // Each class has steps of its own to bring into the cache, so wide rows still come in hundreds.
    forEachChunk(length, 32 * Math.min(columns, 24), (chunk) => {
      const [lower, upper, probability] = parts.map((part) => chunk.out(part, columns));
      this.#held.native.predict(chunk.input(output), chunk.rows(groups), lower, upper, probability);
    });
    const warnings = [];
    if (unseen.size > 0) {
      const message = `Calibration had no rows of group ${listSome([...unseen])}, so those bounds are 0 and 1.`;
      warnings.push({ code: "unseen-group", message });
    }
    return new Probabilities(length, this.classes.slice(-columns), parts, warnings);
  }

  toJSON(): Saved {
    return save(VennAbers.kind, this.#held.state);
  }
}
