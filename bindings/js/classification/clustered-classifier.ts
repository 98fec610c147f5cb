import { call } from "../base/frame.js";
import { Held } from "../base/held.js";
import {
  type Fields,
  readFields,
  readOptions,
  readShare,
  readWhole,
} from "../base/inputs/fields.js";
import { Classes } from "../base/inputs/labels.js";
import { limits } from "../base/inputs/limits.js";
import type { Label, Labels } from "../base/inputs/types.js";
import type { Restorable, Saved } from "../base/saving.js";
import { Calibration } from "../calibration/calibration.js";
import core from "../generated/classification/clustered_classifier.js";
import type { ClusteredClassifier as Native } from "../generated/types.js";
import {
  CLASS_FIELDS,
  CLASS_OPTIONS,
  type ClassifierData,
  type ClassifierOptions,
  ClassMethod,
  calibrateClasses,
} from "./class-method.js";

export interface ClusteredOptions extends Omit<ClassifierOptions, "byClass"> {
  /** By default the cube root of rows times alpha. There are fewer where rows are too few. */
  maxClusters?: number;
  /** The share of rows that set thresholds, while the rest cluster the classes. Default 0.2 to 0.6. */
  calibrationShare?: number;
}

/** The columns of the calibration are clusters, which a label finds through its class. */
class ClassClusters extends Classes {
  constructor(
    readonly classes: Classes,
    readonly ofClass: Int32Array,
  ) {
    super(ofClass.length);
  }

  override encode(value: unknown, field: string): Int32Array {
    return this.classes.encode(value, field).map((column) => this.ofClass[column]);
  }
}

/**
 * Label sets for many classes with few rows each. Classes that are about equally hard share a
 * threshold, and the promise holds within each such cluster.
 */
export class ClusteredClassifier<Member extends Label | null = Label> extends ClassMethod<Member> {
  /** @internal */
  static readonly kind = "ClusteredClassifier";

  private constructor(calibration: Calibration<Native>) {
    super(calibration);
    calibration.classes = new ClassClusters(this.layout, this.classClusters);
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(
    data: ClassifierData & { y: Labels },
    options: ClusteredOptions & { other: true },
  ): ClusteredClassifier<Label | null>;
  static calibrate(
    data: ClassifierData & { y: Labels },
    options?: ClusteredOptions,
  ): ClusteredClassifier;
  static calibrate(data: unknown, options?: unknown): ClusteredClassifier<Label | null> {
    const fields = readFields(data, "data", CLASS_FIELDS);
    const settings = readOptions(options, [...CLASS_OPTIONS, "maxClusters", "calibrationShare"]);
    const most = readWhole(settings.maxClusters, "maxClusters", 1, limits.columns, 0);
    const share = readShare(settings.calibrationShare, "calibrationShare", 0);
    const byClass = calibrateClasses(fields, { ...settings, byClass: true });
    const kind = core().ClusteredClassifier;
    const native = call(() => kind.of(byClass.native, most, share));
    const words = { classes: byClass.state.classes as Label[], groups: byClass.groups?.labels };
    return new ClusteredClassifier(new Calibration(new Held(kind, native, words)));
  }

  /** Brings back a save of this class. Give `Label | null` as the type if it had `other`. */
  declare static restore: (<Member extends Label | null = Label>(
    saved: string | Saved | object,
  ) => ClusteredClassifier<Member>) &
    typeof Restorable.restore;

  /** @internal */
  static fromState(saved: Fields, version: number): ClusteredClassifier {
    return new ClusteredClassifier(Calibration.restore(core().ClusteredClassifier, saved, version));
  }

  /** The cluster of each of `classes`, from 0 for the easiest. With `other`, that comes last. */
  get classClusters(): Int32Array {
    return (this.calibration.state.classClusters as Int32Array).slice();
  }
}
