// Cross-conformal label sets on a built-in classifier.
import { refuse } from "../base/error.js";
import { call } from "../base/frame.js";
import { owning } from "../base/handle.js";
import type { Fields } from "../base/inputs/fields.js";
import type { Label } from "../base/inputs/types.js";
import { pickRows } from "../base/pick.js";
import { savedArray } from "../base/saving.js";
import { clustersOfRows } from "../calibration/clusters.js";
import type { Conditions } from "../calibration/types.js";
import { ConformalClassifier } from "../classification/classifier.js";
import { CrossClassifier } from "../classification/cross-classifier.js";
import core from "../generated/fit/folds.js";
import { part, type Report } from "../learners/progress.js";
import type { RawTable, Rows, Sample } from "../learners/raw-table.js";
import type { LabelSets } from "../sets/label-sets.js";
import type { TableConditions } from "../tables/conditions.js";
import { openInner } from "../tables/fitted.js";
import { absentLabels, ClassEngine, type ClassModelName, type ClassRuns } from "./class-engine.js";

interface Fold {
  readonly engine: ClassEngine;
  /** With `other`, the classes that this model had no row of. They are as new to it as any. */
  readonly unlearnt: Int32Array;
}

interface CrossJob {
  readonly folds: number;
  readonly seed: number;
  /** For the CrossClassifier. */
  readonly options: { classes: Label[]; other: boolean };
  readonly conditions: TableConditions;
  trainOne(sample: Sample, report: Report, folds: number): ClassEngine;
  labelsOf(codes: Float64Array, unknown: Int32Array): Label[];
}

export function refuseWithFolds(data: Fields): void {
  for (const field of ["weights", "basis"]) {
    if (data[field] !== undefined) refuse(field, 'cannot be used with method "cv+"', data[field]);
  }
}

function someRows(sample: Sample, rows: Int32Array): Sample {
  return {
    ...sample,
    table: sample.table.select(rows),
    y: pickRows(sample.y, rows),
    clusters: clustersOfRows(sample.clusters, rows),
    rows: rows.map((at) => sample.rows[at]),
  };
}

export class CrossClassEngine implements ClassRuns {
  readonly ownGauge: ConformalClassifier;
  readonly scored: ClassEngine;

  private constructor(
    readonly folds: readonly Fold[],
    readonly cross: CrossClassifier,
  ) {
    this.ownGauge = cross.pooled;
    this.scored = folds[0].engine;
  }

  static fit(sample: Sample, report: Report, job: CrossJob): CrossClassEngine {
    const { clusters, rows } = sample;
    const width = job.options.classes.length;
    const foldOf = call((f) => core().dealFolds(rows.length, f.all(clusters), job.folds, job.seed));
    const count = 1 + foldOf.reduce((last, fold) => Math.max(last, fold));
    const all = rows.map((_, at) => at);
    const data = new Float64Array(rows.length * width);
    const y = new Array<Label>(rows.length);
    return owning((own) => {
      const folds = Array.from({ length: count }, (_, fold) => {
        const training = someRows(
          sample,
          all.filter((at) => foldOf[at] !== fold),
        );
        const step = part(report, fold / count, (fold + 1) / count);
        const engine = own(job.trainOne(training, step, count));
        const unlearnt = job.options.other ? absentLabels(training, width) : new Int32Array(0);
        const places = all.filter((at) => foldOf[at] === fold);
        const heldOut = someRows(sample, places);
        const probabilities = engine.probabilities(heldOut.table, width).data;
        job.labelsOf(heldOut.y, unlearnt).forEach((label, i) => {
          y[places[i]] = label;
          data.set(probabilities.subarray(i * width, (i + 1) * width), places[i] * width);
        });
        return { engine, unlearnt };
      });
      const probabilities = { data, dims: [rows.length, width] };
      const scored = { probabilities, y, folds: foldOf, clusters, ...job.conditions.of(rows) };
      return new CrossClassEngine(folds, CrossClassifier.calibrate(scored, job.options));
    });
  }

  static fromState(state: Fields): CrossClassEngine {
    const cross = openInner(state.calibration, CrossClassifier);
    const saved = state.folds as Fields[];
    if (saved.length !== cross.folds) refuse("folds", "must each have a model", saved.length);
    return owning((own) => {
      const folds = saved.map((fold) => ({
        unlearnt: savedArray(fold.unlearnt, "unlearnt", Int32Array),
        engine: own(ClassEngine.fromState(fold)),
      }));
      return new CrossClassEngine(folds, cross);
    });
  }

  get model(): ClassModelName {
    const { model } = this.scored;
    return this.folds.every(({ engine }) => engine.model === model) ? model : "forest + softmax";
  }

  /** The mean over the folds' models. */
  probabilities(table: RawTable, classes: number): Rows {
    const data = new Float64Array(table.length * classes);
    for (const { engine } of this.folds) {
      const own = engine.probabilities(table, classes).data;
      for (let at = 0; at < data.length; at++) data[at] += own[at];
    }
    return { data: data.map((sum) => sum / this.folds.length), dims: [table.length, classes] };
  }

  predict(
    table: RawTable,
    [, ...later]: readonly (ConformalClassifier | undefined)[],
    conditions: Conditions,
    alpha: number,
  ): LabelSets[] {
    refuseWithFolds({ ...conditions });
    const { classCount } = this.ownGauge;
    const own = this.cross.predictFolds({ ...conditions }, { alpha }, (fold) => {
      const { engine, unlearnt } = this.folds[fold];
      return [{ probabilities: engine.probabilities(table, classCount) }, unlearnt];
    });
    if (later.length === 0) return [own];
    // Backtests calibrate the mean of the models, as a split does its one model.
    const data = { probabilities: this.probabilities(table, classCount), ...conditions };
    return [own, ...(later as ConformalClassifier[]).map((one) => one.predict(data, { alpha }))];
  }

  openCalibration(text: unknown): ConformalClassifier {
    return openInner(text, ConformalClassifier);
  }

  state(): object {
    return {
      folds: this.folds.map(({ engine, unlearnt }) => ({ ...engine.state(), unlearnt })),
      calibration: JSON.stringify(this.cross),
    };
  }

  dispose(): void {
    for (const { engine } of this.folds) engine.dispose();
  }
}
