import { type Fields, readFields, readOptions } from "../base/inputs/fields.js";
import type { Label, Labels, ScoredLabel } from "../base/inputs/types.js";
import type { Saved } from "../base/saving.js";
import type { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import type { Conditions } from "../calibration/types.js";
import core from "../generated/classification/classifier.js";
import {
  CLASS_FIELDS,
  CLASS_OPTIONS,
  type ClassifierData,
  type ClassifierOptions,
  ClassMethod,
  calibrateClasses,
} from "./class-method.js";

export type { ClassifierData, ClassifierOptions };

const OPTIONS = [...CLASS_OPTIONS, "byClass"];

/** Sets of labels from class probabilities or logits. */
export class ConformalClassifier<Member extends Label | null = Label> extends ClassMethod<Member> {
  /** @internal */
  static readonly kind = "ConformalClassifier";

  /** Brings back a save of this class. Give `Label | null` as the type if it had `other`. */
  declare static restore: (<Member extends Label | null = Label>(
    saved: string | Saved | object,
  ) => ConformalClassifier<Member>) &
    typeof Calibrated.restore;

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(
    data: ClassifierData & { y: Labels },
    options: ClassifierOptions & { other: true },
  ): ConformalClassifier<Label | null>;
  static calibrate(
    data: {
      probabilities: readonly ScoredLabel[] | readonly (readonly ScoredLabel[])[];
      y: Labels;
    } & Conditions,
    options?: ClassifierOptions,
  ): ConformalClassifier<Label | null>;
  static calibrate(
    data: ClassifierData & { y: Labels },
    options?: ClassifierOptions,
  ): ConformalClassifier;
  static calibrate(data: unknown, options?: unknown): ConformalClassifier<Label | null> {
    const fields = readFields(data, "data", CLASS_FIELDS);
    return new ConformalClassifier(calibrateClasses(fields, readOptions(options, OPTIONS)));
  }

  /** @internal */
  static fromState(saved: Fields, version: number): ConformalClassifier {
    return new ConformalClassifier(Calibration.restore(core().ConformalClassifier, saved, version));
  }
}
