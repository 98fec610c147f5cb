// Linear models on numeric features as they are, without calibration. They are plain data.
import { refuse } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { checkColumns, type Numbers, readMatrix, readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  readFields,
  readOptions,
  readShare,
  readWhole,
} from "../base/inputs/fields.js";
import { readClassLabels } from "../base/inputs/label-order.js";
import { LabelIndex } from "../base/inputs/labels.js";
import { checkLimit, limits } from "../base/inputs/limits.js";
import { evenStarts, splitRows } from "../base/inputs/ragged.js";
import type { Label, Labels, Matrix, Vector } from "../base/inputs/types.js";
import { type Saved, save, savedArray } from "../base/saving.js";
import { modelsCore } from "../tables/core.js";
import { readDegree, readPenalty } from "./learners.js";

export interface LinearOptions {
  /** The weight of the squared coefficients in the loss. */
  penalty?: number;
  /** Adds products of up to this many features, in scikit-learn's order. Default 1. */
  degree?: number;
}

/** Linear in bindings/embind/models.cpp. */
const [RIDGE, QUANTILE, SOFTMAX] = [0, 1, 2];
const MAX_CLASSES = 1000;

interface Weights {
  readonly columns: number;
  readonly degree: number;
  readonly coefficients: Float64Array;
  readonly intercepts: Float64Array;
}

function readData(data: unknown): [features: Numbers, y: unknown] {
  const fields = readFields(data, "data", ["features", "y"]);
  const features = readMatrix(fields.features, "features");
  if (features.length === 0) refuse("features", "must have at least 1 row", 0);
  return [features, fields.y];
}

function fitWeights(
  kind: number,
  features: Numbers,
  y: Float64Array,
  setting: number,
  options: Fields,
): Weights {
  const penalty = readPenalty(options.penalty, kind === QUANTILE ? 0 : 1);
  const degree = readDegree(options.degree, 1);
  return call((f) => {
    const [coefficients, intercepts] = [f.list(Float64Array), f.list(Float64Array)];
    modelsCore().fitLinear(
      kind,
      f.input(features),
      f.all(y),
      setting,
      penalty,
      degree,
      coefficients,
      intercepts,
    );
    return {
      columns: features.columns,
      degree,
      coefficients: f.read(coefficients),
      intercepts: f.read(intercepts),
    };
  });
}

function savedWeights(state: Fields, outputs: number): Weights {
  const coefficients = savedArray(state.coefficients, "coefficients", Float64Array);
  if (coefficients.length === 0 || coefficients.length % outputs !== 0)
    refuse("coefficients", "must fill whole rows", coefficients.length);
  return {
    columns: readWhole(state.columns, "columns", 1, limits.columns),
    degree: readDegree(state.degree, 1),
    coefficients,
    intercepts: savedArray(state.intercepts, "intercepts", Float64Array, outputs),
  };
}

function predictWith(kind: number, weights: Weights, data: unknown): Float64Array {
  const { columns, degree, coefficients, intercepts } = weights;
  const features = readMatrix(readFields(data, "data", ["features", "y"]).features, "features");
  checkColumns(features, columns, "as in the fit");
  const terms = coefficients.length / intercepts.length;
  checkLimit("features", "values", features.length * intercepts.length);
  const out = new Float64Array(features.length * intercepts.length);
  forEachChunk(features.length, 8 * terms, (chunk) => {
    modelsCore().predictLinear(
      kind,
      chunk.pinned(coefficients, terms),
      chunk.all(intercepts),
      degree,
      chunk.input(features),
      chunk.out(out, intercepts.length),
    );
  });
  return out;
}

/** `intercept + coefficients . terms`, from ridge or quantile regression. */
export class LinearRegression {
  /** @internal */
  static readonly kind = "LinearRegression";
  readonly #weights: Weights;

  private constructor(weights: Weights) {
    this.#weights = weights;
  }

  /** Least squares. `penalty` is the `alpha` of scikit-learn's Ridge. Default 1. */
  static ridge(data: { features: Matrix; y: Vector }, options?: LinearOptions): LinearRegression {
    const [features, y] = readData(data);
    const settings = readOptions(options, ["penalty", "degree"]);
    return new LinearRegression(
      fitWeights(RIDGE, features, readVector(y, "y", features).toFloat64(), 0, settings),
    );
  }

  /** The quantile at `level`, by default 0.5. The default `penalty` is 0. */
  static quantile(
    data: { features: Matrix; y: Vector },
    options?: LinearOptions & { level?: number },
  ): LinearRegression {
    const [features, y] = readData(data);
    const settings = readOptions(options, ["level", "penalty", "degree"]);
    const level = readShare(settings.level, "level", 0.5);
    return new LinearRegression(
      fitWeights(QUANTILE, features, readVector(y, "y", features).toFloat64(), level, settings),
    );
  }

  /** @internal */
  static fromState(state: Fields): LinearRegression {
    return new LinearRegression(savedWeights(state, 1));
  }

  get coefficients(): Float64Array {
    return this.#weights.coefficients.slice();
  }

  get intercept(): number {
    return this.#weights.intercepts[0];
  }

  predict(data: { features: Matrix }): Float64Array {
    return predictWith(RIDGE, this.#weights, data);
  }

  toJSON(): Saved {
    return save(LinearRegression.kind, this.#weights);
  }
}

/** Multinomial logistic regression, with one row of coefficients for each class. */
export class SoftmaxRegression {
  /** @internal */
  static readonly kind = "SoftmaxRegression";
  readonly classes: readonly Label[];
  readonly #weights: Weights;

  private constructor(weights: Weights, classes: Label[]) {
    this.#weights = weights;
    this.classes = Object.freeze(classes);
  }

  /** `penalty` is 1 / C of scikit-learn's LogisticRegression, or 2 / C for two classes. Default 1. */
  static fit(
    data: { features: Matrix; y: Labels },
    options?: LinearOptions & { classes?: readonly Label[] },
  ): SoftmaxRegression {
    const [features, y] = readData(data);
    const settings = readOptions(options, ["classes", "penalty", "degree"]);
    const { classes, y: codes } = readClassLabels(y, settings.classes, features);
    if (classes.length > MAX_CLASSES)
      refuse("y", `must have at most ${MAX_CLASSES} classes`, classes.length, "too-large");
    return new SoftmaxRegression(
      fitWeights(SOFTMAX, features, codes, classes.length, settings),
      classes,
    );
  }

  /** @internal */
  static fromState(state: Fields): SoftmaxRegression {
    const classes = LabelIndex.of(state.classes, "classes").labels;
    return new SoftmaxRegression(savedWeights(state, classes.length), classes);
  }

  get coefficients(): Float64Array[] {
    const { coefficients } = this.#weights;
    return splitRows(
      coefficients.slice(),
      evenStarts(this.classes.length, coefficients.length / this.classes.length),
    );
  }

  get intercepts(): Float64Array {
    return this.#weights.intercepts.slice();
  }

  /** For each row, the probability of each of `classes`. */
  probabilities(data: { features: Matrix }): Float64Array[] {
    const values = predictWith(SOFTMAX, this.#weights, data);
    return splitRows(values, evenStarts(values.length / this.classes.length, this.classes.length));
  }

  toJSON(): Saved {
    return save(SoftmaxRegression.kind, { ...this.#weights, classes: this.classes });
  }
}
