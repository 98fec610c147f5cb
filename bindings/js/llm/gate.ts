import { CoversetError, refuse, show, type Warning } from "../base/error.js";
import {
  checkSameUse,
  type Fields,
  readOptions,
  readWhole,
  refuseOption,
} from "../base/inputs/fields.js";
import { LabelIndex, readLabel } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import { open, type Saved, save, savedArray } from "../base/saving.js";
import { type Candidate, isUsable, type Ranked, readCandidates } from "./candidates.js";
import { type Fit, fitGate, readExamples } from "./gate-fit.js";
import {
  answers,
  type Cell,
  judge,
  RULE_OPTIONS,
  type Rule,
  readRule,
  setSize,
  standing,
} from "./gate-rule.js";
import { explain, promiseOf, warningsOf } from "./gate-text.js";
import type {
  CurvePoint,
  DecideOptions,
  Decision,
  GateExample,
  GateNote,
  GateOptions,
  GateSummary,
} from "./gate-types.js";

const NOTE = ["model", "prompt"];
const DECIDE_OPTIONS = ["group", ...NOTE];
const CELL_FIELDS = [
  "minConfidence",
  "minProbability",
  "size",
  "answered",
  "wrong",
  "missed",
  "needed",
  "minSamples",
] as const;
const SHORTLIST = 3;

/** A gate travels to browsers, and a prompt may be long or private, so only its hash goes along. */
interface Note {
  model: string | undefined;
  promptHash: number | undefined;
}

function readNote(fields: Fields): Note {
  const [model, prompt] = NOTE.map((name) => {
    const text = fields[name];
    return text === undefined || typeof text === "string"
      ? text
      : refuseOption(name, "must be a string", text);
  });
  return {
    model,
    promptHash: prompt === undefined ? undefined : save("prompt", [prompt]).checksum,
  };
}

/** The usable members of the set, and the next ones until there are enough. */
function shortlistOf(ranked: readonly Ranked[], size: number): Candidate[] {
  const shortlist = new Array<Candidate>(Math.min(Math.max(size, SHORTLIST), ranked.length));
  let count = 0;
  for (let i = 0; i < ranked.length && (i < size || count < SHORTLIST); i++) {
    const { answer, probability } = ranked[i];
    if (isUsable(ranked[i])) shortlist[count++] = { answer, probability };
  }
  return count < shortlist.length ? shortlist.slice(0, count) : shortlist;
}

function summarize(cells: readonly Cell[]): GateSummary {
  const total = (field: keyof Cell) => cells.reduce((sum, cell) => sum + cell[field], 0);
  const [size, answered] = [total("size"), total("answered")];
  const silent = cells.every((cell) => cell.needed > 0);
  // With groups, the first to answer is the one that needs the least growth.
  const needed = cells.reduce(
    (least, cell) => Math.min(least, cell.needed * (size ? size / cell.size : 1)),
    Infinity,
  );
  return {
    size,
    answerRate: answered / Math.max(size, 1),
    errorRate: total("wrong") / Math.max(answered, 1),
    examplesNeeded: silent ? Math.ceil(needed) : undefined,
  };
}

/** Decides whether a model's answer is given or the question is handed over, under a promise. */
export class AnswerGate {
  /** @internal */
  static readonly kind = "AnswerGate";
  readonly #rule: Rule;
  readonly #fit: Fit;
  readonly #note: Note;

  private constructor(rule: Rule, fit: Fit, note: Note) {
    this.#rule = rule;
    this.#fit = fit;
    this.#note = note;
  }

  /**
   * Calibrates on questions with known answers. With `{ maxError, delta }`, the default, at most
   * `maxError` of the answers given are wrong, with probability 1 - `delta`. With `{ alpha }`, the
   * truth is in the set with probability 1 - `alpha`.
   */
  static calibrate(examples: readonly GateExample[], options?: GateOptions): AnswerGate {
    const settings = readOptions(options, [...RULE_OPTIONS, ...NOTE]);
    const [rule, note] = [readRule(settings), readNote(settings)];
    return new AnswerGate(rule, fitGate(readExamples(examples, rule, true), rule), note);
  }

  /** As `restore`, but refuses anything other than a gate for this model and prompt. */
  static restore(saved: string | Saved | object, note?: GateNote): AnswerGate {
    const gate = open(saved, [AnswerGate]);
    gate.#checkNote(readOptions(note, NOTE));
    return gate;
  }

  /** @internal */
  static fromState(state: Fields, version: number): AnswerGate {
    const groups = state.groups === undefined ? undefined : LabelIndex.of(state.groups, "groups");
    // Version 1 has no last column, and takes any number of samples.
    const width = CELL_FIELDS.length - Number(version === 1);
    const length = groups?.labels.length ?? 1;
    const table = savedArray(state.cells, "cells", Float64Array, length * width);
    const curve = savedArray(state.curve, "curve", Float64Array);
    for (const value of [...table, ...curve])
      if (!(value >= 0)) refuse("cells and curve", "must be 0 or more", value);
    if (length === 0 || curve.length % 3 !== 0)
      refuse("cells and curve", "must be whole", curve.length);
    const cells = Array.from({ length }, (_, row) => {
      const entries = CELL_FIELDS.map((field, column) => [
        field,
        column < width ? table[row * width + column] : 0,
      ]);
      return Object.fromEntries(entries) as Cell;
    });
    const promptHash =
      state.promptHash === undefined
        ? undefined
        : readWhole(state.promptHash, "promptHash", 0, 2 ** 32);
    return new AnswerGate(
      readRule(state),
      { groups, cells, curve },
      { ...readNote(state), promptHash },
    );
  }

