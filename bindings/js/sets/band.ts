// The inputs and options of methods whose sets are intervals.
import type { Block, Frame } from "../base/frame.js";
import { type Numbers, readOptionalVector, readVector } from "../base/inputs/arrays.js";
import { type Fields, namesOf, readChoice, readRange } from "../base/inputs/fields.js";
import type { Range, Vector } from "../base/inputs/types.js";
import type { Conditions, LevelOptions } from "../calibration/types.js";
import core from "../generated/sets/sides.js";
import type { BandShape } from "../generated/types.js";
import { type IntervalBuffers, writeBounds } from "./buffers.js";
import { Intervals } from "./intervals.js";
import type { Origin } from "./sets.js";

/** "lower" and "upper" name the bound that is finite. */
export type Sides = "symmetric" | "equal-tailed" | "lower" | "upper";

export interface BandOptions extends LevelOptions {
  /** Default "symmetric". "equal-tailed" misses at most alpha / 2 on each side. */
  sides?: Sides;
  /** The values that y can take. Intervals are cut to it. */
  range?: Range;
}

export interface SplitData extends Conditions {
  predictions: Vector;
  /** How large an error to expect in each row. Intervals widen in proportion. */
  scales?: Vector;
}

/** @internal The band of each row. For point predictions `lower` and `upper` are one object. */
export interface Band {
  readonly lower: Numbers;
  readonly upper: Numbers;
  readonly scales?: Numbers | undefined;
}

type Doubles = Block<Float64Array>;

let allSides: Sides[] | undefined;

/** @internal */
export function readSides(value: unknown): Sides {
  allSides ??= namesOf(core().Sides);
  return readChoice(value, "sides", allSides);
}

/** @internal */
export function readBandShape(options: Fields): BandShape {
  return { sides: core().Sides[readSides(options.sides)], range: readRange(options.range) };
}

/** @internal */
export function readPoints(data: Fields): Band {
  const predictions = readVector(data.predictions, "predictions");
  return {
    lower: predictions,
    upper: predictions,
    scales: readOptionalVector(data.scales, "scales", predictions),
  };
}

/** @internal */
export function loadBand(
  chunk: Frame,
  band: Band,
): [lower: Doubles, upper: Doubles, scales: Doubles] {
  const lower = chunk.input(band.lower);
  const upper = band.upper === band.lower ? lower : chunk.input(band.upper);
  return [lower, upper, chunk.input(band.scales)];
}

/** @internal Intervals that C++ writes a chunk at a time, returning how many are empty. */
export function writeIntervals(
  length: number,
  bytesPerRow: number,
  origin: Origin,
  write: (chunk: Frame, lower: Doubles, upper: Doubles, empty: Block<Uint8Array>) => number,
  out?: IntervalBuffers,
): Intervals {
  let empty: Uint8Array | undefined;
  const writeChunk = (chunk: Frame, lowerOut: Doubles, upperOut: Doubles) => {
    const flags = chunk.scratch(Uint8Array, chunk.count);
    if (write(chunk, lowerOut, upperOut, flags) === 0) return;
    empty ??= new Uint8Array(length);
    chunk.copyBack(flags, empty, chunk.start);
  };
  const { lower, upper } = writeBounds(length, 1, bytesPerRow, writeChunk, out);
  return new Intervals({ lower, upper, empty }, origin);
}
