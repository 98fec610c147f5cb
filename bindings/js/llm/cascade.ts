import { refuse, type Warning } from "../base/error.js";
import { call } from "../base/frame.js";
import { Held } from "../base/held.js";
import {
  type Fields,
  namesOf,
  readNumber,
  readOptions,
  readPositive,
  readSeed,
  readShare,
  refuseOption,
} from "../base/inputs/fields.js";
import { open, type Saved, save } from "../base/saving.js";
import core from "../generated/llm/cascade.js";
import type { Cascade as Native } from "../generated/types.js";
import { shortlistOf } from "./candidates.js";
import { REPLY_FIELDS, readCascadeExamples, writeReplies } from "./cascade-examples.js";
import type {
  AskStage,
  CascadeDecision,
  CascadeExample,
  CascadeOptions,
  CascadeOutcome,
  CascadeSummary,
} from "./cascade-types.js";
import { checkNote, NOTE, type Note, readNote } from "./gate-note.js";
import { percent } from "./gate-text.js";
import type { GateNote } from "./gate-types.js";
import { type Heard, hear, located, MESSAGES, type ModelReply, sameKind } from "./model-reply.js";

const OPTIONS = ["costs", "deferCost", "maxError", "delta", "seed", ...NOTE];
/** kMostStages in C++. */
const MOST_STAGES = 10;

/** What Cascade::state writes. */
interface State extends Note {
  maxError: number;
  delta: number;
  repeats: boolean;
  stages: { cost: number; skipped: boolean; graded: boolean; asked: number; answered: number }[];
}

function readCosts(costs: unknown): Float64Array {
  if (!Array.isArray(costs) || costs.length < 1 || costs.length > MOST_STAGES)
    refuseOption("costs", "must be an array with the cost of each of 1 to 10 stages", costs);
  const isCost = (cost: number) => cost >= 0 && cost < Infinity;
  return Float64Array.from(costs, (cost) =>
    readNumber(cost, "costs", "must be finite numbers, 0 or more", isCost),
  );
}

/** Settles as the work does, or as soon as the signal aborts. */
function abortable<Result>(work: () => Result | PromiseLike<Result>, signal?: AbortSignal) {
  let abort: () => void;
  return new Promise<Result>((resolve, reject) => {
    abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    Promise.resolve(work()).then(resolve, reject);
  }).finally(() => signal?.removeEventListener("abort", abort));
}

/** Asks a cheap model first, then dearer ones, then a person, under one promise. */
export class Cascade {
  /** @internal */
  static readonly kind = "Cascade";
  readonly #held: Held<Native>;
  readonly #state: State;
  /** A typed array is slow to make, so decisions share one. */
  readonly #fields: Float64Array;
  readonly #reasons = namesOf(core().CascadeReason);

  private constructor(held: Held<Native>) {
    this.#held = held;
    this.#state = held.state as unknown as State;
    this.#fields = new Float64Array(this.#state.stages.length * REPLY_FIELDS);
  }

  /**
   * Calibrates on questions that every stage has answered. With probability 1 - `delta`, at most
   * `maxError` of all the answers given are wrong. Within that, it seeks the least mean cost.
   */
  static calibrate(examples: readonly CascadeExample[], options: CascadeOptions): Cascade {
    const settings = readOptions(options, OPTIONS);
    const costs = readCosts(settings.costs);
    const goal = [
      readPositive(settings.deferCost, "deferCost"),
      readShare(settings.maxError, "maxError", 0.1),
      readShare(settings.delta, "delta", 0.05),
      readSeed(settings.seed),
    ] as const;
    const { model, promptHash = -1 } = readNote(settings);
    const { replies, graded, clusters } = readCascadeExamples(examples, costs.length);
    return call((frame) => {
      const native = core().Cascade.calibrate(
        frame.all(replies),
        frame.all(costs),
        frame.all(graded),
        ...goal,
        frame.all(clusters),
        model !== undefined,
        promptHash,
      );
      return new Cascade(new Held(core().Cascade, native, { model }));
    });
  }

