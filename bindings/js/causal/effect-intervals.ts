import { type Block, type Frame, forEachChunk } from "../base/frame.js";
import { pickRows } from "../base/pick.js";
import type { Bands } from "../learners/regressor.js";
import { Intervals, newBounds } from "../sets/intervals.js";
import type { Origin } from "../sets/sets.js";
import { uniteIntervals } from "../tables/gather.js";
import type { Arm, ArmCalibrations, ArmEngine, Population } from "./arms.js";
import type { ReadUnits } from "./units.js";

type BoundBlocks = [Block<Float64Array>, Block<Float64Array>, Block<Uint8Array>];

export function loadBounds(chunk: Frame, { lower, upper, empty }: Intervals): BoundBlocks {
  return [chunk.rows(lower), chunk.rows(upper), chunk.rows(empty)];
}

export function writeEffects(
  length: number,
  origin: Origin,
  write: (chunk: Frame, out: BoundBlocks) => void,
): Intervals {
  const { lower, upper, empty } = newBounds(length);
  forEachChunk(length, 52, (chunk) =>
    write(chunk, [chunk.out(lower), chunk.out(upper), chunk.out(empty)]),
  );
  return new Intervals({ lower, upper, empty }, origin);
}

/** `known` keeps the bands that a model gave for all of these units, to serve another alpha. */
export function intervalsOf(
  arm: Arm,
  population: Population,
  { table, propensities, times }: ReadUnits,
  alpha: number,
  known?: Map<ArmEngine, Bands>,
): Intervals {
  return arm.sets(
    table,
    { alpha, times },
    ({ engine, calibrations, rows }, ofBatch) => {
      const kept = ofBatch === table ? known : undefined;
      const bands = kept?.get(engine) ?? engine.learner.bands(ofBatch);
      kept?.set(engine, bands);
      const own = pickRows(propensities, rows);
      return (calibrations as ArmCalibrations[]).map(({ of }) =>
        of[population].predict(bands, own, alpha),
      );
    },
    uniteIntervals,
  );
}
