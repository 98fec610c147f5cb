import { refuse } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  readChoice,
  readOptions,
  readSeed,
  readShare,
  readWhole,
} from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import { type Saved, save, savedArray } from "../base/saving.js";
import { copyScores } from "../legacy/copy-scores.js";
import { Handle } from "../legacy/handle.js";
import { part, streamsCore } from "./core.js";
import { restoreInto, saveState } from "./state.js";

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

// The order of DriftDirection in C++.
const DIRECTIONS = ["any", "up", "down"] as const;
const OPTIONS = ["delta", "reference", "direction", "memory", "seed"];

/** Rings when a stream's scores stop being exchangeable, which is when a calibration goes stale. */
export class DriftAlarm extends Handle {
  /** @internal */
  static readonly kind = "DriftAlarm";
  readonly #options: Required<Omit<DriftAlarmOptions, "reference">>;

  constructor(options?: DriftAlarmOptions) {
    const fields = readOptions(options, OPTIONS);
    const delta = readShare(fields.delta, "delta", 0.01);
    const direction = readChoice(fields.direction, "direction", DIRECTIONS);
    const memory = readWhole(fields.memory, "memory", 1, 10_000_000, 100_000);
    const seed = readSeed(fields.seed);
    const reference =
      fields.reference === undefined ? undefined : readVector(fields.reference, "reference");
    super(
      call((frame) =>
        streamsCore().newAlarm(
          delta,
          DIRECTIONS.indexOf(direction),
          memory,
          seed,
          frame.input(reference),
        ),
      ),
    );
    this.#options = { delta, direction, memory, seed };
  }

  /** @internal */
  static fromState(state: Fields): DriftAlarm {
    const alarm = new DriftAlarm({ ...(state.options as DriftAlarmOptions), reference: [] });
    return restoreInto(alarm, () => {
      const numbers = savedArray(state.numbers, "numbers", Float64Array);
      call((frame) => streamsCore().alarmRestore(alarm.address, frame.all(numbers)));
    });
  }

  get delta(): number {
    return this.#options.delta;
  }

  get status(): DriftStatus {
    const reply = streamsCore().alarmStatus(this.address);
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

  /** Takes the next score or scores in the order they arose, such as `calibration.score(rows)`. */
  observe(scores: number | Vector): DriftStatus {
    if (typeof scores !== "number") this.replay(scores);
    else if (Number.isNaN(scores)) refuse("score", "must be a number", scores);
    else streamsCore().alarmObserveOne(this.address, scores);
    return this.status;
  }

  /** As `observe`, but gives the log evidence after each score, for a plot. */
  replay(scores: Vector): Float64Array {
    const values = copyScores(readVector(scores, "scores"));
    const { address } = this;
    forEachChunk(values.length, 16, (chunk) =>
      streamsCore().alarmObserve(address, chunk.rows(values), chunk.out(values)),
    );
    return values;
  }

  /** What `JSON.stringify` saves. `restore` continues from it bit for bit. */
  toJSON(): Saved {
    const numbers = saveState((state) => streamsCore().alarmSave(this.address, state));
    return save(DriftAlarm.kind, { options: this.#options, numbers });
  }
}
