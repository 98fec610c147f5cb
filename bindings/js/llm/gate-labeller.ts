// The part of a GateLabeller that does not make the gate, and so need not import it.
import { refuse } from "../base/error.js";
import { call } from "../base/frame.js";
import { withObject } from "../base/handle.js";
import { Held } from "../base/held.js";
import { type Fields, readFields, readOptions, readWhole } from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import type { Label } from "../base/inputs/types.js";
import { Restorable, type Saved, save } from "../base/saving.js";
import { type Words, writeState } from "../base/state.js";
import core from "../generated/llm/gate_labeller.js";
import type { GateLabeller as Native, AnswerGate as NativeGate } from "../generated/types.js";
import { encodeLabels, findTruth, readExamples, readGrade } from "./gate-examples.js";
import { NOTE, readNote } from "./gate-note.js";
import { createGate, readRule } from "./gate-rule.js";
import type { GateLabel } from "./gate-types.js";

/** @internal */
export const KIND = "GateLabeller";

/** @internal A labeller as it began, with the top answer of each question that has candidates. */
export type LabellerParts = [held: Held<Native>, answers: readonly string[]];

/** @internal */
export function planLabels(pool: unknown, options: unknown): LabellerParts {
  const settings = readOptions(options, ["budget", "maxError", "delta", "seed", ...NOTE]);
  const budget = readWhole(settings.budget, "budget", 1, limits.rows);
  const [rule, note] = [readRule(settings), readNote(settings)];
  const rows = readExamples(pool, rule, "pool");
  const { groupCodes, distinct, clusterCodes } = encodeLabels(rows);
  return call((frame) => {
    const native = withObject(createGate(rule, note), (gate) =>
      core().GateLabeller.create(
        gate,
        budget,
        frame.all(rows.confidences),
        frame.all(rows.rivals),
        frame.all(rows.samples?.some(Boolean) ? rows.samples : undefined),
        rows.graded,
        frame.all(groupCodes),
        distinct.length,
        frame.all(clusterCodes),
      ),
    );
    const words = { model: note.model, poolGroups: distinct };
    return [new Held(core().GateLabeller, native, words), rows.answers];
  });
}

/** @internal */
export function restoreLabels(state: Fields, version: number): LabellerParts {
  const held = call(() => Held.restore(core().GateLabeller, state, version));
  const { answers } = state;
  const count = held.state.graded ? 0 : (held.state.marks as Uint8Array).length;
  if (!Array.isArray(answers) || answers.length !== count)
    refuse("answers", "must have one for each question", answers);
  return [held, answers];
}

export abstract class Labelling extends Restorable {
  readonly #held: Held<Native>;
  readonly #answers: readonly string[];
  readonly #added: [index: number, correct: boolean][] = [];
  /** The C++ object that has all of those. */
  #current: Native | undefined;

  /** @internal */
  constructor([held, answers]: LabellerParts) {
    super();
    this.#held = held;
    this.#answers = answers;
  }

  /** The most labels that it will ask for. */
  get budget(): number {
    return this.#held.state.budget as number;
  }

  /** The number of labels that it has. */
  get labelled(): number {
    return this.#native.labelled();
  }

  /** The index in the pool of the question to label now, or undefined when done. */
  next(): number | undefined {
    const index = this.#native.next();
    return index < 0 ? undefined : index;
  }

  /** All that may be labelled now, in any order: one at a time at first, and then all the rest. */
  pending(): number[] {
    return Array.from(this.#native.pending());
  }

  /** Takes the label of a question that `next` or `pending` gave. */
  add(index: number, label: GateLabel): void {
    const { graded, marks } = this.#held.state;
    if (!Number.isInteger(index) || index < 0 || index >= (marks as Uint8Array).length)
      refuse("index", "must be the place of a question in the pool", index);
    const fields = readFields(label, "label", ["truth", "correct"]);
    const correct = graded
      ? readGrade(fields, -1)
      : findTruth([{ key: this.#answers[index] }], fields, -1) === 0;
    this.#native.add(index, correct);
    this.#added.push([index, correct]);
  }

  /** What `JSON.stringify` saves. It holds each question's confidence and top answer. */
  toJSON(): Saved {
    const [state] = writeState(this.#native, this.#words);
    return save(KIND, { ...state, answers: this.#answers });
  }

  /** @internal A new C++ gate, with its labels and texts. */
  protected certify(): [NativeGate, Words] {
    const { model, poolGroups } = this.#words;
    const native = this.#native;
    const groups = poolGroups && Array.from(native.gateGroups(), (code) => poolGroups[code]);
    return [native.finish(), { model, groups }];
  }

  get #words() {
    const { gate, poolGroups } = this.#held.state;
    return {
      model: (gate as { model?: string }).model,
      poolGroups: poolGroups as Label[] | undefined,
    };
  }

  /** One that the cache has made again needs the labels again. */
  get #native(): Native {
    const { native } = this.#held;
    if (native !== this.#current) for (const label of this.#added) native.add(...label);
    this.#current = native;
    return native;
  }
}
