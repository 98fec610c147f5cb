import { refuse, type Warning } from "../base/error.js";
import { call } from "../base/frame.js";
import { Held } from "../base/held.js";
import { checkSameUse, type Fields, namesOf, readOptions } from "../base/inputs/fields.js";
import { LabelIndex, readLabel } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import { open, type Saved, save } from "../base/saving.js";
import { deletingOnError } from "../base/state.js";
import core from "../generated/llm/answer_gate.js";
import type { GateOutcome, GateReason, AnswerGate as Native } from "../generated/types.js";
import { type Candidate, isUsable, type Ranked, readCandidates } from "./candidates.js";
import { readExamples, readLabels } from "./gate-examples.js";
import { checkNote, NOTE, type Note, readNote } from "./gate-note.js";
import {
  confidenceOf,
  RULE_OPTIONS,
  type Rule,
  readRule,
  rivalOf,
  samplesOf,
} from "./gate-rule.js";
import { explain, explainSize, type Findings, promiseOf, warningsOf } from "./gate-text.js";
import type {
  CurvePoint,
  DecideOptions,
  Decision,
  GateExample,
  GateNote,
  GateOptions,
  GateSummary,
  Reason,
} from "./gate-types.js";

const DECIDE_OPTIONS = ["group", ...NOTE];
const SHORTLIST = 3;

/** What one reason leads to in one group. */
interface Outcome extends GateOutcome {
  reason: Reason;
  /** Missing if it depends on the size of the set. */
  message: string | undefined;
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

function create(rule: Rule, { model, promptHash }: Note): Native {
  const note = [model !== undefined, promptHash !== undefined, promptHash ?? 0] as const;
  return rule.alpha === undefined
    ? core().AnswerGate.ofErrorRule(rule, ...note)
    : core().AnswerGate.ofSetRule({ ...rule, delta: rule.delta ?? 0 }, ...note);
}

/** Decides whether a model's answer is given or the question is handed over, under a promise. */
export class AnswerGate {
  /** @internal */
  static readonly kind = "AnswerGate";
  readonly #held: Held<Native>;
  readonly #rule: Rule;
  readonly #note: Note;
  readonly #groups: LabelIndex | undefined;
  /** By group and reason. Asking C++ for one costs more than a whole decision. */
  readonly #outcomes: Outcome[][] = [];

  private constructor(held: Held<Native>) {
    const { state } = held;
    this.#held = held;
    this.#rule = readRule(state);
    this.#note = state;
    this.#groups = state.groups === undefined ? undefined : LabelIndex.of(state.groups, "groups");
  }

  /**
   * Calibrates on questions with known answers. With `{ maxError, delta }`, the default, at most
   * `maxError` of the answers given are wrong, with probability 1 - `delta`. With `{ alpha }`, the
   * truth is in the set with probability 1 - `alpha`.
   */
  static calibrate(examples: readonly GateExample[], options?: GateOptions): AnswerGate {
    const settings = readOptions(options, [...RULE_OPTIONS, ...NOTE]);
    const [rule, note] = [readRule(settings), readNote(settings)];
    const rows = readExamples(examples, rule, true);
    const [groups, clusters] = [
      readLabels(rows.groups, "group"),
      readLabels(rows.clusters, "cluster"),
    ];
    const index = new LabelIndex();
    const groupCodes = groups && index.encode(groups, "groups");
    const clusterCodes = clusters && new LabelIndex("clusters").encode(clusters, "clusters");
    return call((frame) => {
      const native = create(rule, note);
      const firstRows = deletingOnError(native, () =>
        native.calibrateOn(
          frame.all(rows.confidences),
          frame.all(rows.rivals),
          frame.all(rows.samples),
          frame.all(rows.truthProbabilities),
          frame.all(rows.wrong),
          frame.all(groupCodes),
          index.labels.length,
          frame.all(clusterCodes),
        ),
      );
      const labels = groups && Array.from(firstRows, (row) => groups[row]);
      return new AnswerGate(
        new Held(core().AnswerGate, native, { model: note.model, groups: labels }),
      );
    });
  }

