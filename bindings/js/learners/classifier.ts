import { call } from "../base/frame.js";
import core from "../generated/learners/classifier.js";
import type { Registered, TableClassifier } from "../generated/types.js";
import { Learner } from "./learner.js";
import { listening } from "./progress.js";
import { columnsOf, loadSample, type RawTable, type Rows, type Sample } from "./raw-table.js";
import type { Tuning } from "./tuning.js";

export type ClassifierName = keyof Registered["ClassifierModel"];
/** The first is the default. */
export const CLASSIFIERS: readonly ClassifierName[] = ["auto", "forest", "softmax"];

export class Classifier extends Learner<TableClassifier> {
  static fit(sample: Sample, classes: number, model: ClassifierName, tuning: Tuning): Classifier {
    const { TableClassifier: kind, ClassifierModel } = core();
    const fit = () =>
      call((frame) =>
        kind.fit(...loadSample(frame, sample), classes, ClassifierModel[model], tuning),
      );
    return new Classifier(listening(tuning.report, fit));
  }

  static fromState(state: unknown): Classifier {
    return new Classifier(Learner.load(core().TableClassifier, state));
  }

  get forestShare(): number {
    return this.native.forestShare();
  }

  probabilities(table: RawTable, classes: number): Rows {
    const { native } = this;
    const data = table.map(classes, (_, raw, out) => native.probabilities(raw, out));
    return { data, dims: [table.length, classes] };
  }

  /** Of two classes, the probability of the second. */
  chances(table: RawTable): Float64Array {
    return columnsOf(this.probabilities(table, 2).data, 2, 1);
  }
}
