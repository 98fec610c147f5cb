import { forEachChunk } from "../base/frame.js";
import { readVector } from "../base/inputs/arrays.js";
import { type Fields, readFields, readOptions } from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS, readLevel } from "../calibration/level.js";
import type { Conditions, LevelOptions, PredictOptions } from "../calibration/types.js";
import core from "../generated/joint/joint_density.js";
import { DENSITY_FIELDS } from "../sets/callbacks.js";
import { type PlaneCallback, type PlaneSearch, searchPlane } from "../sets/plane-search.js";
import type { Polygons } from "../sets/polygons.js";
import type { DensityScale } from "../sets/row-search.js";

type Outcomes = { logDensities: Vector } & Conditions;

const FIELDS = ["logDensities", ...CONDITIONS];

/** Level sets of a density over two targets, as polygons with holes. */
export class JointDensity extends Calibrated {
  /** @internal */
  static readonly kind = "JointDensity";

  private constructor(calibration: Calibration) {
    super(calibration);
  }

  /** Calibrates on the model's log density at each true pair of outcomes. */
  static calibrate(data: Outcomes, options?: LevelOptions): JointDensity {
    const fields = readFields(data, "data", FIELDS);
    const level = readLevel(readOptions(options, LEVEL_OPTIONS));
    const rows = readVector(fields.logDensities, "logDensities");
    const kind = core().JointDensity;
    const calibration = Calibration.scored(kind, kind.blank(), fields, level, {
      rows,
      bytesPerRow: 16,
      score: (chunk, [out]) => kind.score(chunk.input(rows), out),
    });
    return new JointDensity(calibration);
  }

  /** @internal */
  static fromState(state: Fields, version: number): JointDensity {
    return new JointDensity(Calibration.restore(core().JointDensity, state, version));
  }

  predict(
    data: PlaneSearch & DensityScale & { logDensity: PlaneCallback },
    options?: PredictOptions,
  ): Polygons {
    const fields = readFields(data, "data", DENSITY_FIELDS);
    return searchPlane(this.calibration, fields, "logDensity", options);
  }

  /** The scores of new rows whose outcomes are known. */
  score(data: Outcomes): Float64Array {
    const rows = readVector(readFields(data, "data", FIELDS).logDensities, "logDensities");
    const scores = new Float64Array(rows.length);
    forEachChunk(rows.length, 16, (chunk) =>
      core().JointDensity.score(chunk.input(rows), chunk.out(scores)),
    );
    return scores;
  }
}
