// A classifier whose probabilities leave room for labels that the table never had.

import { call, forEachChunk } from "../base/frame.js";
import { type Fields, readShare } from "../base/inputs/fields.js";
import { savedArray } from "../base/saving.js";
import type { Conditions } from "../calibration/types.js";
import { ConformalClassifier } from "../classification/classifier.js";
import core from "../generated/tables/new_labels.js";
import type { NewLabels } from "../generated/types.js";
import { Classifier } from "../learners/classifier.js";
import type { RawTable, Rows, Sample } from "../learners/raw-table.js";
import type { LabelSets } from "../sets/label-sets.js";
import { openInner } from "../tables/fitted.js";
import type { Engine } from "./engine.js";

export function fitNewLabels(
  { y, clusters }: Pick<Sample, "y" | "clusters">,
  classes: number,
): NewLabels {
  return call((frame) => core().fitNewLabels(frame.all(y), frame.all(clusters), classes));
}

/** The classes that the sample has no row of. */
export function absentLabels({ y }: Sample, classes: number): Int32Array {
  return call((frame) => core().absentLabels(frame.all(y), classes));
}

export type ClassModelName = "forest" | "softmax" | "forest + softmax";

/** What a ClassificationModel runs on: one model, or one for each fold. */
export interface ClassRuns extends Engine<ConformalClassifier, LabelSets> {
  readonly ownGauge?: ConformalClassifier;
  readonly model: ClassModelName;
  /** The model whose scores are like those of calibration, if not this one. */
  readonly scored?: ClassRuns;
  probabilities(table: RawTable, classes: number): Rows;
}

export class ClassEngine implements ClassRuns {
  constructor(
    readonly learner: Classifier,
    readonly newLabels: NewLabels | undefined,
  ) {}

  static fromState({ model, rare, share }: Fields): ClassEngine {
    const newLabels =
      rare === undefined
        ? undefined
        : { rare: savedArray(rare, "rare", Int32Array), share: readShare(share, "share") };
    return new ClassEngine(Classifier.fromState(model), newLabels);
  }

  get model(): ClassModelName {
    const share = this.learner.forestShare;
    return share === 1 ? "forest" : share === 0 ? "softmax" : "forest + softmax";
  }

  probabilities(table: RawTable, classes: number): Rows {
    const rows = this.learner.probabilities(table, classes);
    const { newLabels } = this;
    if (!newLabels) return rows;
    forEachChunk(table.length, 8 * classes, (chunk) => {
      const block = chunk.copyBack(
        chunk.rows(rows.data, classes),
        rows.data,
        chunk.start * classes,
      );
      core().leaveRoomForNewLabels(chunk.all(newLabels.rare), newLabels.share, block);
    });
    return rows;
  }

  predict(
    table: RawTable,
    calibrations: readonly (ConformalClassifier | undefined)[],
    conditions: Conditions,
    alpha: number,
  ): LabelSets[] {
    const all = calibrations as ConformalClassifier[];
    const probabilities = this.probabilities(table, all[0].classCount);
    return all.map((calibration) =>
      calibration.predict({ probabilities, ...conditions }, { alpha }),
    );
  }

  openCalibration(text: unknown): ConformalClassifier {
    return openInner(text, ConformalClassifier);
  }

  state(): object {
    return { model: this.learner.state(), ...this.newLabels };
  }

  dispose(): void {
    this.learner.dispose();
  }
}
