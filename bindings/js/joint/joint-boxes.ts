import { refuse } from "../base/error.js";
import { checkLength } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readEither,
  readFields,
  readOptions,
  refuseOption,
} from "../base/inputs/fields.js";
import type { Matrix } from "../base/inputs/types.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { Query } from "../calibration/query.js";
import type { Conditions } from "../calibration/types.js";
import type { Distribution } from "../distributions/forecasts.js";
import core from "../generated/joint/joint_boxes.js";
import type { JointBoxes as Native } from "../generated/types.js";
import { type IntervalOptions, readBuffers, writeBounds } from "../sets/buffers.js";
import { type BoxRows, readBoxOutcomes, readBoxRows } from "./box-rows.js";
import { Boxes } from "./boxes.js";
import {
  calibrateAll,
  calibrateLearning,
  JOINT_OPTIONS,
  type JointOptions,
  readCovariance,
  scoreAll,
} from "./joint-shape.js";

/** Predictions with a column for each target, or a distribution for each target. */
export type BoxData = (
  | { predictions: Matrix; scales?: Matrix }
  | { distributions: readonly Distribution[] }
) &
  Conditions;

const FIELDS = ["predictions", "y", "scales", "distributions", ...CONDITIONS];

function sourceOf(data: Fields): "predictions" | "scales" | "distributions" {
  const given = readEither(data, "predictions", "distributions");
  if (data.scales === undefined) return given;
  return given === "predictions"
    ? "scales"
    : refuse("scales", "must be left out with distributions", data.scales);
}

function calibrateBoxes(data: Fields, options: Fields): Calibration<Native> {
  const source = sourceOf(data);
  if (source !== "predictions" && options.covariance !== undefined)
    refuseOption("covariance", `must be left out when the data has ${source}`, options.covariance);
  const rows = readBoxRows(data);
  const { predictions, targets } = rows;
  const outcomes = readBoxOutcomes(data, rows);
  const { BoxSource, JointBoxes: kind } = core();
  if (source !== "predictions" || !predictions)
    return calibrateAll(
      kind,
      () => kind.create(BoxSource[source], targets),
      outcomes,
      data,
      options,
    );
  if (options.covariance === undefined)
    return calibrateLearning(kind, kind.withScales, "scales", predictions, outcomes, data, options);
  const covariance = readCovariance(options, targets);
  return calibrateAll(
    kind,
    (f) => kind.withCovariance(f.all(covariance), targets),
    outcomes,
    data,
    options,
  );
}

/** Boxes that hold all of several targets at once. The score is the largest of the targets' own. */
export class JointBoxes extends Calibrated {
  /** @internal */
  static readonly kind = "JointBoxes";
  /** @internal */
  declare protected readonly calibration: Calibration<Native>;

  private constructor(calibration: Calibration<Native>) {
    super(calibration);
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: BoxData & { y: Matrix }, options?: JointOptions): JointBoxes {
    const fields = readFields(data, "data", FIELDS);
    return new JointBoxes(calibrateBoxes(fields, readOptions(options, JOINT_OPTIONS)));
  }

  /** @internal */
  static fromState(state: Fields, version: number): JointBoxes {
    return new JointBoxes(Calibration.restore(core().JointBoxes, state, version));
  }

  predict(data: BoxData, options?: IntervalOptions): Boxes {
    const [fields, rows] = this.#read(data);
    const targets = this.calibration.state.targets as number;
    const bounds = { field: `${rows.field} (rows times targets)`, length: rows.length * targets };
    const [rest, out] = readBuffers(options, fields, bounds);
    const query = new Query(this.calibration, fields, rows, rest);
    const { lower, upper } = writeBounds(
      rows.length,
      targets,
      rows.bytesPerRow,
      (chunk, ...ends) => rows.predict(query.method, chunk, query.load(chunk), ...ends),
      out,
    );
    return new Boxes(lower, upper, targets, query);
  }

  /** The scores of new rows whose outcomes are known. */
  score(data: BoxData & { y: Matrix }): Float64Array {
    return this.publish(scoreAll(this.calibration, readBoxOutcomes(...this.#read(data))));
  }

  #read(data: unknown): [Fields, BoxRows] {
    const fields = readFields(data, "data", FIELDS);
    const { source } = this.calibration.state;
    const targets = this.calibration.state.targets as number;
    checkSameUse("distributions", fields.distributions, source === "distributions");
    checkSameUse("scales", fields.scales, source === "scales");
    const rows = readBoxRows(fields, targets);
    if (rows.length > 0)
      checkLength("distributions", rows.targets, { field: "calibration", length: targets });
    return [fields, rows];
  }
}
