// One forest, without calibration. Its outputs fit every method in the package.

import { place, refuse } from "../base/error.js";
import { owning } from "../base/handle.js";
import { readVector } from "../base/inputs/arrays.js";
import { type Fields, readFields, readOptions } from "../base/inputs/fields.js";
import { readClassLabels } from "../base/inputs/label-order.js";
import { LabelIndex } from "../base/inputs/labels.js";
import { evenStarts, splitRows } from "../base/inputs/ragged.js";
import type { Label, Labels, Tensor, Vector } from "../base/inputs/types.js";
import { clustersOfRows, shuffledRows } from "../calibration/clusters.js";
import type { Clustered } from "../calibration/types.js";
import core from "../generated/learners/quantile_forest.js";
import { Classifier } from "../learners/classifier.js";
import { columnsOf, type Rows, type Sample } from "../learners/raw-table.js";
import { Regressor } from "../learners/regressor.js";
import { FOREST_OPTIONS, readTuning } from "../learners/tuning.js";
import type { Features } from "../tables/cells.js";
import { Examples, readTargets } from "../tables/examples.js";
import type { ForestOptions } from "../tables/fit-options.js";
import { Fitted } from "../tables/fitted.js";
import { findStructure } from "../tables/inspect.js";
import { Schema } from "../tables/schema.js";

function readIncreasing(
  value: unknown,
  field: string,
  least: number,
  [min, max]: [number, number],
): Float64Array {
  const values = readVector(value, field).toFloat64();
  if (values.length < least) refuse(field, `must have at least ${least} values`, values.length);
  values.forEach((x, i) => {
    if (!(x > min && x < max)) refuse(place(field, i), `must be above ${min} and below ${max}`, x);
    if (x <= values[i - 1]) refuse(place(field, i), "must be above the one before", x);
  });
  return values;
}

const FIELDS = ["features", "y", "clusters"];

/** Tuning looks at the first rows, which must not be those of a sorted file. */
function shuffled(examples: Examples, seed: number): Sample {
  const order = shuffledRows(examples.table.length, seed);
  if (!examples.clusters) return examples.sample(order, undefined);
  const { units, names } = findStructure(examples);
  return examples.sample(order, clustersOfRows(units, order), names);
}

function asRows({ data, dims }: Rows): Float64Array[] {
  return splitRows(data, evenStarts(...dims));
}

/** A quantile regression forest. */
export class RegressionForest extends Fitted {
  /** @internal */
  static readonly kind = "RegressionForest";
  readonly #learner: Regressor;

  private constructor(schema: Schema, learner: Regressor) {
    super(schema, [learner]);
    this.#learner = learner;
  }

  static fit(
    data: { features: Features; y: Vector | readonly (number | string)[] } & Clustered,
    options?: ForestOptions,
  ): RegressionForest {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, FOREST_OPTIONS);
    const tuning = readTuning(settings);
    const examples = Examples.read(fields, settings, (like) => readTargets(fields.y, like));
    return owning((own) => {
      const sample = shuffled(examples, tuning.seed);
      const learner = own(
        Regressor.fitWith(core().quantileForestLearner(tuning), sample, tuning.report),
      );
      tuning.report(1);
      return new RegressionForest(examples.schema, learner);
    });
  }

  /** @internal */
  static fromState(state: Fields): RegressionForest {
    return new RegressionForest(Schema.fromState(state.schema), Regressor.fromState(state.model));
  }

  /** The mean of each row, for SplitConformal. */
  predict(data: { features: Features }): Float64Array {
    return this.#learner.bands(this.readTable(data)).centers;
  }

  /** One array for each of the increasing `levels`, so that `const [lower, upper] = ...` suits CQR. */
  quantiles(data: { features: Features }, levels: Vector): Float64Array[] {
    const checked = readIncreasing(levels, "levels", 1, [0, 1]);
    const table = this.readTable(data);
    const { native } = this.#learner;
    const values = table.map(checked.length, (chunk, raw, out) =>
      core().forestQuantiles(native, raw, chunk.all(checked), out),
    );
    return Array.from(checked, (_, column) => columnsOf(values, checked.length, column));
  }

  /** Each row's density as a Gaussian mixture, for CTI and DistributionalConformal. */
  distribution(data: { features: Features }): {
    family: "mixture";
    weights: Tensor;
    means: Tensor;
    sds: Tensor;
  } {
    return this.#learner.mixtures(this.readTable(data));
  }

  /** For each row, that density's mass in each bin, for R2CConformal. */
  binProbabilities(data: { features: Features }, binEdges: Vector): Float64Array[] {
    const edges = readIncreasing(binEdges, "binEdges", 2, [-Infinity, Infinity]);
    return asRows(this.#learner.binMasses(this.readTable(data), edges));
  }

  /** @internal */
  protected state(): object {
    return { model: this.#learner.state() };
  }
}

/** A forest that gives class probabilities. */
export class ClassificationForest extends Fitted {
  /** @internal */
  static readonly kind = "ClassificationForest";
  readonly classes: readonly Label[];
  readonly #learner: Classifier;

  private constructor(schema: Schema, classes: Label[], learner: Classifier) {
    super(schema, [learner]);
    this.classes = Object.freeze(classes);
    this.#learner = learner;
  }

  static fit(
    data: { features: Features; y: Labels } & Clustered,
    options?: ForestOptions & { classes?: readonly Label[] },
  ): ClassificationForest {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, [...FOREST_OPTIONS, "classes"]);
    const tuning = readTuning(settings);
    const examples = Examples.read(fields, settings, (like) =>
      readClassLabels(fields.y, settings.classes, like),
    );
    const { classes } = examples.targets;
    return owning((own) => {
      const learner = own(
        Classifier.fit(shuffled(examples, tuning.seed), classes.length, "forest", tuning),
      );
      tuning.report(1);
      return new ClassificationForest(examples.schema, classes, learner);
    });
  }

  /** @internal */
  static fromState(state: Fields): ClassificationForest {
    const classes = LabelIndex.of(state.classes, "classes").labels;
    return new ClassificationForest(
      Schema.fromState(state.schema),
      classes,
      Classifier.fromState(state.model),
    );
  }

  /** For each row, the probability of each of `classes`. */
  probabilities(data: { features: Features }): Float64Array[] {
    return asRows(this.#learner.probabilities(this.readTable(data), this.classes.length));
  }

  /** @internal */
  protected state(): object {
    return { model: this.#learner.state(), classes: this.classes };
  }
}
