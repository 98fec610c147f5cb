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
import { readLeastChance } from "../calibration/label-chances.js";
import core from "../generated/streams/drift_alarm.js";
import type { DriftAlarm as Native } from "../generated/types.js";
import { type DriftStatus, statusAt } from "./alarm-status.js";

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
  /** If some rows are likelier to be labelled than others, the least chance that any has. */
  minLabelProbability?: number;
}

export interface ObserveOptions {
  /** The chance that each row had of being labelled, or one for all. Needs `minLabelProbability`. */
  labelProbability?: number | Vector;
}

export type { DriftStatus };

const OPTIONS = ["delta", "reference", "direction", "memory", "seed", "minLabelProbability"];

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
      minLabelProbability: readLeastChance(fields.minLabelProbability),
    };
    const reference =
      fields.reference === undefined ? undefined : readVector(fields.reference, "reference");
    const native = call((frame) => core().DriftAlarm.create(settings, frame.input(reference)));
    return new NewAlarm(native, settings.delta);
  }
}

/** One for each row, from that or from one for all. */
function readChances(value: unknown, rows: number): Float64Array | undefined {
  if (value === undefined) return undefined;
  if (typeof value === "number") return new Float64Array(rows).fill(value);
  return readVector(value, "labelProbability", { field: "scores", length: rows }).toFloat64();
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
  observe(scores: number | Vector, options?: ObserveOptions): DriftStatus {
    if (Number.isNaN(scores)) refuse("score", "must be a number", scores);
    const single = typeof scores === "number";
    if (single && options === undefined) return statusAt(this.native.observeOne(scores));
    this.replay(single ? [scores] : scores, options);
    return this.status;
  }

  /** As `observe`, but gives the log evidence after each score, for a plot. */
  replay(scores: Vector, options?: ObserveOptions): Float64Array {
    const values = readVector(scores, "scores").toFloat64();
    const { labelProbability } = readOptions(options, ["labelProbability"]);
    const chances = readChances(labelProbability, values.length);
    const { native } = this;
    // All are checked before any is observed.
    forEachChunk(values.length, 16, (chunk) =>
      native.check(chunk.rows(values), chunk.rows(chances)),
    );
    forEachChunk(values.length, 24, (chunk) =>
      native.observe(chunk.rows(values), chunk.out(values), chunk.rows(chances)),
    );
    return values;
  }

  /** What `JSON.stringify` saves. `restore` continues from it bit for bit. */
  toJSON(): Saved {
    return save(DriftAlarm.kind, writeState(this.native)[0]);
  }
}
