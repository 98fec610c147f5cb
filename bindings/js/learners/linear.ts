// Linear models on numeric features as they are, without calibration. They are plain data.
import { refuse } from "../base/error.js";
import { type Block, call, forEachChunk } from "../base/frame.js";
import { Held } from "../base/held.js";
import { checkColumns, type Numbers, readMatrix, readVector } from "../base/inputs/arrays.js";
import { type Fields, readFields, readOptions, readShare } from "../base/inputs/fields.js";
import { readClassLabels } from "../base/inputs/label-order.js";
import { checkLimit } from "../base/inputs/limits.js";
import { evenStarts, splitRows } from "../base/inputs/ragged.js";
import type { Label, Labels, Matrix, Vector } from "../base/inputs/types.js";
import { Restorable, type Saved, save } from "../base/saving.js";
import core from "../generated/learners/linear.js";
import type {
  LinearRegression as NativeLinear,
  SoftmaxRegression as NativeSoftmax,
} from "../generated/types.js";
import { readDegree, readPenalty } from "./tuning.js";

export interface LinearOptions {
  /** The weight of the squared coefficients in the loss. */
  penalty?: number;
  /** Adds products of up to this many features, in scikit-learn's order. Default 1. */
  degree?: number;
}

/** What PlainLinearModel saves. */
interface Weights extends Fields {
  readonly columns: number;
  readonly coefficients: Float64Array;
  readonly intercepts: Float64Array;
}

function readData(data: unknown): [features: Numbers, y: unknown] {
  const fields = readFields(data, "data", ["features", "y"]);
  const features = readMatrix(fields.features, "features");
  if (features.length === 0) refuse("features", "must have at least 1 row", 0);
  return [features, fields.y];
}

function readFit(options: Fields, penalty: number): [penalty: number, degree: number] {
  return [readPenalty(options.penalty, penalty), readDegree(options.degree, 1)];
}

/** Lets the kernel write a number for each of the model's outputs in each row. */
function predictWith(
  weights: Weights,
  data: unknown,
  kernel: (features: Block<Float64Array>, out: Block<Float64Array>) => void,
): Float64Array {
  const outputs = weights.intercepts.length;
  const features = readMatrix(readFields(data, "data", ["features", "y"]).features, "features");
  checkColumns(features, weights.columns, "as in the fit");
  checkLimit("features", "values", features.length * outputs);
  const out = new Float64Array(features.length * outputs);
  forEachChunk(features.length, (8 * weights.coefficients.length) / outputs, (chunk) =>
    kernel(chunk.input(features), chunk.out(out, outputs)),
  );
  return out;
}

/** `intercept + coefficients . terms`, from ridge or quantile regression. */
export class LinearRegression extends Restorable {
  /** @internal */
  static readonly kind = "LinearRegression";
  readonly #held: Held<NativeLinear>;
  readonly #weights: Weights;

  private constructor(held: Held<NativeLinear>) {
    super();
    this.#held = held;
    this.#weights = held.state as Weights;
  }

  /** Least squares. `penalty` is the `alpha` of scikit-learn's Ridge. Default 1. */
  static ridge(data: { features: Matrix; y: Vector }, options?: LinearOptions): LinearRegression {
    const [features, given] = readData(data);
    const settings = readOptions(options, ["penalty", "degree"]);
    const y = readVector(given, "y", features);
    const fit = readFit(settings, 1);
    const kind = core().LinearRegression;
    const native = call((frame) => kind.ridge(frame.input(features), frame.input(y), ...fit));
    return new LinearRegression(new Held(kind, native));
  }

  /** The quantile at `level`, by default 0.5. The default `penalty` is 0. */
  static quantile(
    data: { features: Matrix; y: Vector },
    options?: LinearOptions & { level?: number },
  ): LinearRegression {
    const [features, given] = readData(data);
    const settings = readOptions(options, ["level", "penalty", "degree"]);
    const level = readShare(settings.level, "level", 0.5);
    const y = readVector(given, "y", features);
    const fit = readFit(settings, 0);
    const kind = core().LinearRegression;
    const native = call((frame) =>
      kind.quantile(frame.input(features), frame.input(y), level, ...fit),
    );
    return new LinearRegression(new Held(kind, native));
  }

  /** @internal */
  static fromState(state: Fields, version: number): LinearRegression {
    return new LinearRegression(Held.restore(core().LinearRegression, state, version));
  }

  get coefficients(): Float64Array {
    return this.#weights.coefficients.slice();
  }

  get intercept(): number {
    return this.#weights.intercepts[0];
  }

  predict(data: { features: Matrix }): Float64Array {
    return predictWith(this.#weights, data, (rows, out) => this.#held.native.predict(rows, out));
  }

  toJSON(): Saved {
    return save(LinearRegression.kind, this.#weights);
  }
}

/** Multinomial logistic regression, with one row of coefficients for each class. */
export class SoftmaxRegression extends Restorable {
  /** @internal */
  static readonly kind = "SoftmaxRegression";
  readonly classes: readonly Label[];
  readonly #held: Held<NativeSoftmax>;
  readonly #weights: Weights;

  private constructor(held: Held<NativeSoftmax>) {
    super();
    this.#held = held;
    this.#weights = held.state as Weights;
    this.classes = Object.freeze(held.state.classes as Label[]);
  }

  /** `penalty` is 1 / C of scikit-learn's LogisticRegression, or 2 / C for two classes. Default 1. */
  static fit(
    data: { features: Matrix; y: Labels },
    options?: LinearOptions & { classes?: readonly Label[] },
  ): SoftmaxRegression {
    const [features, given] = readData(data);
    const settings = readOptions(options, ["classes", "penalty", "degree"]);
    const { classes, y } = readClassLabels(given, settings.classes, features);
    const fit = readFit(settings, 1);
    const kind = core().SoftmaxRegression;
    const native = call((frame) =>
      kind.fit(frame.input(features), frame.all(new Int32Array(y)), classes.length, ...fit),
    );
    return new SoftmaxRegression(new Held(kind, native, { classes }));
  }

  /** @internal */
  static fromState(state: Fields, version: number): SoftmaxRegression {
    return new SoftmaxRegression(Held.restore(core().SoftmaxRegression, state, version));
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
    const values = predictWith(this.#weights, data, (rows, out) =>
      this.#held.native.probabilities(rows, out),
    );
    return splitRows(values, evenStarts(values.length / this.classes.length, this.classes.length));
  }

  toJSON(): Saved {
    return save(SoftmaxRegression.kind, this.#weights);
  }
}
