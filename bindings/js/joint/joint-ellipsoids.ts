import { type Frame, forEachChunk, NONE } from "../base/frame.js";
import { checkColumns, type Numbers, readMatrix } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readFields,
  readOptions,
  refuseOption,
} from "../base/inputs/fields.js";
import type { Matrix } from "../base/inputs/types.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { Query } from "../calibration/query.js";
import type { Conditions, PredictOptions } from "../calibration/types.js";
import core from "../generated/joint/joint_ellipsoids.js";
import type { JointEllipsoids as Native } from "../generated/types.js";
import { Ellipsoids } from "./ellipsoids.js";
import {
  calibrateAll,
  calibrateLearning,
  JOINT_OPTIONS,
  type JointOptions,
  type Outcomes,
  readCovariance,
  readTargets,
  scoreAll,
} from "./joint-shape.js";

export interface EllipsoidData extends Conditions {
  /** A column for each target. */
  predictions: Matrix;
  /** The model's own covariance for each row, flattened to targets x targets columns. */
  covariances?: Matrix;
}

const FIELDS = ["predictions", "y", "covariances", ...CONDITIONS];

interface Rows {
  readonly targets: number;
  readonly predictions: Numbers;
  readonly covariances: Numbers | undefined;
  readonly bytesPerRow: number;
}

function readRows(data: Fields, expectedTargets?: number): Rows {
  const predictions = readTargets(data.predictions, "predictions", expectedTargets);
  const targets = expectedTargets ?? predictions.columns;
  const covariances =
    data.covariances === undefined
      ? undefined
      : readMatrix(data.covariances, "covariances", predictions);
  if (covariances) checkColumns(covariances, targets ** 2, "the square of the number of targets");
  const bytesPerRow = 2 * (predictions.bytesPerRow + (covariances?.bytesPerRow ?? 0));
  return { targets, predictions, covariances, bytesPerRow };
}

function readOutcomes(data: Fields, rows: Rows): Outcomes<Native> {
  const { predictions, covariances, bytesPerRow } = rows;
  const y = readTargets(data.y, "y", rows.targets, predictions);
  return {
    y,
    bytesPerRow,
    score: (native, chunk, out) =>
      native.score(chunk.input(predictions), chunk.input(covariances), chunk.input(y), out),
  };
}

function calibrateEllipsoids(data: Fields, options: Fields): Calibration<Native> {
  const given = options.covariance !== undefined;
  if (given && data.covariances !== undefined)
    refuseOption(
      "covariance",
      "must be left out when the data has covariances",
      options.covariance,
    );
  const rows = readRows(data);
  const { predictions, targets } = rows;
  const outcomes = readOutcomes(data, rows);
  const kind = core().JointEllipsoids;
  if (!given && !rows.covariances)
    return calibrateLearning(
      kind,
      (learnt) => kind.create(targets, learnt),
      "covariance",
      predictions,
      outcomes,
      data,
      options,
    );
  const covariance = given ? readCovariance(options, targets) : undefined;
  const create = (frame: Frame) => kind.create(targets, frame.all(covariance));
  return calibrateAll(kind, create, outcomes, data, options);
}

/** Ellipsoids that hold all of several targets at once. The score is the Mahalanobis distance. */
export class JointEllipsoids extends Calibrated {
  /** @internal */
  static readonly kind = "JointEllipsoids";
  /** @internal */
  declare protected readonly calibration: Calibration<Native>;
  /** Every result refers to this one copy. */
  #sharedFactor: Float64Array | undefined;

  private constructor(calibration: Calibration<Native>) {
    super(calibration);
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: EllipsoidData & { y: Matrix }, options?: JointOptions): JointEllipsoids {
    const fields = readFields(data, "data", FIELDS);
    return new JointEllipsoids(calibrateEllipsoids(fields, readOptions(options, JOINT_OPTIONS)));
  }

  /** @internal */
  static fromState(state: Fields, version: number): JointEllipsoids {
    return new JointEllipsoids(Calibration.restore(core().JointEllipsoids, state, version));
  }

  predict(data: EllipsoidData, options?: PredictOptions): Ellipsoids {
    const [fields, { targets, predictions, covariances, bytesPerRow }] = this.#read(data);
    const query = new Query(this.calibration, fields, predictions, options);
    const radii = new Float64Array(query.variesByRow ? predictions.length : 1);
    const centers = new Float64Array(predictions.length * targets);
    const own = covariances && new Float64Array(centers.length * targets);
    forEachChunk(predictions.length, bytesPerRow, (chunk) =>
      query.method.predict(
        chunk.copyBack(chunk.input(predictions), centers, chunk.start * targets),
        chunk.input(covariances),
        query.load(chunk),
        own ? chunk.out(own, targets ** 2) : NONE,
        radii.length > 1 ? chunk.out(radii) : chunk.copyBack(chunk.all(radii), radii),
      ),
    );
    this.#sharedFactor ??= this.calibration.native.sharedFactor();
    return new Ellipsoids({ targets, centers, factors: own ?? this.#sharedFactor, radii }, query);
  }

  /** The scores of new rows whose outcomes are known. */
  score(data: EllipsoidData & { y: Matrix }): Float64Array {
    return scoreAll(this.calibration, readOutcomes(...this.#read(data)));
  }

  #read(data: unknown): [Fields, Rows] {
    const fields = readFields(data, "data", FIELDS);
    const { covariance, targets } = this.calibration.state;
    checkSameUse("covariances", fields.covariances, covariance === undefined);
    return [fields, readRows(fields, targets as number)];
  }
}
