import { CoversetError, refuse, type Warning } from "../base/error.js";
import { call } from "../base/frame.js";
import { Held } from "../base/held.js";
import {
  checkSameUse,
  type Fields,
  namesOf,
  readFields,
  readOptions,
} from "../base/inputs/fields.js";
import { LabelIndex, readLabel } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import { open, type Saved, save } from "../base/saving.js";
import { deletingOnError, type Words } from "../base/state.js";
import { readLeastChance } from "../calibration/label-chances.js";
import core from "../generated/llm/answer_gate.js";
import type { GateOutcome, GateReason, AnswerGate as Native } from "../generated/types.js";
import { type Candidate, readCandidates, shortlistOf } from "./candidates.js";
import { encodeLabels, readConfidence, readExamples } from "./gate-examples.js";
import { KIND, Labelling, planLabels, restoreLabels } from "./gate-labeller.js";
import { checkNote, NOTE, type Note, readNote } from "./gate-note.js";
import {
  confidenceOf,
  createGate,
  RULE_OPTIONS,
  type Rule,
  readRule,
  rivalOf,
  samplesOf,
} from "./gate-rule.js";
import { readSignals } from "./gate-signals.js";
import { explain, explainSize, type Findings, promiseOf, warningsOf } from "./gate-text.js";
import type {
  CurvePoint,
  DecideOptions,
  Decision,
  GateExample,
  GateNote,
  GateOptions,
  GateSummary,
  GradedAnswer,
  GradedDecision,
  GradedExample,
  LabellerOptions,
  PoolQuestion,
  Reason,
} from "./gate-types.js";
import { isRecord } from "./records.js";

const DECIDE_OPTIONS = ["group", "signals", ...NOTE];
const GRADED_FIELDS = ["confidence", "answer", "signals"];

/** What one reason leads to in one group. */
interface Outcome extends GateOutcome {
  reason: Reason;
  /** Missing if it depends on the size of the set. */
  message: string | undefined;
  bySize: string[];
}

/** Decides whether a model's answer is given or the question is handed over, under a promise. */
export class AnswerGate {
  /** @internal */
  static readonly kind = "AnswerGate";
  readonly #held: Held<Native>;
  readonly #rule: Rule;
  readonly #note: Note;
  readonly #groups: LabelIndex | undefined;
  readonly #graded: boolean;
  readonly #signals: readonly string[];
  /** By group and reason. Asking C++ for one costs more than a whole decision. */
  readonly #outcomes: Outcome[][] = [];

  private constructor(held: Held<Native>) {
    const { state } = held;
    this.#held = held;
    this.#rule = readRule(state);
    this.#note = state;
    this.#graded = state.graded === true;
    this.#signals = ((state.signalNames ?? []) as Label[]).map(String);
    this.#groups = state.groups === undefined ? undefined : LabelIndex.of(state.groups, "groups");
  }

  /**
   * Calibrates on questions with known answers. With `{ maxError, delta }`, the default, at most
   * `maxError` of the answers given are wrong, with probability 1 - `delta`. With `{ alpha }`, the
   * truth is in the set with probability 1 - `alpha`.
   */
  static calibrate(
    examples: readonly GateExample[] | readonly GradedExample[],
    options?: GateOptions,
  ): AnswerGate {
    const settings = readOptions(options, [...RULE_OPTIONS, "minLabelProbability", ...NOTE]);
    const [rule, note] = [readRule(settings), readNote(settings)];
    const leastChance = readLeastChance(settings.minLabelProbability);
    const rows = readExamples(examples, rule, "calibrate");
    const { groups, groupCodes, distinct, clusterCodes } = encodeLabels(rows);
    const { signalNames } = rows;
    return call((frame) => {
      const native = createGate(rule, note);
      const firstRows = deletingOnError(native, () =>
        native.calibrateOn(
          frame.all(rows.confidences),
          frame.all(rows.rivals),
          frame.all(rows.samples),
          frame.all(rows.truthProbabilities),
          frame.all(rows.wrong),
          rows.graded,
          frame.all(rows.signals, signalNames.length),
          frame.all(rows.chances),
          leastChance,
          frame.all(groupCodes),
          distinct.length,
          frame.all(clusterCodes),
        ),
      );
      const labels = groups && Array.from(firstRows, (row) => groups[row]);
      return AnswerGate.of(native, { model: note.model, groups: labels, signalNames });
    });
  }

  /**
   * Says which questions of an unlabelled pool to label, so that a few hundred labels certify a
   * gate. Draw the pool at random from real traffic.
   */
  static labeller(pool: readonly PoolQuestion[], options: LabellerOptions): GateLabeller {
    return new GateLabeller(planLabels(pool, options));
  }

