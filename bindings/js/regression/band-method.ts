// What SplitConformal and CQR share: both score how far an outcome lies outside a band.
import { forEachChunk } from "../base/frame.js";
import type { NativeKind } from "../base/held.js";
import { readVector } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import { Calibrated } from "../calibration/calibrated.js";
import { Calibration } from "../calibration/calibration.js";
import { readLevel } from "../calibration/level.js";
import { Query } from "../calibration/query.js";
import type { BandMethod as Native } from "../generated/types.js";
import { type Band, loadBand, writeIntervals } from "../sets/band.js";
import { type IntervalBuffers, readBuffers } from "../sets/buffers.js";
import type { Intervals } from "../sets/intervals.js";

/** @internal `create` makes the C++ method, once the rest of the input has been read. */
export function calibrateBand(
  kind: NativeKind<Native>,
  create: () => Native,
  band: Band,
  data: Fields,
  options: Fields,
): Calibration<Native> {
  const level = readLevel(options);
  const y = readVector(data.y, "y", band.lower);
  const native = create();
  return Calibration.scored(kind, native, data, level, {
    rows: band.lower,
    bytesPerRow: 32,
    score(chunk, out) {
      const [lower, upper, scales] = loadBand(chunk, band);
      const outcomes = chunk.input(y);
      for (let side = 0; side < out.length; side++)
        native.score(lower, upper, scales, outcomes, side, out[side]);
    },
  });
}

export abstract class BandMethod extends Calibrated {
  /** @internal */
  declare protected readonly calibration: Calibration<Native>;

  /** @internal With equal tails, the scores of the upper side. */
  protected scoreBand(band: Band, data: Fields): Float64Array {
    const y = readVector(data.y, "y", band.lower);
    const scores = new Float64Array(y.length);
    const side = this.calibration.shared.scores.length - 1;
    forEachChunk(y.length, 32, (chunk) =>
      this.calibration.native.score(
        ...loadBand(chunk, band),
        chunk.input(y),
        side,
        chunk.out(scores),
      ),
    );
    return scores;
  }

  /** @internal */
  protected predictBand(
    band: Band,
    data: Fields,
    options: unknown,
    out?: IntervalBuffers,
  ): Intervals {
    const query = new Query(this.calibration, data, band.lower, options);
    return writeIntervals(
      band.lower.length,
      32,
      query,
      (chunk, lowerOut, upperOut, empty) => {
        const [lower, upper, scales] = loadBand(chunk, band);
        return query.method.predict(
          lower,
          upper,
          scales,
          query.load(chunk),
          lowerOut,
          upperOut,
          empty,
        );
      },
      out,
    );
  }

  /** @internal The same for options that may have `out`. */
  protected predictBandInto(band: Band, data: Fields, options: unknown): Intervals {
    const [rest, out] = readBuffers(options, data, band.lower);
    return this.predictBand(band, data, rest, out);
  }
}