  get rule(): "error" | "set" {
    return this.#rule.alpha === undefined ? "error" : "set";
  }

  get maxError(): number | undefined {
    return this.#rule.maxError;
  }

  get alpha(): number | undefined {
    return this.#rule.alpha;
  }

  get delta(): number | undefined {
    return this.#rule.delta;
  }

  get model(): string | undefined {
    return this.#note.model;
  }

  /** The groups that calibration saw, if it had groups. */
  get groups(): Label[] | undefined {
    return this.#fit.groups?.labels.slice();
  }

  /** What the gate guarantees, in a sentence to quote. */
  get promise(): string {
    return promiseOf(this.#rule, this.#fit);
  }

  /** The share of questions that it can be expected to answer. */
  get answerRate(): number {
    return this.summary().answerRate;
  }

  /** The share answered against the error, on the calibration examples of all groups together. */
  get curve(): CurvePoint[] {
    const { curve } = this.#fit;
    const { size } = this.summary();
    return Array.from({ length: curve.length / 3 }, (_, i) => {
      const [confidence, answered, wrong] = curve.subarray(3 * i);
      return { confidence, answerRate: answered / size, errorRate: wrong / answered };
    });
  }

  /** Which groups never answer, why, and whether more examples would help. */
  get warnings(): Warning[] {
    return warningsOf(this.#rule, this.#fit);
  }

  /** How it does on the calibration examples: all of them, or one group's. */
  summary(options?: { group?: Label }): GateSummary {
    const { group } = readOptions(options, ["group"]);
    if (group === undefined) return summarize(this.#fit.cells);
    return summarize([
      this.#cell(group) ??
        refuse("group", "must be one that calibration saw", group, "unknown-label"),
    ]);
  }

  /**
   * The least confidence that the error rule answers (Infinity if none), or the least probability
   * in the set rule's sets (0 if they could be anything).
   */
  threshold(options?: { group?: Label }): number {
    const cell = this.#cell(readOptions(options, ["group"]).group);
    return this.rule === "error" ? (cell?.minConfidence ?? Infinity) : (cell?.minProbability ?? 0);
  }

  /** Answers or defers one question. Its candidates must be made as the examples' were. */
  decide<Answer extends string>(
    candidates: readonly Candidate<Answer>[],
    options?: DecideOptions,
  ): Decision<Answer>;
  decide(candidates: readonly Candidate[], options?: DecideOptions): Decision {
    const settings = readOptions(options, DECIDE_OPTIONS);
    this.#checkNote(settings);
    const cell = this.#cell(settings.group);
    const ranked = readCandidates(candidates);
    const own = standing(this.#rule, ranked);
    const reason = judge(this.#rule, cell, own);
    const least = reason === "low-confidence" || reason === "not-certified" ? 1 : 0;
    // The calibration says nothing about shares of fewer samples.
    const fitting = reason === "too-few-samples" ? undefined : cell;
    const size = reason === "confident" ? 1 : Math.max(setSize(ranked, fitting), least);
    // Arrays of their final length cost a fraction of ones that grow.
    const set = new Array<string>(size);
    for (let i = 0; i < size; i++) set[i] = ranked[i].answer;
    const shortlist = shortlistOf(ranked, size);
    const unbounded = reason !== "confident" && !fitting?.minProbability;
    const { confidence } = own;
    const message = explain(reason, this.#rule, cell, size);
    return answers(reason)
      ? { action: "answer", answer: set[0], set, unbounded, reason, message, confidence, shortlist }
      : { action: "defer", set, unbounded, reason, message, confidence, shortlist };
  }

  /**
   * One score for each new example, higher for worse, as a drift alarm watches: 1 - the probability
   * of the truth, or 1 - the confidence if no example has a `truth`.
   */
  score(examples: readonly (Omit<GateExample, "truth"> & Partial<GateExample>)[]): Float64Array {
    return Float64Array.from(
      readExamples(examples, this.#rule, false),
      ({ truthProbability, confidence }) =>
        1 - (Number.isNaN(truthProbability) ? confidence : truthProbability),
    );
  }

  /** What `JSON.stringify` saves and `restore` brings back. It holds no example. */
  toJSON(): Saved {
    const { groups, cells, curve } = this.#fit;
    const table = Float64Array.from(
      cells.flatMap((cell) => CELL_FIELDS.map((field) => cell[field])),
    );
    return save(AnswerGate.kind, {
      ...this.#rule,
      ...this.#note,
      groups: groups?.labels,
      cells: table,
      curve,
    });
  }

  #cell(group: unknown): Cell | undefined {
    const { groups, cells } = this.#fit;
    checkSameUse("group", group, groups !== undefined);
    return cells[groups ? groups.find(readLabel(group, "group")) : 0];
  }

  #checkNote(fields: Fields): void {
    if (fields.model === undefined && fields.prompt === undefined) return;
    const given = readNote(fields);
    const { model, promptHash } = this.#note;
    const mismatch = (name: string, own: string | false) => {
      const has = own ? `was calibrated for ${own}` : `has no note of its ${name}`;
      return new CoversetError(
        "gate-mismatch",
        `${name}: this gate ${has}, got ${show(fields[name])}. Calibrate it again with this ${name}.`,
      );
    };
    if (given.model !== undefined && given.model !== model)
      throw mismatch("model", model !== undefined && show(model));
    if (given.promptHash !== undefined && given.promptHash !== promptHash) {
      throw mismatch("prompt", promptHash !== undefined && "another prompt");
    }
  }
}
