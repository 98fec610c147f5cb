import { refuse, type Warning } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { Held } from "../base/held.js";
import { readVector } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readFields,
  readOptions,
  readShare,
} from "../base/inputs/fields.js";
import { Classes, LabelIndex, listSome, readLabel } from "../base/inputs/labels.js";
import type { Label, Labels, Vector } from "../base/inputs/types.js";
import { Restorable, type Saved, save } from "../base/saving.js";
import { RowConditions } from "../calibration/conditions.js";
import { groupCodes } from "../calibration/group-codes.js";
import type { Clustered } from "../calibration/types.js";
import core from "../generated/risk/threshold_control.js";
import type { ThresholdControl as Native } from "../generated/types.js";

/** In the order of Rate in C++. */
const RATES = ["precision", "recall", "falsePositiveRate"] as const;
const FIELDS = ["scores", "y", "groups", "clusters"];

export type Rate = (typeof RATES)[number];

export interface ThresholdControlData extends Clustered {
  /** Any finite numbers that are higher for positives. */
  scores: Vector;
  /** A group for each row, in both calls or neither. Each gets its own threshold. */
  groups?: Labels;
}

/** One target: the least precision, the least recall, or the most false-positive rate. */
export type ThresholdControlOptions = { [Name in Rate]: Record<Name, number> }[Rate] & {
  /** The chance that the calibration rows break the promise, in any group. Default 0.05. */
  delta?: number;
  /** The labels of a negative and of a positive, if they are not 0 and 1 or false and true. */
  classes?: readonly Label[];
};

/** What a threshold does on the calibration rows. A rate is NaN if there are no rows to share. */
export interface ObservedRates extends Record<Rate, number> {
  positives: number;
  negatives: number;
  flagged: number;
}

/** A yes-or-no threshold with a certified precision, recall or false-positive rate. */
export class ThresholdControl extends Restorable {
  /** @internal */
  static readonly kind = "ThresholdControl";
  /** Which rate is promised. */
  readonly rate: Rate;
  readonly target: number;
  readonly delta: number;
  readonly #held: Held<Native>;
  readonly #thresholds: Float64Array;
  readonly #groups: LabelIndex | undefined;

  private constructor(held: Held<Native>) {
    super();
    const { rate, target, delta, thresholds, groups } = held.state;
    this.rate = rate as Rate;
    this.target = Number(target);
    this.delta = Number(delta);
    this.#held = held;
    this.#thresholds = thresholds as Float64Array;
    this.#groups = groups === undefined ? undefined : LabelIndex.of(groups, "groups");
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(
    data: ThresholdControlData & { y: Labels },
    options: ThresholdControlOptions,
  ): ThresholdControl {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, [...RATES, "delta", "classes"]);
    const rates = RATES.filter((name) => settings[name] !== undefined);
    if (rates.length !== 1)
      refuse("options", `must have one of ${RATES.join(", ")}`, rates.length, "invalid-option");
    const [rate] = rates;
    const target = readShare(settings[rate], rate);
    const delta = readShare(settings.delta, "delta", 0.05);
    const classes = Classes.read(settings.classes, 2);
    if (classes.count !== 2)
      refuse("classes", "must be 2 for scores", classes.count, "invalid-option");
    const scores = readVector(fields.scores, "scores");
    const y = classes.encode(fields.y, "y", scores);
    const conditions = new RowConditions(fields, scores);
    const kind = core().ThresholdControl;
    const native = call((frame) => {
      const rows = [frame.input(scores), scores.single, frame.all(y)] as const;
      return kind.calibrate(...rows, RATES.indexOf(rate), target, delta, ...conditions.load(frame));
    });
    return new ThresholdControl(new Held(kind, native, { groups: conditions.groups?.labels }));
  }

  /** @internal */
  static fromState(state: Fields, version: number): ThresholdControl {
    return new ThresholdControl(Held.restore(core().ThresholdControl, state, version));
  }

  /** Whether a threshold was found, for every group. */
  get certified(): boolean {
    // With groups, the last threshold is that of unseen ones.
    return this.#thresholds.subarray(0, this.#groups?.labels.length || 1).every(Number.isFinite);
  }

  get warnings(): Warning[] {
    const warnings: Warning[] = [];
    if (this.#held.state.repeats) {
      const message =
        "Many rows repeat exactly. Give the copies of a row the same cluster, or separate rows their own.";
      warnings.push({ code: "copied-examples", message });
    }
    if (this.certified) return warnings;
    const groups = this.#groups?.labels.filter(
      (_, code) => !Number.isFinite(this.#thresholds[code]),
    );
    const [flagged, rows] = [
      ["nothing", "positives at the top scores, and far more if negatives lie among them"],
      ["every row", "positives"],
      ["nothing", "negatives"],
    ][RATES.indexOf(this.rate)];
    const where = groups?.length ? ` in group ${listSome(groups)}` : "";
    const message = `A ${this.rate} of ${this.target} could not be certified${where}, so ${flagged} is flagged. It takes at least ${this.#held.native.rowsNeeded()} ${rows}. Add rows, or ask for less.`;
    return [{ code: "not-certified", message }, ...warnings];
  }

  /**
   * The least score that is flagged. If none could be certified, it is -Infinity for recall and
   * Infinity for the others.
   */
  threshold(options?: { group?: Label }): number {
    return this.#thresholds[this.#codeOf(options)];
  }

  /** What the threshold does on the calibration rows. These figures are not promised. */
  observed(options?: { group?: Label }): ObservedRates {
    const counts = (this.#held.state.counts as Int32Array).subarray(4 * this.#codeOf(options));
    const [passed, wronged, missed, caught] = counts;
    const [positives, negatives, flagged] = [missed + caught, passed + wronged, wronged + caught];
    return {
      positives,
      negatives,
      flagged,
      precision: caught / flagged,
      recall: caught / positives,
      falsePositiveRate: wronged / negatives,
    };
  }

  /** 1 for each row that is flagged. An unseen group counts as one that was not certified. */
  predict(data: ThresholdControlData): Uint8Array {
    const fields = readFields(data, "data", FIELDS);
    const scores = readVector(fields.scores, "scores");
    const groups = groupCodes(this.#groups, fields.groups, scores);
    const flags = new Uint8Array(scores.length);
    forEachChunk(scores.length, 16, (chunk) =>
      this.#held.native.predict(
        chunk.input(scores),
        scores.single,
        chunk.rows(groups),
        chunk.out(flags),
      ),
    );
    return flags;
  }

  toJSON(): Saved {
    return save(ThresholdControl.kind, this.#held.state);
  }

  #codeOf(options: unknown): number {
    const { group } = readOptions(options, ["group"]);
    checkSameUse("group", group, this.#groups !== undefined);
    const code = this.#groups?.find(readLabel(group, "group")) ?? 0;
    return code < 0 ? this.#thresholds.length - 1 : code;
  }
}
