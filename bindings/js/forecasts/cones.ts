import type { Warning } from "../base/error.js";
import { call } from "../base/frame.js";
import type { Label, Range } from "../base/inputs/types.js";
import core from "../generated/forecasts/cones.js";
import type { Cones as Made } from "../generated/types.js";
import type { Sides } from "../sets/band.js";
import { finiteOrNull, type IntervalRow, intervalRow, listRows } from "../sets/rows.js";
import { Sets } from "../sets/sets.js";
import { type Outcomes, readOutcomes } from "./inputs.js";

/** The bounds of each step, ends included. */
export interface Cone {
  lower: number[];
  upper: number[];
  /** The point forecast, where Coverset made it or summed it. */
  center?: number[];
  /** The time of each step, if times were given. Dates are milliseconds since 1970, and a step without a row is NaN. */
  time?: number[];
}

/** One step of one cone. */
export interface ConeRow extends IntervalRow {
  /** If the series have names. */
  series?: Label;
  /** How far ahead, from 1. */
  step: number;
  /** If times were given. Dates are milliseconds since 1970, and a step without a row is null. */
  time?: number | null;
  /** The point forecast. */
  center: number | null;
}

/** How one step did on held-out outcomes. Without any, `coverage` and `meanWidth` are NaN. */
export interface StepSummary {
  count: number;
  coverage: number;
  meanWidth: number;
}

/** @internal */
export interface ConeParts {
  alpha: number;
  horizon: number;
  series?: readonly Label[];
  time?: Float64Array;
  /** Whether `at` gives the center. */
  centered: boolean;
}

function coneWarnings({ unbounded, extended }: Made, alpha: number): Warning[] {
  const warnings: Warning[] = [];
  if (unbounded > 0) {
    warnings.push({
      code: "too-few-points",
      message: `Too few backtests for alpha ${alpha}: ${unbounded} of the cones are the whole range at some step. Add history or series, or raise alpha.`,
    });
  }
  if (extended > 0) {
    warnings.push({
      code: "overlapping-backtests",
      message: `Too few separate backtests for alpha ${alpha}: far steps of ${extended} of the cones reach past the largest error, which is an estimate. Add history or series, or raise alpha.`,
    });
  }
  return warnings;
}

/** An interval for each step of each forecast. `sizes` are mean widths. */
export class Cones<Item extends Cone = Cone> extends Sets<Item, Outcomes> {
  readonly horizon: number;
  /** The series of each cone, if they have names. */
  readonly series: readonly Label[] | undefined;
  /** Rows end to end, with a value for each step. */
  readonly center: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly time: Float64Array | undefined;
  readonly #centered: boolean;

  /** @internal */
  constructor(made: Made, { alpha, horizon, series, time, centered }: ConeParts) {
    super(made.lower.length / horizon, { alpha, warnings: () => coneWarnings(made, alpha) });
    this.horizon = horizon;
    this.series = series;
    this.center = made.center;
    this.lower = made.lower;
    this.upper = made.upper;
    this.time = time;
    this.#centered = centered;
  }

  get sizes(): Float64Array {
    const [, paths] = this.#measure(this.lower.map(() => NaN));
    return Float64Array.from({ length: this.length }, (_, row) => paths[2 * row + 1]);
  }

  get empty(): Uint8Array {
    return new Uint8Array(this.length);
  }

  /** 1 for each cone that holds its whole path. Missing outcomes are skipped. */
  contains(y: Outcomes): Uint8Array {
    const [, paths] = this.#measure(readOutcomes(y, this.rows, this.horizon));
    return Uint8Array.from({ length: this.length }, (_, row) => paths[2 * row]);
  }

  /** Coverage and width at each step. Missing outcomes are skipped. */
  byStep(y: Outcomes): StepSummary[] {
    const [steps] = this.#measure(readOutcomes(y, this.rows, this.horizon));
    return Array.from({ length: this.horizon }, (_, step) => {
      const [count, coverage, meanWidth] = steps.subarray(3 * step, 3 * step + 3);
      return { count, coverage, meanWidth };
    });
  }

  /** A flat object for each step of each cone, for a chart or a table. */
  toRows(): ConeRow[] {
    const { series, center, horizon } = this;
    const rowsOf = ({ lower, upper, time }: Cone, row: number) =>
      lower.map((end, i) => ({
        ...intervalRow(row, end, upper[i]),
        ...(series && { series: series[row] }),
        step: i + 1,
        ...(time && { time: finiteOrNull(time[i]) }),
        center: finiteOrNull(center[row * horizon + i]),
      }));
    return listRows(this, rowsOf, horizon);
  }

  #measure(y: Float64Array): Float64Array[] {
    const steps = new Float64Array(3 * this.horizon);
    const paths = new Float64Array(2 * this.length);
    call((frame) =>
      core().measureCones(
        frame.all(this.lower),
        frame.all(this.upper),
        frame.all(y, this.horizon),
        frame.out(steps, 3),
        frame.out(paths, 2),
      ),
    );
    return [steps, paths];
  }

  /** @internal */
  protected item(row: number): Item {
    const own = (values: Float64Array) => [
      ...values.subarray(row * this.horizon, (row + 1) * this.horizon),
    ];
    return {
      ...(this.#centered && { center: own(this.center) }),
      lower: own(this.lower),
      upper: own(this.upper),
      ...(this.time && { time: own(this.time) }),
    } as Item;
  }
}

export interface ConeOptions {
  /** The miss rate at each step, or with `joint` of the whole path. Default 0.1. */
  alpha?: number;
  /** The values that y can take, or with `sum` that the sums can. Cones are cut to it. */
  range?: Range;
  sides?: Sides;
  /** Cover every step at once. */
  joint?: boolean;
}
