// What SplitConformal and CQR share: both score how far an outcome lies outside a band.

import { type Block, type Frame, forEachChunk } from "../base/frame.js";
import { type Numbers, readVector } from "../base/inputs/arrays.js";
import { type Fields, readChoice, readRange } from "../base/inputs/fields.js";
import type { Range } from "../base/inputs/types.js";
import { core } from "../base/module.js";
import { readLevel } from "../calibration/level.js";
import type { LevelOptions } from "../calibration/types.js";
import { Intervals } from "../sets/intervals.js";
import { Calibrated } from "./calibrated.js";
import { Calibration } from "./calibration.js";
import { Query } from "./query.js";
import { Strata } from "./strata.js";

/** "lower" and "upper" name the bound that is finite. */
export type Sides = "symmetric" | "equal-tailed" | "lower" | "upper";

export interface BandOptions extends LevelOptions {
  /** Default "symmetric". "equal-tailed" misses at most alpha / 2 on each side. */
  sides?: Sides;
  /** The values that y can take. Intervals are cut to it. */
  range?: Range;
}

/** @internal bindings/embind/regression.cpp */
export const bandCore = core<{
  bandScores(
    lower: Block,
    upper: Block,
    scales: Block,
    y: Block,
    side: number,
    min: number,
    max: number,
    out: Block,
  ): void;
  bandWidths(lower: Block, upper: Block, floor: number, out: Block): void;
  bandEnds(
    predictions: Block,
    scales: Block,
    thresholds: Block,
    upper: boolean,
    min: number,
    max: number,
    out: Block,
  ): void;
  bandIntervals(
    lower: Block,
    upper: Block,
    scales: Block,
    lowerThresholds: Block,
    upperThresholds: Block,
    min: number,
    max: number,
    lowerOut: Block,
    upperOut: Block,
    empty: Block,
  ): number;
}>;

/** @internal The band of each row. For point predictions `lower` and `upper` are one object. */
export interface Band {
  readonly lower: Numbers;
  readonly upper: Numbers;
  readonly scales?: Numbers | undefined;
  /** Scale by the band's width, but by no less than this. */
  readonly minWidth?: number | undefined;
}

/** @internal */
export interface BandShape {
  readonly sides: Sides;
  readonly range: Range;
}

/** @internal The values of Side in C++ that each choice calibrates. */
export const SCORED_SIDES: Record<Sides, readonly number[]> = {
  symmetric: [0],
  "equal-tailed": [1, 2],
  lower: [1],
  upper: [2],
};
const SIDES = Object.keys(SCORED_SIDES) as Sides[];
const OPEN = Float64Array.of(Infinity);

/** @internal */
export function readBandShape(options: Fields): BandShape {
  return { sides: readChoice(options.sides, "sides", SIDES), range: readRange(options.range) };
}

/** @internal The thresholds of a chunk's lower and upper bounds. An open side has Infinity. */
export function sideThresholds(chunk: Frame, query: Query, sides: Sides): [Block, Block] {
  const first = query.thresholds(chunk);
  if (sides === "symmetric") return [first, first];
  if (sides === "equal-tailed") return [first, query.thresholds(chunk, 1)];
  return sides === "lower" ? [first, chunk.all(OPEN)] : [chunk.all(OPEN), first];
}

function loadBand(chunk: Frame, band: Band): [lower: Block, upper: Block, scales: Block] {
  const lower = chunk.input(band.lower);
  const upper = band.upper === band.lower ? lower : chunk.input(band.upper);
  if (band.minWidth === undefined) return [lower, upper, chunk.input(band.scales)];
  const widths = chunk.scratch(Float64Array, chunk.count);
  bandCore().bandWidths(lower, upper, band.minWidth, widths);
  return [lower, upper, widths];
}

function scoreSides(
  band: Band,
  data: Fields,
  sides: readonly number[],
  range: Range,
): Float64Array[] {
  const y = readVector(data.y, "y", band.lower);
  const scores = sides.map(() => new Float64Array(y.length));
  forEachChunk(y.length, 32, (chunk) => {
    const blocks = loadBand(chunk, band);
    const outcomes = chunk.input(y);
    sides.forEach((side, i) => {
      bandCore().bandScores(...blocks, outcomes, side, ...range, chunk.out(scores[i]));
    });
  });
  return scores;
}

/** @internal */
export function calibrateBand(
  band: Band,
  data: Fields,
  shape: BandShape,
  options: Fields,
): Calibration {
  const level = readLevel(options);
  const scores = scoreSides(band, data, SCORED_SIDES[shape.sides], shape.range);
  return new Calibration(scores, Strata.read(data, band.lower), level);
}

/** @internal */
export function restoreBand(state: Fields): [Calibration, BandShape] {
  const shape = readBandShape(state);
  return [Calibration.fromState(state.calibration, SCORED_SIDES[shape.sides].length), shape];
}

export abstract class BandMethod extends Calibrated {
  /** @internal */
  protected readonly shape: BandShape;

  /** @internal */
  protected constructor(calibration: Calibration, shape: BandShape) {
    super(calibration);
    this.shape = shape;
  }

  /** @internal */
  protected scoreBand(band: Band, data: Fields): Float64Array {
    return scoreSides(band, data, SCORED_SIDES[this.shape.sides].slice(-1), this.shape.range)[0];
  }

  /** @internal */
  protected predictBand(band: Band, data: Fields, options: unknown): Intervals {
    const query = new Query(this.calibration, data, band.lower, options);
    const { sides, range } = this.shape;
    const { length } = band.lower;
    const bounds = { lower: new Float64Array(length), upper: new Float64Array(length) };
    let empty: Uint8Array | undefined;
    forEachChunk(band.lower.length, 32, (chunk) => {
      const [lower, upper, scales] = loadBand(chunk, band);
      const flags = chunk.scratch(Uint8Array, chunk.count);
      const empties = bandCore().bandIntervals(
        lower,
        upper,
        scales,
        ...sideThresholds(chunk, query, sides),
        range[0],
        range[1],
        chunk.out(bounds.lower),
        chunk.out(bounds.upper),
        flags,
      );
      if (empties === 0) return;
      empty ??= new Uint8Array(length);
      chunk.copyBack(flags, empty, chunk.start);
    });
    return new Intervals({ lower: bounds.lower, upper: bounds.upper, empty }, query);
  }
}
