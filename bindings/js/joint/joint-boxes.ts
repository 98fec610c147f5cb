import { refuse } from "../base/error.js";
import { call, forEachChunk } from "../base/frame.js";
import { checkLength } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readChoice,
  readEither,
  readFields,
  readOptions,
  readWhole,
  refuseOption,
} from "../base/inputs/fields.js";
import type { Matrix } from "../base/inputs/types.js";
import { savedArray } from "../base/saving.js";
import { CONDITIONS } from "../calibration/conditions.js";
import type { Conditions, PredictOptions } from "../calibration/types.js";
import { jointCore } from "../distributions/core.js";
import { publishPit } from "../distributions/distributional.js";
import type { Distribution } from "../distributions/forecasts.js";
import { Calibrated } from "../legacy/calibrated.js";
import { Calibration } from "../legacy/calibration.js";
import { Query } from "../legacy/query.js";
import { forecastTargets, largestScores, pointTargets, type Targets } from "./box-targets.js";
import { Boxes } from "./boxes.js";
import {
  calibrateAll,
  calibrateWithShape,
  JOINT_OPTIONS,
  type JointOptions,
  MOST_TARGETS,
  readCovariance,
  readTargets,
} from "./joint-shape.js";

/** Predictions with a column for each target, or a distribution for each target. */
export type BoxData = (
  | { predictions: Matrix; scales?: Matrix }
  | { distributions: readonly Distribution[] }
) &
  Conditions;

const FIELDS = ["predictions", "y", "scales", "distributions", ...CONDITIONS];
const SOURCES = ["predictions", "scales", "distributions"] as const;
type Source = (typeof SOURCES)[number];

function sourceOf(data: Fields): Source {
  const given = readEither(data, "predictions", "distributions");
  if (data.scales === undefined) return given;
  return given === "predictions"
    ? "scales"
    : refuse("scales", "must be left out with distributions", data.scales);
}

function readRows(data: Fields, source: Source, count?: number, shared?: Float64Array): Targets {
  if (source === "distributions") return forecastTargets(data.distributions);
  const predictions = readTargets(data.predictions, "predictions", count);
  return pointTargets(
    predictions,
    shared ?? readTargets(data.scales, "scales", predictions.columns, predictions),
  );
}

function deviationsOf(covariance: Float64Array, targets: number): Float64Array {
  const deviations = new Float64Array(targets);
  call((frame) => jointCore().standardDeviations(frame.all(covariance), frame.out(deviations)));
  return deviations;
}

/** Boxes that hold all of several targets at once. The score is the largest of the targets' own. */
export class JointBoxes extends Calibrated {
  /** @internal */
  static readonly kind = "JointBoxes";
  readonly #source: Source;
  readonly #targets: number;
  /** Each target's scale, when rows bring none. */
  readonly #scales: Float64Array | undefined;

  private constructor(
    calibration: Calibration,
    source: Source,
    targets: number,
    scales?: Float64Array,
  ) {
    super(calibration);
    this.#source = source;
    this.#targets = targets;
    this.#scales = scales;
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: BoxData & { y: Matrix }, options?: JointOptions): JointBoxes {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, JOINT_OPTIONS);
    const source = sourceOf(fields);
    let scales: Float64Array | undefined;
    if (source === "predictions") {
      const predictions = readTargets(fields.predictions, "predictions");
      const { columns } = predictions;
      if (settings.covariance === undefined) {
        const y = readTargets(fields.y, "y", columns, predictions);
        const scoreAll = (own: Float64Array) =>
          largestScores(fields, pointTargets(predictions, own));
        const [learnt, calibration] = calibrateWithShape(
          false,
          [predictions, y],
          scoreAll,
          fields,
          settings,
        );
        return new JointBoxes(calibration, source, columns, learnt);
      }
      scales = deviationsOf(readCovariance(settings, columns), columns);
    } else if (settings.covariance !== undefined) {
      refuseOption(
        "covariance",
        `must be left out when the data has ${source}`,
        settings.covariance,
      );
    }
    const targets = readRows(fields, source, undefined, scales);
    const calibration = calibrateAll(largestScores(fields, targets), fields, settings);
    return new JointBoxes(calibration, source, targets.count, scales);
  }

  /** @internal */
  static fromState(state: Fields): JointBoxes {
    const source = readChoice(state.source, "source", SOURCES);
    const targets = readWhole(state.targets, "targets", 1, MOST_TARGETS);
    const scales =
      source === "predictions"
        ? savedArray(state.scales, "scales", Float64Array, targets)
        : undefined;
    return new JointBoxes(Calibration.fromState(state.calibration), source, targets, scales);
  }

  predict(data: BoxData, options?: PredictOptions): Boxes {
    const [fields, targets] = this.#read(data);
    const count = this.#targets;
    const query = new Query(this.calibration, fields, targets, options);
    const [lower, upper] = [0, 1].map(() => new Float64Array(targets.length * count));
    forEachChunk(targets.length, targets.bytesPerRow, (chunk) => {
      const { bound } = targets.load(chunk);
      const thresholds = query.thresholds(chunk);
      const [lowers, uppers] = [chunk.out(lower, count), chunk.out(upper, count)];
      const [low, high, empty] = [Float64Array, Float64Array, Uint8Array].map((kind) =>
        chunk.scratch(kind, chunk.count),
      );
      for (let target = 0; target < count; target++) {
        bound(target, thresholds, [low, high, empty]);
        jointCore().putColumn(low, target, lowers);
        jointCore().putColumn(high, target, uppers);
      }
    });
    return new Boxes(lower, upper, count, query);
  }

  /** The scores of new rows whose outcomes are known. */
  score(data: BoxData & { y: Matrix }): Float64Array {
    return this.publish(largestScores(...this.#read(data)));
  }

  #read(data: unknown): [Fields, Targets] {
    const fields = readFields(data, "data", FIELDS);
    checkSameUse("distributions", fields.distributions, this.#source === "distributions");
    checkSameUse("scales", fields.scales, this.#source === "scales");
    const targets = readRows(fields, sourceOf(fields), this.#targets, this.#scales);
    if (targets.length > 0)
      checkLength("distributions", targets.count, { field: "calibration", length: this.#targets });
    return [fields, targets];
  }

  /** @internal */
  protected override publish(scores: Float64Array): Float64Array {
    return this.#source === "distributions" ? publishPit(scores, 0) : scores;
  }

  /** @internal */
  protected override settings(): object {
    return { source: this.#source, targets: this.#targets, scales: this.#scales };
  }
}