  /** As `restore`, but refuses anything other than a gate for this model and prompt. */
  static restore(saved: string | Saved | object, note?: GateNote): AnswerGate {
    const gate = open(saved, [AnswerGate]);
    checkNote(gate.#note, readOptions(note, NOTE));
    return gate;
  }

  /** @internal */
  static fromState(state: Fields, version: number): AnswerGate {
    return new AnswerGate(call(() => Held.restore(core().AnswerGate, state, version)));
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
    return this.#groups?.labels.slice();
  }

  /** What the gate guarantees, in a sentence to quote. */
  get promise(): string {
    return promiseOf(this.#rule, this.#findings());
  }

  /** The share of questions that it can be expected to answer. */
  get answerRate(): number {
    return this.summary().answerRate;
  }

  /** The share answered against the error, on the calibration examples of all groups together. */
  get curve(): CurvePoint[] {
    const { native } = this.#held;
    return Array.from({ length: native.curveSize() }, (_, index) => native.curvePoint(index));
  }

  /** Which groups never answer, why, and whether more examples would help. */
  get warnings(): Warning[] {
    return warningsOf(this.#rule, this.#findings());
  }

  /** How it does on the calibration examples: all of them, or one group's. */
  summary(options?: { group?: Label }): GateSummary {
    const { group } = readOptions(options, ["group"]);
    const code = group === undefined ? undefined : this.#codeOf(group);
    if (code !== undefined && code === this.#groups?.labels.length)
      refuse("group", "must be one that calibration saw", group, "unknown-label");
    const { native } = this.#held;
    const found = code === undefined ? native.summary() : native.summaryOf(code);
    return { ...found, examplesNeeded: found.examplesNeeded || undefined };
  }

  /**
   * The least confidence that the error rule answers (Infinity if none), or the least probability
   * in the set rule's sets (0 if they could be anything).
   */
  threshold(options?: { group?: Label }): number {
    const group = this.#codeOf(readOptions(options, ["group"]).group);
    return this.#held.native.threshold(group);
  }

  /** Answers or defers one question. Its candidates must be made as the examples' were. */
  decide<Answer extends string>(
    candidates: readonly Candidate<Answer>[],
    options?: DecideOptions,
  ): Decision<Answer>;
  decide(candidates: readonly Candidate[], options?: DecideOptions): Decision {
    const settings = readOptions(options, DECIDE_OPTIONS);
    if (settings.model !== undefined || settings.prompt !== undefined)
      checkNote(this.#note, settings);
    const group = this.#codeOf(settings.group);
    const ranked = readCandidates(candidates);
    const confidence = confidenceOf(ranked);
    const rival = rivalOf(ranked, this.#rule);
    const judged = this.#held.native.judge(confidence, rival, samplesOf(ranked), group);
    const outcome = this.#outcomes[group]?.[judged.value] ?? this.#findOutcome(judged, group);
    const { reason, unbounded, minProbability } = outcome;
    const most = Math.min(outcome.most, ranked.length);
    let size = outcome.fewest;
    while (size < most && ranked[size].probability >= minProbability) size++;
    // Arrays of their final length cost a fraction of ones that grow.
    const set = new Array<string>(size);
    for (let i = 0; i < size; i++) set[i] = ranked[i].answer;
    const shortlist = shortlistOf(ranked, size);
    const message = outcome.message ?? explainSize(reason, this.#rule, size);
    return outcome.answers
      ? { action: "answer", answer: set[0], set, unbounded, reason, message, confidence, shortlist }
      : { action: "defer", set, unbounded, reason, message, confidence, shortlist };
  }

  /**
   * One score for each new example, higher for worse, as a drift alarm watches: 1 - the probability
   * of the truth, or 1 - the confidence if no example has a `truth`.
   */
  score(examples: readonly (Omit<GateExample, "truth"> & Partial<GateExample>)[]): Float64Array {
    const rows = readExamples(examples, this.#rule, false);
    const scores = rows.labelled ? rows.truthProbabilities : rows.confidences;
    call((frame) => core().AnswerGate.toScores(frame.copyBack(frame.all(scores), scores)));
    return scores;
  }

  /** What `JSON.stringify` saves and `restore` brings back. It holds no example. */
  toJSON(): Saved {
    return save(AnswerGate.kind, this.#held.state);
  }

  /** A group that calibration did not see is past the last. */
  #codeOf(group: unknown): number {
    const groups = this.#groups;
    checkSameUse("group", group, groups !== undefined);
    if (!groups) return 0;
    const code = groups.find(readLabel(group, "group"));
    return code < 0 ? groups.labels.length : code;
  }

  #findOutcome(judged: GateReason, group: number): Outcome {
    const { native } = this.#held;
    const reason = namesOf(core().GateReason)[judged.value];
    const message = explain(reason, this.#rule, native.group(group));
    const { answers, unbounded, minProbability, fewest, most } = native.outcome(judged, group);
    const outcome = { answers, unbounded, minProbability, fewest, most, reason, message };
    this.#outcomes[group] ??= [];
    this.#outcomes[group][judged.value] = outcome;
    return outcome;
  }

  #findings(): Findings {
    const { native } = this.#held;
    const labels = this.#groups?.labels;
    return {
      labels,
      groups: Array.from({ length: labels?.length ?? 1 }, (_, code) => native.group(code)),
      onlyConfidence: native.hasConstantConfidence() ? native.curvePoint(0).confidence : undefined,
    };
  }
}
