import { checkSameUse, type Fields, readFields, readOptions } from "../base/inputs/fields.js";
import type { Vector } from "../base/inputs/types.js";
import { Calibration } from "../calibration/calibration.js";
import { CONDITIONS } from "../calibration/conditions.js";
import { LEVEL_OPTIONS } from "../calibration/level.js";
import core from "../generated/regression/band_method.js";
import { type BandOptions, readBandShape, readPoints, type SplitData } from "../sets/band.js";
import type { IntervalOptions } from "../sets/buffers.js";
import type { Intervals } from "../sets/intervals.js";
import { BandMethod, calibrateBand } from "./band-method.js";

const FIELDS = ["predictions", "y", "scales", ...CONDITIONS];
const OPTIONS = [...LEVEL_OPTIONS, "sides", "range"];

/** Intervals around point predictions. The score is `abs(y - prediction) / scale`. */
export class SplitConformal extends BandMethod {
  /** @internal */
  static readonly kind = "SplitConformal";

  private constructor(calibration: Calibration) {
    super(calibration);
  }

  /** Calibrates on rows that the model was not trained on. */
  static calibrate(data: SplitData & { y: Vector }, options?: BandOptions): SplitConformal {
    const fields = readFields(data, "data", FIELDS);
    const settings = readOptions(options, OPTIONS);
    const shape = readBandShape(settings);
    const band = readPoints(fields);
    const kind = core().SplitConformal;
    const create = () => kind.create(shape, !!band.scales);
    return new SplitConformal(calibrateBand(kind, create, band, fields, settings));
  }

  /** @internal */
  static fromState(state: Fields, version: number): SplitConformal {
    return new SplitConformal(Calibration.restore(core().SplitConformal, state, version));
  }

  predict(data: SplitData, options?: IntervalOptions): Intervals {
    const fields = this.#read(data);
    return this.predictBandInto(readPoints(fields), fields, options);
  }

  /** The scores of new rows whose outcome is known. */
  score(data: SplitData & { y: Vector }): Float64Array {
    const fields = this.#read(data);
    return this.scoreBand(readPoints(fields), fields);
  }

  #read(data: unknown): Fields {
    const fields = readFields(data, "data", FIELDS);
    checkSameUse("scales", fields.scales, this.calibration.state.scaled === true);
    return fields;
  }
}