  /** As `restore`, but refuses anything other than a cascade for these models and this prompt. */
  static restore(saved: string | Saved | object, note?: GateNote): Cascade {
    const cascade = open(saved, [Cascade]);
    checkNote(cascade.#state, readOptions(note, NOTE));
    return cascade;
  }

  /** @internal */
  static fromState(state: Fields, version: number): Cascade {
    return new Cascade(call(() => Held.restore(core().Cascade, state, version)));
  }

  get maxError(): number {
    return this.#state.maxError;
  }

  get delta(): number {
    return this.#state.delta;
  }

  /** What the cascade guarantees, in a sentence to quote. */
  get promise(): string {
    const { size, examplesNeeded } = this.summary();
    const limit = percent(this.maxError);
    if (examplesNeeded === undefined)
      return `On questions drawn like its ${size} calibration examples, at most ${limit} of all the answers that this cascade gives are wrong, with ${percent(1 - this.delta)} confidence.`;
    const remedy =
      examplesNeeded < Infinity
        ? `Collect about ${examplesNeeded} in all`
        : "Check that truths are spelled as the answers are, and that deferCost is well above the costs. Then collect more examples, improve the models";
    return `This cascade always defers: its examples (${size}) certify no routing that errs at most ${limit} of the time and costs less than deferring. ${remedy}, or raise maxError.`;
  }

  /** The share of questions that it can be expected to answer. */
  get answerRate(): number {
    return this.summary().answerRate;
  }

  /** What a question can be expected to cost, deferrals included. */
  get meanCost(): number {
    return this.summary().meanCost;
  }

  /** Whether it never answers and why, and whether the examples look copied. */
  get warnings(): Warning[] {
    const needed = this.summary().examplesNeeded;
    const code = needed === Infinity ? "not-certified" : "too-few-points";
    const warnings: Warning[] = needed ? [{ code, message: this.promise }] : [];
    if (this.#state.repeats) {
      const message =
        "Many examples repeat exactly. Give the copies of a question the same cluster, or separate questions their own.";
      warnings.push({ code: "copied-examples", message });
    }
    return warnings;
  }

  /** How it does on the calibration examples: an estimate, and no part of the promise. */
  summary(): CascadeSummary {
    const found = this.#held.native.summary();
    const size = found.size || 1;
    const stages = this.#state.stages.map(({ cost, asked, answered }) => ({
      cost,
      askRate: asked / size,
      answerRate: answered / size,
    }));
    return { ...found, examplesNeeded: found.examplesNeeded || undefined, stages };
  }

  /** What to do, given each stage's reply so far. A stage that was not asked is `undefined`. */
  decide<Answer = string>(
    replies: readonly (ModelReply<Answer> | undefined)[],
  ): CascadeDecision<Answer> {
    const { stages } = this.#state;
    if (!Array.isArray(replies) || replies.length > stages.length)
      refuse("replies", `must be an array of at most ${stages.length}, one a stage`, replies);
    const heard = new Array<Heard | undefined>(replies.length);
    for (let stage = 0; stage < replies.length; stage++) {
      // JSON turns a gap into null.
      if (replies[stage] !== undefined && replies[stage] !== null)
        heard[stage] = this.#hear(replies[stage], stage);
    }
    return this.#decide(heard);
  }

  /**
   * Calls only the stages that it needs, one at a time. If one throws, the question is deferred
   * with the reason "stage-failed". If the signal aborts, this rejects with the signal's reason.
   */
  async run<Answer = string>(
    stages: readonly AskStage<Answer>[],
    options?: { signal?: AbortSignal },
  ): Promise<CascadeOutcome<Answer>> {
    const signal = readOptions(options, ["signal"]).signal as AbortSignal | undefined;
    if (signal !== undefined && typeof signal?.addEventListener !== "function")
      refuseOption("signal", "must be an AbortSignal", signal);
    const { length } = this.#state.stages;
    const asks = Array.isArray(stages) && stages.length === length ? [...stages] : [];
    if (asks.filter((ask) => typeof ask === "function").length < length)
      refuse("stages", `must be an array of ${length} functions`, stages);
    const heard: Heard[] = [];
    for (;;) {
      if (signal?.aborted) throw signal.reason;
      const decision = this.#decide<Answer>(heard);
      if (decision.action !== "escalate") return decision;
      const { stage } = decision;
      let reply: unknown;
      try {
        reply = await abortable(() => asks[stage]({ signal }), signal);
      } catch (error) {
        if (signal?.aborted) throw signal.reason;
        // The next stage was certified only on what this one passes on, so it cannot stand in.
        return {
          action: "defer",
          stage,
          reason: "stage-failed",
          message: `Stage ${stage} failed, and no other is certified to take its place.`,
          cost: this.#costUpTo(stage),
          shortlist: shortlistOf(heard.at(-1)?.ranked ?? []),
          error,
        };
      }
      heard[stage] = this.#hear(reply, stage);
    }
  }

  /** What `JSON.stringify` saves and `restore` brings back. It holds no question or answer. */
  toJSON(): Saved {
    return save(Cascade.kind, this.#held.state);
  }

  #hear(reply: unknown, stage: number): Heard {
    try {
      const heard = hear(reply);
      // One that never answers may have had no example to show its kind.
      const { graded, asked } = this.#state.stages[stage];
      if (asked > 0) sameKind(heard, graded);
      return heard;
    } catch (error) {
      throw located(error, `stage ${stage}`, -1);
    }
  }

  #costUpTo(last: number): number {
    let total = 0;
    for (let stage = 0; stage <= last; stage++) {
      const { skipped, cost } = this.#state.stages[stage];
      if (!skipped) total += cost;
    }
    return total;
  }

  #decide<Answer>(heard: readonly (Heard | undefined)[]): CascadeDecision<Answer> {
    const fields = writeReplies(heard, this.#state.stages.length, this.#fields);
    const step = call((frame) => this.#held.native.decide(frame.all(fields)));
    const reason = this.#reasons[Math.floor(step / MOST_STAGES)];
    const stage = step % MOST_STAGES;
    if (reason === "needs-stage") return { action: "escalate", stage };
    const message = MESSAGES[reason];
    if (reason === "not-certified")
      return { action: "defer", stage: undefined, reason, message, cost: 0, shortlist: [] };
    const last = heard[stage] as Heard;
    const [cost, shortlist] = [this.#costUpTo(stage), shortlistOf(last.ranked)];
    return reason === "confident"
      ? { action: "answer", stage, answer: last.answer as Answer, reason, message, cost, shortlist }
      : { action: "defer", stage, reason, message, cost, shortlist };
  }
}
