import type { Warning } from "../base/error.js";
import { call } from "../base/frame.js";
import type { Sized } from "../base/inputs/arrays.js";
import { type Fields, readBoolean } from "../base/inputs/fields.js";
import { distributionCore, type Target } from "../distributions/core.js";
import type { Calibration } from "../legacy/calibration.js";
import { Query } from "../legacy/query.js";

export interface DensityScale {
  /** Default true: the density's mass is 1, so finding less means that some was missed. */
  normalized?: boolean;
}

/** The values of MassCheck::Kind in C++. */
const [NO_DENSITY, NORMALIZED, UNNORMALIZED] = [0, 1, 2];

/** @internal What each row of a search looks for, and which rows it failed on. */
export class SearchQuery {
  readonly alpha: number;
  /** With room for a callback that rounds otherwise than calibration did. */
  readonly thresholds: Float64Array;
  readonly #query: Query;
  readonly #kind: number = NO_DENSITY;
  readonly #tolerance: number = 0;
  readonly #densest: Float64Array | undefined;
  #missed: { row: number; mass: number; rows: number } | undefined;

  constructor(calibration: Calibration, data: Fields, rows: Sized, options: unknown) {
    this.#query = new Query(calibration, data, rows, options);
    this.alpha = this.#query.alpha;
    const thresholds = this.#query.rowThresholds(rows.length);
    call((f) => distributionCore().allowForFloats(f.copyBack(f.all(thresholds), thresholds)));
    this.thresholds = thresholds;
    if (data.logDensity === undefined) return;
    this.#kind = readBoolean(data.normalized, "normalized", true) ? NORMALIZED : UNNORMALIZED;
    this.#tolerance = distributionCore().massTolerance(this.alpha);
    const lowest = new Query(calibration, data, rows, { alpha: 1 - this.#tolerance });
    this.#densest = lowest.rowThresholds(rows.length);
  }

  target(row: number): Target {
    return [this.thresholds[row], this.#kind, this.#tolerance, this.#densest?.[row] ?? Infinity];
  }

  /** Takes the mass that a row's search found if some is missing, or else -1. */
  finish(row: number, mass: number): void {
    if (mass < 0) return;
    this.thresholds[row] = Infinity;
    this.#missed ??= { row, mass, rows: 0 };
    this.#missed.rows++;
  }

  warnings(): Warning[] {
    const warnings = this.#query.warnings();
    if (!this.#missed) return warnings;
    const { row, mass, rows } = this.#missed;
    const reason =
      this.#kind === NORMALIZED && mass < 1
        ? `the search found a mass of only ${mass.toPrecision(4)} in row ${row}. If the density lacks a constant factor, pass normalized: false. Otherwise`
        : `row ${row} seems to have a mode too narrow for the search's finest grid. Normalise the density,`;
    const message = `${rows} of the sets are the whole space: ${reason} put search around every mode, or raise gridSize.`;
    return [...warnings, { code: "mass-missed", message }];
  }
}
