import { CoversetError, refuse, type Warning } from "../base/error.js";
import { call, type Frame } from "../base/frame.js";
import type { Fields } from "../base/inputs/fields.js";
import type { Classes } from "../base/inputs/labels.js";
import { checkLimit } from "../base/inputs/limits.js";
import { savedArray } from "../base/saving.js";
import { type Level, readLevel } from "../calibration/level.js";
import { calibrationCore, type Ranked } from "./core.js";
import { loadRanked, type RankedArrays, rankScores } from "./ranked.js";
import { Strata } from "./strata.js";
import { unboundedCells } from "./warnings.js";

/** What is known at one alpha. Each part is worked out when first needed. */
interface Table {
  /** The threshold of every cell, for each side. */
  readonly thresholds: Float64Array[];
  unbounded?: ReadonlySet<number>;
  warnings?: readonly Warning[];
}

const CACHED_LEVELS = 128;

/**
 * Calibration scores with their groups and weights: what every method shares. With two arrays of
 * scores, as for equal tails, each side gets half of alpha and of delta.
 */
export class Calibration {
  readonly sides: readonly Float64Array[];
  readonly strata: Strata;
  readonly level: Level;
  readonly #tables = new Map<number, Table>();
  readonly #ranked: RankedArrays[] = [];
  #counts: Int32Array | undefined;

  /** Takes over the scores, which must not be NaN. */
  constructor(sides: readonly Float64Array[], strata: Strata, level: Level) {
    this.sides = sides;
    this.strata = strata;
    this.level = level;
    if (strata.clusters) checkLimit("clusters", "weightedRows", this.size);
    if (!strata.weights) return;
    if (level.delta !== undefined) {
      const reason = "the Beta law that it rests on does not hold for weighted scores";
      throw new CoversetError("invalid-option", `delta: cannot be used with weights: ${reason}`);
    }
    checkLimit("weights", "weightedRows", this.size);
    // Ranking checks the weights, so that bad ones are refused now.
    this.#rank(0);
  }

  static fromState(value: unknown, sideCount = 1, byClass?: Classes): Calibration {
    const state = value as Fields;
    const saved = state.scores as unknown[];
    if (saved.length !== sideCount) refuse("scores", `must have ${sideCount} sides`, saved.length);
    const size = savedArray(saved[0], "scores", Float64Array).length;
    const sides = saved.map((scores) => savedArray(scores, "scores", Float64Array, size));
    for (const scores of sides) call((frame) => calibrationCore().checkScores(frame.all(scores)));
    return new Calibration(sides, Strata.fromState(state, size, byClass), readLevel(state));
  }

  state(): object {
    return { ...this.level, scores: this.sides, ...this.strata.state() };
  }

  get size(): number {
    return this.sides[0].length;
  }

  /** The number of rows in each cell, or of clusters if there are any. */
  get counts(): Int32Array {
    this.#counts ??= this.strata.counts(this.size);
    return this.#counts;
  }

  /** Alpha and delta for one side, as C++ takes them. */
  sideLevel(alpha: number): [alpha: number, delta: number] {
    return [alpha / this.sides.length, (this.level.delta ?? 0) / this.sides.length];
  }

  /** Each cell's threshold without weights. With weights it depends on the test point. */
  thresholds(alpha: number, side: number): Float64Array {
    const known = this.#table(alpha).thresholds;
    known[side] ??= call((frame) => {
      const out = new Float64Array(this.strata.cellCount);
      const [scores, cells] = [frame.all(this.sides[side]), frame.all(this.strata.cells)];
      const clusters = frame.all(this.strata.clusters);
      calibrationCore().cellThresholds(
        scores,
        cells,
        ...this.sideLevel(alpha),
        frame.out(out),
        clusters,
      );
      return out;
    });
    return known[side];
  }

  /** The cells of known groups whose threshold is infinite on some side. */
  unbounded(alpha: number): ReadonlySet<number> {
    const table = this.#table(alpha);
    if (table.unbounded) return table.unbounded;
    const { cellCount, groups, width } = this.strata;
    const sides = this.sides.map((_, side) => this.thresholds(alpha, side));
    const cells = new Set<number>();
    for (let cell = 0; cell < cellCount - (groups ? width : 0); cell++) {
      if (sides.some((thresholds) => thresholds[cell] === Infinity)) cells.add(cell);
    }
    table.unbounded = cells;
    return cells;
  }

  warnings(alpha: number): readonly Warning[] {
    const table = this.#table(alpha);
    table.warnings ??= unboundedCells(this, alpha, [...this.unbounded(alpha)]);
    return table.warnings;
  }

  #table(alpha: number): Table {
    let table = this.#tables.get(alpha);
    if (!table) {
      if (this.#tables.size >= CACHED_LEVELS) this.#tables.clear();
      table = { thresholds: [] };
      this.#tables.set(alpha, table);
    }
    return table;
  }

  /** One side's scores in order, as the arguments that C++ takes. */
  ranked(frame: Frame, side = 0): Ranked {
    return loadRanked(frame, this.#rank(side));
  }

  #rank(side: number): RankedArrays {
    this.#ranked[side] ??= rankScores(this.sides[side], this.strata);
    return this.#ranked[side];
  }
}