  /** @internal Takes over the C++ gate. */
  static of(native: Native, words: Words): AnswerGate {
    return new AnswerGate(new Held(core().AnswerGate, native, words));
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

  /**
   * What it learned from signals, if it had any: the log odds of a right answer that one standard
   * deviation of the confidence, and of each signal, adds. A weight near 0 is of little use.
   */
  get weights(): { confidence: number; signals: Record<string, number> } | undefined {
    if (this.#signals.length === 0) return undefined;
    const [confidence, ...rest] = this.#held.native.signalWeights();
    return {
      confidence,
      signals: Object.fromEntries(this.#signals.map((name, i) => [name, rest[i]])),
    };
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
  /** The same for a gate from graded examples. An `answer` comes back if it may be given. */
  decide<Answer = undefined>(
    graded: GradedAnswer<Answer>,
    options?: DecideOptions,
  ): GradedDecision<Answer>;
  decide(candidates: unknown, options?: DecideOptions): GradedDecision<unknown> {
    const settings = readOptions(options, DECIDE_OPTIONS);
    if (settings.model !== undefined || settings.prompt !== undefined)
      checkNote(this.#note, settings);
    const group = this.#codeOf(settings.group);
    if (
      !Array.isArray(candidates) &&
      (this.#graded || (isRecord(candidates) && "confidence" in candidates))
    )
      return this.#decideGraded(candidates, settings, group);
    if (this.#graded) this.#checkKind(false);
    const ranked = readCandidates(candidates);
    const confidence = this.#combine(confidenceOf(ranked), settings.signals);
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
    if (!outcome.message) outcome.bySize[size] ??= explainSize(reason, this.#rule, size);
    const message = outcome.message ?? outcome.bySize[size];
    return outcome.answers
      ? { action: "answer", answer: set[0], set, unbounded, reason, message, confidence, shortlist }
      : { action: "defer", set, unbounded, reason, message, confidence, shortlist };
  }

  /**
   * One score for each new example, higher for worse, as a drift alarm watches: 1 - the probability
   * of the truth, or 1 - the confidence if no example has a `truth`. Examples that have a
   * `labelProbability` are thinned to a random sample of the traffic, and so give fewer scores.
   */
  score(examples: readonly (Partial<GateExample | GradedExample> & PoolQuestion)[]): Float64Array {
    const rows = readExamples(examples, this.#rule, "score");
    if (rows.confidences.length > 0) this.#checkKind(rows.graded);
    return call((frame) =>
      core().AnswerGate.score(
        frame.all(rows.confidences),
        frame.all(rows.truthProbabilities),
        frame.all(rows.wrong),
        rows.graded,
        frame.all(rows.chances),
      ),
    );
  }

  /** What `JSON.stringify` saves and `restore` brings back. It holds no example. */
  toJSON(): Saved {
    return save(AnswerGate.kind, this.#held.state);
  }

  #decideGraded(graded: unknown, settings: Fields, group: number): GradedDecision<unknown> {
    this.#checkKind(true);
    const { answer, signals, confidence: own } = readFields(graded, "decide", GRADED_FIELDS);
    if (signals !== undefined && settings.signals !== undefined)
      refuse("signals", "must be given once", settings.signals);
    const confidence = this.#combine(readConfidence(own), signals ?? settings.signals);
    // Any confidence stands for an answer, also in a gate that has no examples.
    const judged = this.#held.native.judge(this.#graded ? confidence : 1, 0, 0, group);
    const outcome = this.#outcomes[group]?.[judged.value] ?? this.#findOutcome(judged, group);
    const { reason, unbounded, message = "" } = outcome;
    const set: string[] = [];
    const shortlist: Candidate[] = [];
    return outcome.answers
      ? { action: "answer", answer, set, unbounded, reason, message, confidence, shortlist }
      : { action: "defer", set, unbounded, reason, message, confidence, shortlist };
  }

  /** A threshold on one scale promises nothing on another. */
  #checkKind(graded: boolean): void {
    if (graded === this.#graded || this.summary().size === 0) return;
    const [given, wanted] = graded
      ? ["confidence", "candidates"]
      : ["candidates", "{ confidence }"];
    throw new CoversetError(
      "invalid-input",
      `${given}: this gate was calibrated on ${wanted}, so pass ${wanted} here too.`,
    );
  }

  #combine(confidence: number, signals: unknown): number {
    const names = this.#signals;
    if (signals === undefined && names.length === 0) return confidence;
    const values = new Float64Array(names.length);
    readSignals(signals, names, values, -1);
    return call((frame) => this.#held.native.combine(confidence, frame.all(values)));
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
    const outcome = {
      answers,
      unbounded,
      minProbability,
      fewest,
      most,
      reason,
      message,
      bySize: [],
    };
    this.#outcomes[group] ??= [];
    this.#outcomes[group][judged.value] = outcome;
    return outcome;
  }

  #findings(): Findings {
    const { native } = this.#held;
    const labels = this.#groups?.labels;
    return {
      labels,
      picked: this.#held.state.picked === true,
      copies: this.#held.state.copies as number | undefined,
      groups: Array.from({ length: labels?.length ?? 1 }, (_, code) => native.group(code)),
      onlyConfidence: native.hasConstantConfidence() ? native.curvePoint(0).confidence : undefined,
    };
  }
}

/** Asks for the labels that a gate needs most. `AnswerGate.labeller` makes one. */
export class GateLabeller extends Labelling {
  /** @internal */
  static readonly kind = KIND;

  /** @internal */
  static fromState(state: Fields, version: number): GateLabeller {
    return new GateLabeller(restoreLabels(state, version));
  }

  /** The gate. It keeps its promise whenever you ask, as missing labels count as wrong answers. */
  finish(): AnswerGate {
    return call(() => AnswerGate.of(...this.certify()));
  }
}
