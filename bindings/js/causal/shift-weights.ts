import type { Warning } from "../base/error.js";
import { refuse } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { owning } from "../base/handle.js";
import { readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  readChoice,
  readFields,
  readOptions,
  readPositive,
  readWhole,
} from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import type { Vector } from "../base/inputs/types.js";
import { pickRows } from "../base/pick.js";
import { shuffledRows } from "../calibration/clusters.js";
import core from "../generated/causal/shift_weights.js";
import { CLASSIFIERS, Classifier } from "../learners/classifier.js";
import type { RawTable } from "../learners/raw-table.js";
import { FOREST_OPTIONS, readTuning } from "../learners/tuning.js";
import type { Features } from "../tables/cells.js";
import { Examples } from "../tables/examples.js";
import type { ForestOptions } from "../tables/fit-options.js";
import { Fitted } from "../tables/fitted.js";
import { Schema } from "../tables/schema.js";
import { readSource } from "../tables/source.js";

export interface ShiftOptions extends ForestOptions {
  /** The classifier that tells the two tables apart. Default "auto". */
  model?: "auto" | "forest" | "softmax";
  /** The degree of softmax's polynomial terms. */
  degree?: number;
}

/** Below this share of the source rows, a few of them decide every threshold. */
const LOW_SHARE = 0.1;

/** How many unweighted rows are as informative: (sum of weights)^2 / (sum of squared weights). */
export function effectiveSampleSize(weights: Vector): number {
  const values = readVector(weights, "weights");
  return call((frame) => core().effectiveSampleSize(frame.input(values)));
}

function weigh(
  learner: Classifier,
  table: RawTable,
  sourceRows: number,
  targetRows: number,
): Float64Array {
  const chances = learner.chances(table);
  const weights = new Float64Array(table.length);
  forEachChunk(table.length, 16, (chunk) =>
    core().shiftWeights(chunk.rows(chances), sourceRows, targetRows, chunk.out(weights)),
  );
  return weights;
}

/** Covariate-shift weights, from a classifier that tells old rows from new. No outcomes are needed. */
export class ShiftWeights extends Fitted {
  /** @internal */
  static readonly kind = "ShiftWeights";
  /** Of the source rows under these weights, less so far as the target has rows unlike them all. */
  readonly effectiveSampleSize: number;
  readonly #learner: Classifier;
  readonly #rows: [source: number, target: number];

  private constructor(
    schema: Schema,
    rows: [number, number],
    effectiveSize: number,
    learner: Classifier,
  ) {
    super(schema, [learner]);
    this.effectiveSampleSize = effectiveSize;
    this.#learner = learner;
    this.#rows = rows;
  }

  /** `source` has rows like the calibration's, and `target` rows like those to be predicted. */
  static fit(data: { source: Features; target: Features }, options?: ShiftOptions): ShiftWeights {
    const fields = readFields(data, "data", ["source", "target"]);
    const settings = readOptions(options, ["model", "degree", ...FOREST_OPTIONS]);
    const model = readChoice(settings.model, "model", CLASSIFIERS);
    const tuning = readTuning(settings);
    const given = [readSource(fields.source, "source"), readSource(fields.target, "target")];
    const examples = Examples.read({}, settings, () => ({ y: new Float64Array(0) }), given[0]);
    // A category that only the target has is the plainest sign of a shift.
    const schema = examples.schema.withCategoriesOf(given);
    const [source, target] = given.map((table) => schema.read(table));
    if (target.length === 0) refuse("target", "must have at least 1 row", 0);
    const rows: [number, number] = [source.length, target.length];
    const both = source.followedBy(target);
    const isTarget = new Float64Array(both.length).fill(1, source.length);
    const order = shuffledRows(both.length, tuning.seed);
    // The forest will be asked about its own training rows. Large leaves keep it from recalling them.
    const leafSize = tuning.leafSize || Math.ceil(Math.sqrt(both.length));
    return owning((own) => {
      const learner = own(
        Classifier.fit(
          {
            table: both.select(order),
            y: pickRows(isTarget, order),
            clusters: undefined,
            rows: order,
          },
          2,
          model,
          {
            ...tuning,
            leafSize,
          },
        ),
      );
      tuning.report(1);
      const weights = weigh(learner, source, ...rows);
      const size = call((frame) => core().overlappingSampleSize(frame.all(weights)));
      return new ShiftWeights(schema, rows, size, learner);
    });
  }

  /** @internal */
  static fromState(state: Fields): ShiftWeights {
    const rows = (value: unknown) => readWhole(value, "rows", 1, limits.rows);
    return new ShiftWeights(
      Schema.fromState(state.schema),
      [rows(state.sourceRows), rows(state.targetRows)],
      readPositive(state.effectiveSampleSize, "effectiveSampleSize"),
      Classifier.fromState(state.model),
    );
  }

  override get warnings(): Warning[] {
    const warnings = [
      ...super.warnings,
      {
        code: "estimated-weights",
        message:
          "These weights are estimated, so coverage under them is approximate. It also assumes that only the features have shifted, not how y depends on them.",
      },
    ];
    const [sourceRows] = this.#rows;
    if (this.effectiveSampleSize >= LOW_SHARE * sourceRows) return warnings;
    const message = `The ${sourceRows} source rows count as only ${Math.round(this.effectiveSampleSize)} under these weights. Collect rows that are more like the target's.`;
    return [...warnings, { code: "low-effective-size", message }];
  }

  /** Each row's weight, for the `weights` of both `calibrate` and `predict`. */
  weights(data: { features: Features }): Float64Array {
    return weigh(this.#learner, this.readTable(data), ...this.#rows);
  }

  /** @internal */
  protected state(): object {
    const [sourceRows, targetRows] = this.#rows;
    return {
      model: this.#learner.state(),
      sourceRows,
      targetRows,
      effectiveSampleSize: this.effectiveSampleSize,
    };
  }
}
