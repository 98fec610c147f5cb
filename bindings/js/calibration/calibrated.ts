import { CoversetError, type Warning } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { isList, type Sized } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readChoice,
  readNumber,
  readOptions,
} from "../base/inputs/fields.js";
import { readLabel } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import { Restorable, type Saved, type SavedKind, save, VERSION } from "../base/saving.js";
import type { Calibration } from "./calibration.js";
import { Query } from "./query.js";
import type { ThresholdOptions } from "./types.js";
import { unboundedCells } from "./warnings.js";

const THRESHOLD_OPTIONS = ["alpha", "group", "weight", "basis", "label", "side"];
const NO_SCORES =
  "scores: are needed here, but compact() keeps only thresholds. Use the full calibration.";

/** What every calibration can do. It is plain data that never changes, with nothing to free. */
export abstract class Calibrated extends Restorable {
  /** @internal A method declares it again, with the type of its own C++ class. */
  protected readonly calibration: Calibration;

  /** @internal */
  protected constructor(calibration: Calibration) {
    super();
    this.calibration = calibration;
  }

  get alpha(): number {
    return this.calibration.shared.alpha;
  }

  get delta(): number | undefined {
    return this.calibration.shared.delta;
  }

  /** The number of calibration rows. */
  get size(): number {
    return this.calibration.size;
  }

  /** The groups that calibration saw, if it had groups. */
  get groups(): Label[] | undefined {
    return this.calibration.groups?.labels.slice();
  }

  /** A copy of each calibration row's score. With equal tails, those of the upper side. */
  get scores(): Float64Array {
    const { scores, compact } = this.calibration.shared;
    if (compact) throw new CoversetError("invalid-input", NO_SCORES);
    return this.publish(scores[scores.length - 1].slice());
  }

  /** Whether it came from `compact()`, and so holds only thresholds. */
  get isCompact(): boolean {
    return this.calibration.shared.compact !== undefined;
  }

  get warnings(): Warning[] {
    return unboundedCells(this.calibration, this.alpha);
  }

  /** The largest score that a set admits, possibly `Infinity`. */
  threshold(options?: ThresholdOptions): number {
    const { alpha, group, weight, basis, label, side } = readOptions(options, THRESHOLD_OPTIONS);
    const { groups, classes, shared } = this.calibration;
    const groupIsClass = classes && !groups && label === undefined;
    const [ownGroup, ownClass] = groupIsClass ? [undefined, group] : [group, label];
    checkSameUse("group", ownGroup, groups !== undefined);
    checkSameUse("weight", weight, shared.weights !== undefined);
    checkSameUse("label (the class, with byClass)", ownClass, classes !== undefined);
    const isWeight = (value: number) => value >= 0 && value < Infinity;
    const data = {
      groups: groups && [readLabel(ownGroup, "group")],
      weights: shared.weights && [
        readNumber(weight, "weight", "must be a finite number, 0 or more", isWeight),
      ],
      basis: isList(basis) && !isList(basis[0]) ? [basis] : basis,
    };
    const [column] = classes?.encode([ownClass], "label") ?? [0];
    const lowerSide = readChoice(side, "side", ["upper", "lower"]) === "lower";
    const query = new Query(this.calibration, data, { field: "group", length: 1 }, { alpha });
    return call((frame) => query.method.threshold(query.load(frame), column, lowerSide));
  }

  /**
   * A copy that holds only the thresholds at this alpha, so that its save is small and has no other
   * score. It predicts alike, bit for bit, and refuses another alpha, p-values and `scores`. With
   * weights or a basis there is no fixed threshold, so this throws.
   */
  compact(): this {
    const kind = this.constructor as unknown as SavedKind<this>;
    return kind.fromState(this.wholeState(this.calibration.compactState()), VERSION);
  }

  /** @internal Whether there are too few rows of this group, or of all, for a threshold at alpha. */
  lacksRows(alpha: number, group: Label | undefined): boolean {
    const code = group === undefined ? 0 : (this.calibration.groups?.find(group) ?? 0);
    return code < 0 || this.calibration.native.lacksRows(alpha, code);
  }

  /** @internal These rows, set against this calibration. */
  queryOf(data: Fields, like: Sized, alpha: number): Query {
    return new Query(this.calibration, data, like, { alpha });
  }

  /** What `JSON.stringify` saves and `restore` brings back. */
  toJSON(): Saved {
    const { kind } = this.constructor as unknown as { kind: string };
    return save(kind, this.wholeState(this.calibration.state));
  }

  /** @internal Adds whatever a method keeps apart from its C++ object. */
  protected wholeState(state: Fields): Fields {
    return state;
  }

  /** @internal Turns scores as they are compared into scores as they are documented, in place. */
  protected publish(scores: Float64Array): Float64Array {
    forEachChunk(scores.length, 8, (chunk) =>
      this.calibration.native.publish(chunk.copyBack(chunk.rows(scores), scores, chunk.start)),
    );
    return scores;
  }
}
