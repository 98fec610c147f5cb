import { refuse } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { Handle } from "../base/handle.js";
import { readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  namesOf,
  readChoice,
  readOptions,
  readSeed,
  readShare,
  readWhole,
} from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import { type Saved, save } from "../base/saving.js";
import { readState, writeState } from "../base/state.js";
import core from "../generated/streams/drift_alarm.js";
import type { DriftAlarm as Native } from "../generated/types.js";
import { part } from "./reply.js";

export interface DriftAlarmOptions {
  /** The chance of a false alarm over the whole stream, however long. Default 0.01. */
  delta?: number;
  /** Scores from before the stream, such as `calibration.scores`. The stream is compared with them too. */
  reference?: Vector;
  /** Default "any". "up" watches only for rising scores, which are what breaks coverage. */
  direction?: "any" | "up" | "down";
  /** The most scores to keep; past it they are thinned at random. Default 100,000. */
  memory?: number;
  seed?: number;
}

/** Steps count the observed scores from 0. */
export interface DriftStatus {
  /** Once true it stays true. Calibrate again, and start a new alarm. */
  alarm: boolean;
  /** The step at which the alarm rang. */
  alarmAt: number | undefined;
  /** The likeliest first step of the change. */
  changeAt: number | undefined;
  steps: number;
  /** The natural log of the evidence of a change. The alarm rings at `log(1 / delta)`. */
  logEvidence: number;
  /** The least `delta` that would have rung by now. It stays valid however often it is read. */
  pValue: number;
}

const OPTIONS = ["delta", "reference", "direction", "memory", "seed"];

/** A C++ alarm, for a DriftAlarm to take over. */
class NewAlarm {
  readonly native: Native;
  readonly delta: number;

  constructor(native: Native, delta: number) {
    this.native = native;
    this.delta = delta;
  }

  static read(options: unknown): NewAlarm {
    const fields = readOptions(options, OPTIONS);
    const { DriftDirection } = core();
    const settings = {
      delta: readShare(fields.delta, "delta", 0.01),
      direction: DriftDirection[readChoice(fields.direction, "direction", namesOf(DriftDirection))],
      memory: readWhole(fields.memory, "memory", 1, 10_000_000, 100_000),
      seed: readSeed(fields.seed),
    };
    const reference =
      fields.reference === undefined ? undefined : readVector(fields.reference, "reference");
    const native = call((frame) => core().DriftAlarm.create(settings, frame.input(reference)));
    return new NewAlarm(native, settings.delta);
  }
}

function statusAt(reply: number): DriftStatus {
  const alarm = part(reply, 3) >= 0;
  return {
    alarm,
    alarmAt: alarm ? part(reply, 3) : undefined,
    changeAt: alarm ? part(reply, 4) : undefined,
    steps: part(reply, 0),
    logEvidence: part(reply, 1),
    pValue: part(reply, 2),
  };
}

/** Rings when a stream's scores stop being exchangeable, which is when a calibration goes stale. */
export class DriftAlarm extends Handle<Native> {
  /** @internal */
  static readonly kind = "DriftAlarm";
  readonly #delta: number;

  constructor(options?: DriftAlarmOptions);
  /** @internal */
  constructor(restored: NewAlarm);
  constructor(options?: unknown) {
    const made = options instanceof NewAlarm ? options : NewAlarm.read(options);
    super(made.native);
    this.#delta = made.delta;
  }

  /** @internal */
  static fromState(state: Fields, version: number): DriftAlarm {
    const native = core().DriftAlarm.blank();
    readState(native, state, version);
    return new DriftAlarm(new NewAlarm(native, (state.options as { delta: number }).delta));
  }

  get delta(): number {
    return this.#delta;
  }

  get status(): DriftStatus {
    return statusAt(this.native.status());
  }

  /** Takes the next score or scores in the order they arose, such as `calibration.score(rows)`. */
  observe(scores: number | Vector): DriftStatus {
    if (Number.isNaN(scores)) refuse("score", "must be a number", scores);
    if (typeof scores === "number") return statusAt(this.native.observeOne(scores));
    this.replay(scores);
    return this.status;
  }

  /** As `observe`, but gives the log evidence after each score, for a plot. */
  replay(scores: Vector): Float64Array {
    const values = readVector(scores, "scores").toFloat64();
    const { native } = this;
    // All are checked before any is observed.
    forEachChunk(values.length, 8, (chunk) => core().DriftAlarm.check(chunk.rows(values)));
    forEachChunk(values.length, 16, (chunk) =>
      native.observe(chunk.rows(values), chunk.out(values)),
    );
    return values;
  }

  /** What `JSON.stringify` saves. `restore` continues from it bit for bit. */
  toJSON(): Saved {
    return save(DriftAlarm.kind, writeState(this.native)[0]);
  }
}
