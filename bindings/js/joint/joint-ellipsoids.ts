import { type Block, type Frame, forEachChunk, NONE } from "../base/frame.js";
import { checkColumns, type Numbers, readMatrix } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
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
import { Calibrated } from "../legacy/calibrated.js";
import { Calibration } from "../legacy/calibration.js";
import { Query } from "../legacy/query.js";
import { Ellipsoids } from "./ellipsoids.js";
import {
  calibrateAll,
  calibrateWithShape,
  factorOf,
  JOINT_OPTIONS,
  type JointOptions,
  MOST_TARGETS,
  readCovariance,
  readTargets,
} from "./joint-shape.js";

export interface EllipsoidData extends Conditions {
  /** A column for each target. */
  predictions: Matrix;
  /** The model's own covariance for each row, flattened to targets x targets columns. */
  covariances?: Matrix;
}

const FIELDS = ["predictions", "y", "covariances", ...CONDITIONS];

/** Each row's covariance, or the factor that all rows share. */
type Shapes = Numbers | Float64Array;

function readCovariances(data: Fields, predictions: Numbers, targets: number): Numbers {
  const covariances = readMatrix(data.covariances, "covariances", predictions);
  checkColumns(covariances, targets ** 2, "the square of the number of targets");
  return covariances;
}

function loadFactors(chunk: Frame, shapes: Shapes, targets: number): Block {
  const size = targets ** 2;
  if (shapes instanceof Float64Array) return chunk.pinned(shapes, size);
  const factors = chunk.scratch(Float64Array, chunk.count * size, size);
  jointCore().factorCovariances(chunk.input(shapes), targets, false, factors);
  return factors;
}

function bytesPerRow(predictions: Numbers, shapes: Shapes): number {
  return 2 * (predictions.bytesPerRow + (shapes instanceof Float64Array ? 0 : shapes.bytesPerRow));
}

function distances(predictions: Numbers, y: Numbers, shapes: Shapes): Float64Array {
  const scores = new Float64Array(y.length);
  forEachChunk(y.length, bytesPerRow(predictions, shapes), (chunk) => {
    const [centres, outcomes] = [chunk.input(predictions), chunk.input(y)];
    jointCore().checkPredictionsAndY(centres, outcomes);
    jointCore().mahalanobisDistances(
      outcomes,
      centres,
      loadFactors(chunk, shapes, y.columns),
      chunk.out(scores),
    );
  });
  return scores;
}

/** Ellipsoids that hold all of several targets at once. The score is the Mahalanobis distance. */
export class JointEllipsoids extends Calibrated {
  /** @internal */
  static readonly kind = "JointEllipsoids";
  readonly #targets: number;
  /** Undefined when each row brings its own covariance. */
  readonly #covariance: Float64Array | undefined;
  readonly #factor: Float64Array | undefined;

  private constructor(calibration: Calibration, targets: number, covariance?: Float64Array) {
    super(calibration);
    this.#targets = targets;
    this.#covariance = covariance;
    this.#factor = covariance && factorOf(covariance, targets);
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: EllipsoidData & { y: Matrix }, options?: JointOptions): JointEllipsoids {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, JOINT_OPTIONS);
    const predictions = readTargets(fields.predictions, "predictions");
    const targets = predictions.columns;
    const y = readTargets(fields.y, "y", targets, predictions);
    const perRow = fields.covariances !== undefined;
    if (perRow && settings.covariance !== undefined) {
      refuseOption(
        "covariance",
        "must be left out when the data has covariances",
        settings.covariance,
      );
    }
    if (!perRow && settings.covariance === undefined) {
      const scoreAll = (own: Float64Array) => distances(predictions, y, factorOf(own, targets));
      const [learnt, calibration] = calibrateWithShape(
        true,
        [predictions, y],
        scoreAll,
        fields,
        settings,
      );
      return new JointEllipsoids(calibration, targets, learnt);
    }
    const covariance = perRow ? undefined : readCovariance(settings, targets);
    const shapes = covariance
      ? factorOf(covariance, targets)
      : readCovariances(fields, predictions, targets);
    const calibration = calibrateAll(distances(predictions, y, shapes), fields, settings);
    return new JointEllipsoids(calibration, targets, covariance);
  }

  /** @internal */
  static fromState(state: Fields): JointEllipsoids {
    const targets = readWhole(state.targets, "targets", 1, MOST_TARGETS);
    const covariance =
      state.covariance === undefined
        ? undefined
        : savedArray(state.covariance, "covariance", Float64Array, targets ** 2);
    return new JointEllipsoids(Calibration.fromState(state.calibration), targets, covariance);
  }

  predict(data: EllipsoidData, options?: PredictOptions): Ellipsoids {
    const [fields, predictions, shapes] = this.#read(data);
    const targets = this.#targets;
    const query = new Query(this.calibration, fields, predictions, options);
    const centers = new Float64Array(predictions.length * targets);
    const factors = this.#factor ?? new Float64Array(centers.length * targets);
    forEachChunk(predictions.length, bytesPerRow(predictions, shapes), (chunk) => {
      jointCore().checkPredictionsAndY(
        chunk.copyBack(chunk.input(predictions), centers, chunk.start * targets),
        NONE,
      );
      if (!this.#factor)
        chunk.copyBack(loadFactors(chunk, shapes, targets), factors, chunk.start * targets ** 2);
    });
    return new Ellipsoids(
      { targets, centers, factors, radii: query.rowThresholds(predictions.length) },
      query,
    );
  }

  /** The scores of new rows whose outcomes are known. */
  score(data: EllipsoidData & { y: Matrix }): Float64Array {
    const [fields, predictions, shapes] = this.#read(data);
    return distances(predictions, readTargets(fields.y, "y", this.#targets, predictions), shapes);
  }

  #read(data: unknown): [Fields, Numbers, Shapes] {
    const fields = readFields(data, "data", FIELDS);
    checkSameUse("covariances", fields.covariances, !this.#factor);
    const predictions = readTargets(fields.predictions, "predictions", this.#targets);
    return [
      fields,
      predictions,
      this.#factor ?? readCovariances(fields, predictions, this.#targets),
    ];
  }

  /** @internal */
  protected override settings(): object {
    return { targets: this.#targets, covariance: this.#covariance };
  }
}
