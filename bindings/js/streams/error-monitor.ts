import { place, refuse } from "../base/error.js";
import { call } from "../base/frame.js";
import { Handle } from "../base/handle.js";
import { type Fields, readFields, readOptions, readShare } from "../base/inputs/fields.js";
import { checkLimit } from "../base/inputs/limits.js";
import { type Saved, save } from "../base/saving.js";
import { readState, writeState } from "../base/state.js";
import { readLeastChance } from "../calibration/label-chances.js";
import core from "../generated/streams/error_monitor.js";
import type { ErrorMonitor as Native } from "../generated/types.js";
import { type DriftStatus, statusAt } from "./alarm-status.js";
import { part } from "./reply.js";

export interface ErrorMonitorOptions {
  /** The largest share of the answers given that may be wrong, as the gate has it. Default 0.1. */
  maxError?: number;
  /** The chance of a false alarm, however long it runs. Default 0.01. */
  delta?: number;
  /** If some answers are likelier to be audited than others, the least chance that any has. */
  minLabelProbability?: number;
}

/** An answer that was given, and then checked. */
export interface AuditedAnswer {
  correct: boolean;
  /** The chance that it had of being audited. Needed only with `minLabelProbability`. */
  labelProbability?: number;
}

export interface MonitorStatus extends DriftStatus {
  /** The estimated share of wrong answers since the start, or 0 before the first. */
  errorRate: number;
}

const FIELDS = ["correct", "labelProbability"];
const RESTORED = Symbol();

/** Rings when a gate's audited answers show that its error exceeds the limit. */
export class ErrorMonitor extends Handle<Native> {
  /** @internal */
  static readonly kind = "ErrorMonitor";
  readonly #maxError: number;
  readonly #delta: number;

  constructor(options?: ErrorMonitorOptions);
  /** @internal */
  constructor(options: ErrorMonitorOptions, restored: typeof RESTORED, native: Native);
  constructor(options?: ErrorMonitorOptions, restored?: unknown, native?: Native) {
    const fields = readOptions(options, ["maxError", "delta", "minLabelProbability"]);
    const maxError = readShare(fields.maxError, "maxError", 0.1);
    const delta = readShare(fields.delta, "delta", 0.01);
    const least = readLeastChance(fields.minLabelProbability);
    super((restored === RESTORED && native) || core().ErrorMonitor.create(maxError, delta, least));
    this.#maxError = maxError;
    this.#delta = delta;
  }

  /** @internal */
  static fromState(state: Fields, version: number): ErrorMonitor {
    const native = core().ErrorMonitor.blank();
    readState(native, state, version);
    const { maxError, delta } = state as ErrorMonitorOptions;
    return new ErrorMonitor({ maxError, delta }, RESTORED, native);
  }

  get maxError(): number {
    return this.#maxError;
  }

  get delta(): number {
    return this.#delta;
  }

  get status(): MonitorStatus {
    const reply = this.native.status();
    return Object.assign(statusAt(reply), { errorRate: part(reply, 5) });
  }

  /** Takes the next audited answer or answers, in the order they were given. No deferred ones. */
  observe(answers: AuditedAnswer | readonly AuditedAnswer[]): MonitorStatus {
    const many = Array.isArray(answers);
    const list: readonly unknown[] = many ? answers : [answers];
    checkLimit("answers", "rows", list.length);
    const flags = new Uint8Array(list.length);
    let chances: Float64Array | undefined;
    for (let i = 0; i < list.length; i++) {
      const row = many ? i : -1;
      const { correct, labelProbability } = readFields(list[i], place("answers", row), FIELDS);
      if (typeof correct !== "boolean")
        refuse(place("correct", row), "must be true or false", correct);
      flags[i] = Number(correct);
      if (i === 0 && labelProbability !== undefined) chances = new Float64Array(list.length);
      if (typeof labelProbability !== (chances ? "number" : "undefined")) {
        const rule = "must be a number, in every answer or in none";
        refuse(place("labelProbability", row), rule, labelProbability);
      }
      if (chances) chances[i] = labelProbability as number;
    }
    call((frame) => this.native.observe(frame.all(flags), frame.all(chances)));
    return this.status;
  }

  /** What `JSON.stringify` saves. `restore` continues from it bit for bit. */
  toJSON(): Saved {
    return save(ErrorMonitor.kind, writeState(this.native)[0]);
  }
}
