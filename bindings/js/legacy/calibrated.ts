import type { Warning } from "../base/error.js";
import { forEachChunk } from "../base/frame.js";
import { checkSameUse, readChoice, readNumber, readOptions } from "../base/inputs/fields.js";
import { readLabel } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import { type Saved, save } from "../base/saving.js";
import type { ThresholdOptions } from "../calibration/types.js";
import type { Calibration } from "./calibration.js";
import { calibrationCore } from "./core.js";
import { Query } from "./query.js";

const THRESHOLD_OPTIONS = ["alpha", "group", "weight", "label", "side"];

/** What every calibration can do. It is plain data that never changes, with nothing to free. */
export abstract class Calibrated {
  /** @internal */
  protected readonly calibration: Calibration;

  /** @internal */
  protected constructor(calibration: Calibration) {
    this.calibration = calibration;
  }

  get alpha(): number {
    return this.calibration.level.alpha;
  }

  get delta(): number | undefined {
    return this.calibration.level.delta;
  }

  /** The number of calibration rows. */
  get size(): number {
    return this.calibration.size;
  }

  /** The groups that calibration saw, if it had groups. */
  get groups(): Label[] | undefined {
    return this.calibration.strata.groups?.labels.slice();
  }

  /** A copy of each calibration row's score. With equal tails, those of the upper side. */
  get scores(): Float64Array {
    const { sides } = this.calibration;
    return this.publish(sides[sides.length - 1].slice());
  }

  get warnings(): Warning[] {
    return [...this.calibration.warnings(this.alpha)];
  }

  /** The largest score that a set admits, possibly `Infinity`. */
  threshold(options?: ThresholdOptions): number {
    const { alpha, group, weight, label, side } = readOptions(options, THRESHOLD_OPTIONS);
    const { strata, sides } = this.calibration;
    const groupIsClass = strata.classes && !strata.groups && label === undefined;
    const [ownGroup, ownClass] = groupIsClass ? [undefined, group] : [group, label];
    checkSameUse("group", ownGroup, strata.groups !== undefined);
    checkSameUse("weight", weight, strata.weights !== undefined);
    checkSameUse("label (the class, with byClass)", ownClass, strata.classes !== undefined);
    const data = {
      groups: strata.groups && [readLabel(ownGroup, "group")],
      weights: strata.weights && [
        readNumber(
          weight,
          "weight",
          "must be a finite number, 0 or more",
          (w) => w >= 0 && w < Infinity,
        ),
      ],
    };
    const [column] = strata.classes?.encode([ownClass], "label") ?? [0];
    const sideIndex =
      readChoice(side, "side", ["upper", "lower"]) === "upper" ? sides.length - 1 : 0;
    const query = new Query(this.calibration, data, { field: "group", length: 1 }, { alpha });
    let thresholds: Float64Array = new Float64Array(0);
    forEachChunk(1, 8, (chunk) => {
      thresholds = chunk.read(query.thresholds(chunk, sideIndex));
    });
    return this.publish(thresholds)[column];
  }

  /** @internal Whether there are too few rows of this group, or of all, for a threshold at alpha. */
  lacksRows(alpha: number, group: Label | undefined): boolean {
    const { strata, counts } = this.calibration;
    const code = group === undefined ? 0 : (strata.groups?.find(group) ?? 0);
    const own = counts.subarray(code * strata.width, (code + 1) * strata.width);
    const needed = calibrationCore().pointsNeeded(...this.calibration.sideLevel(alpha));
    return code < 0 || own.reduce((total, count) => total + count, 0) < needed;
  }

  /** What `JSON.stringify` saves and `restore` brings back. */
  toJSON(): Saved {
    const { kind } = this.constructor as unknown as { kind: string };
    return save(kind, { ...this.settings(), calibration: this.calibration.state() });
  }

  /** @internal What the method saves beside its calibration. */
  protected settings(): object {
    return {};
  }

  /** @internal Turns scores as they are compared into scores as they are documented, in place. */
  protected publish(scores: Float64Array): Float64Array {
    return scores;
  }
}
