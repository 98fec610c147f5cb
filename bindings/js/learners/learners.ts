// The fitted models that live in WebAssembly memory. They read raw tables, and know nothing of
// calibration.
import { call } from "../base/frame.js";
import { type Fields, readNumber, readSeed, readWhole } from "../base/inputs/fields.js";
import { savedArray } from "../base/saving.js";
import { Handle } from "../legacy/handle.js";
import { type LearnerKind, modelsCore } from "../tables/core.js";
import { listening, type Report, readProgress } from "./progress.js";
import { columnsOf, type RawTable, type Sample } from "./raw-table.js";

export interface Tuning {
  readonly seed: number;
  /** For these three, 0 leaves the choice to the fit. */
  readonly degree: number;
  readonly trees: number;
  readonly leafSize: number;
  readonly report: Report;
}

export const FOREST_OPTIONS = ["seed", "trees", "leafSize", "categorical", "keep", "onProgress"];

export function readDegree(value: unknown, fallback: number): number {
  return readWhole(value, "degree", 1, 10, fallback);
}

export function readPenalty(value: unknown, fallback: number): number {
  return readNumber(
    value,
    "penalty",
    "must be a finite number, 0 or more",
    (x) => x >= 0 && x < Infinity,
    fallback,
  );
}

export function readTuning(options: Fields): Tuning {
  return {
    seed: readSeed(options.seed),
    degree: readDegree(options.degree, 0),
    trees: readWhole(options.trees, "trees", 3, 5000, 0),
    leafSize: readWhole(options.leafSize, "leafSize", 1, 65_535, 0),
    report: readProgress(options.onProgress),
  };
}

export abstract class Learner extends Handle {
  protected abstract readonly kind: LearnerKind;

  protected static load(kind: LearnerKind, state: unknown): number {
    return call((frame) =>
      modelsCore()[`load${kind}`](frame.all(savedArray(state, "model", Uint8Array))),
    );
  }

  state(): Uint8Array {
    return call((frame) => {
      const bytes = frame.list(Uint8Array);
      modelsCore()[`save${this.kind}`](this.address, bytes);
      return frame.read<Uint8Array>(bytes);
    });
  }
}

// These lists follow the enums of RegressorOptions, TableRegressor and ClassifierOptions.
const REGRESSORS = ["auto", "forest", "ridge", "linear-quantile", "one-forest"] as const;
const USES = ["any-band", "center", "spread", "quantile-band", "density"] as const;
const OUTPUTS = ["bands", "mixtures", "bin-masses", "quantiles"] as const;
export const CLASSIFIERS = ["auto", "forest", "softmax"] as const;

export type RegressorName = (typeof REGRESSORS)[number];
export type Use = (typeof USES)[number];

/** Smoothing::kComponents */
const COMPONENTS = 16;

export interface Bands {
  readonly centers: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly scales: Float64Array;
}

export interface Rows {
  readonly data: Float64Array;
  readonly dims: [number, number];
}

export class Regressor extends Learner {
  protected readonly kind = "Regressor";

  static fit(
    { table, y, clusters, frozen = -1 }: Sample,
    model: RegressorName,
    use: Use,
    alpha: number,
    tuning: Tuning,
    like?: Regressor,
  ): Regressor {
    const { seed, degree, trees, leafSize, report } = tuning;
    const choices = [REGRESSORS.indexOf(model), USES.indexOf(use)] as const;
    const fit = () =>
      call((f) =>
        modelsCore().fitRegressor(
          ...table.blocks(f),
          f.all(y),
          ...choices,
          alpha,
          seed,
          degree,
          trees,
          leafSize,
          f.all(clusters),
          frozen,
          like?.address ?? 0,
        ),
      );
    return new Regressor(listening(report, fit));
  }

  static fromState(state: unknown): Regressor {
    return new Regressor(Learner.load("Regressor", state));
  }

  /** TableRegressor::Choice */
  choice(): { degree: number; corrected: boolean; shape: number } {
    const out = new Int32Array(3);
    call((frame) => modelsCore().regressorChoice(this.address, frame.out(out)));
    return { degree: out[0], corrected: out[1] === 1, shape: out[2] };
  }

  bands(table: RawTable): Bands {
    const { data } = this.#predict(table, "bands", 4);
    const [centers, lower, upper, scales] = [0, 1, 2, 3].map((column) =>
      columnsOf(data, 4, column),
    );
    return { centers, lower, upper, scales };
  }

  mixtures(table: RawTable): { family: "mixture"; weights: Rows; means: Rows; sds: Rows } {
    const { data } = this.#predict(table, "mixtures", 2 * COMPONENTS);
    const dims: [number, number] = [table.length, COMPONENTS];
    const half = (first: number) => ({
      data: columnsOf(data, 2 * COMPONENTS, first, COMPONENTS),
      dims,
    });
    const weights = { data: new Float64Array(data.length / 2).fill(1 / COMPONENTS), dims };
    return { family: "mixture", weights, means: half(0), sds: half(COMPONENTS) };
  }

  binMasses(table: RawTable, edges: Float64Array): Rows {
    return this.#predict(table, "bin-masses", edges.length - 1, edges);
  }

  quantiles(table: RawTable, levels: Float64Array): Rows {
    return this.#predict(table, "quantiles", levels.length, levels);
  }

  #predict(
    table: RawTable,
    what: (typeof OUTPUTS)[number],
    width: number,
    args?: Float64Array,
  ): Rows {
    const { address } = this;
    const data = table.map(width, (chunk, raw, out) => {
      modelsCore().predictRegressor(address, raw, OUTPUTS.indexOf(what), chunk.all(args), out);
    });
    return { data, dims: [table.length, width] };
  }
}

export class Classifier extends Learner {
  protected readonly kind = "Classifier";

  static fit(
    { table, y: labels, clusters, frozen = -1 }: Sample,
    classes: number,
    model: (typeof CLASSIFIERS)[number],
    tuning: Tuning,
  ): Classifier {
    const { seed, degree, trees, leafSize, report } = tuning;
    const choice = CLASSIFIERS.indexOf(model);
    const fit = () =>
      call((f) =>
        modelsCore().fitClassifier(
          ...table.blocks(f),
          f.all(labels),
          choice,
          classes,
          seed,
          degree,
          trees,
          leafSize,
          f.all(clusters),
          frozen,
        ),
      );
    return new Classifier(listening(report, fit));
  }

  static fromState(state: unknown): Classifier {
    return new Classifier(Learner.load("Classifier", state));
  }

  get forestShare(): number {
    return modelsCore().forestShare(this.address);
  }

  probabilities(table: RawTable, classes: number): Rows {
    const { address } = this;
    const data = table.map(classes, (_, raw, out) =>
      modelsCore().predictClassifier(address, raw, out),
    );
    return { data, dims: [table.length, classes] };
  }

  /** Of two classes, the probability of the second. */
  chances(table: RawTable): Float64Array {
    return columnsOf(this.probabilities(table, 2).data, 2, 1);
  }
}
