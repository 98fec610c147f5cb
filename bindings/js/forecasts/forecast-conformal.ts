import { refuse, type Warning } from "../base/error.js";
import { call } from "../base/frame.js";
import { Held } from "../base/held.js";
import { checkColumns } from "../base/inputs/arrays.js";
import {
  checkSameUse,
  type Fields,
  readOptions,
  readWhole,
  refuseOption,
} from "../base/inputs/fields.js";
import { LabelIndex, readLabel } from "../base/inputs/labels.js";
import type { Label, Labels, Matrix, Vector } from "../base/inputs/types.js";
import { Restorable, type Saved, save } from "../base/saving.js";
import { readAlpha } from "../calibration/level.js";
import type { PredictOptions } from "../calibration/types.js";
import core from "../generated/forecasts/forecast_conformal.js";
import type { ForecastConformal as Native } from "../generated/types.js";
import { type BacktestRows, readBacktests } from "./backtest-rows.js";
import { type ConeOptions, Cones, type StepSummary } from "./cones.js";
import {
  CONE_OPTIONS,
  type Gappy,
  type LongRows,
  type Outcomes,
  rangeOfRows,
  readColumns,
  readConeOptions,
} from "./inputs.js";
import type { Times } from "./times.js";

/** A row for each forecast and a column for each step, or long rows with a `time` each. */
export type ForecastData =
  | { predictions: Matrix; series?: Labels }
  | { predictions: Vector; time: Times; cutoff?: Times; series?: Labels }
  | LongRows;

/** In a matrix, a series' rows are oldest first. `totals` says which sum a series is part of. */
export type BacktestData =
  | ((
      | { predictions: Matrix; y: Outcomes }
      | { predictions: Vector; y: Gappy; time: Times; cutoff: Times }
    ) & { series?: Labels; totals?: Labels })
  | LongRows;

export interface ForecastConformalOptions extends ConeOptions {
  /** Bound running totals over steps, totals over series, or running totals of those. */
  sum?: "none" | "steps" | "series" | "both";
  /** Steps between a series' rows in a matrix. By default their shared outcomes tell. */
  stride?: number;
}

const FIELDS = ["predictions", "y", "series", "cutoff", "time", "totals"];

/** Intervals for each step of anyone's forecasts, from their backtests. There is nothing to free. */
export class ForecastConformal extends Restorable {
  /** @internal */
  static readonly kind = "ForecastConformal";
  readonly alpha: number;
  readonly horizon: number;
  /** The number of backtests. */
  readonly size: number;
  readonly #held: Held<Native>;
  #index: LabelIndex | undefined;

  private constructor(held: Held<Native>, index?: LabelIndex) {
    super();
    this.#held = held;
    this.#index = index;
    this.alpha = held.state.alpha as number;
    this.horizon = held.state.horizon as number;
    this.size = held.state.size as number;
  }

  static calibrate(data: BacktestData, options?: ForecastConformalOptions): ForecastConformal {
    const settings = readOptions(options, [...CONE_OPTIONS, "stride"]);
    const cone = readConeOptions(settings);
    const stride = readWhole(settings.stride, "stride", 1, 2 ** 31 - 1, 0);
    const rows = readBacktests(readColumns(data, FIELDS), rangeOfRows(settings));
    if (rows.predictions.length === 0) refuse("predictions", "must have at least 1 row", 0);
    if (rows.totals && !sumsSeries(settings)) {
      refuseOption("sum", 'must be "series" or "both" when the data has totals', settings.sum);
    }
    const [series, totals] = [new LabelIndex(), new LabelIndex()];
    const kind = core().ForecastConformal;
    const native = call((frame) =>
      kind.calibrate(
        frame.input(rows.predictions),
        frame.all(rows.y, rows.predictions.columns),
        frame.all(rows.series && series.encode(rows.series, "series")),
        frame.all(rows.cutoffs),
        frame.all(rows.totals && totals.encode(rows.totals, "totals")),
        frame.all(rows.calendar),
        cone,
        stride,
      ),
    );
    const held = new Held(kind, native, { series: series.labels, totals: totals.labels });
    return new ForecastConformal(held, series);
  }

  /** @internal */
  static fromState(state: Fields, version: number): ForecastConformal {
    return new ForecastConformal(Held.restore(core().ForecastConformal, state, version));
  }

  /** The series that calibration saw, if they had names. */
  get series(): Label[] | undefined {
    return (this.#held.state.series as Label[] | undefined)?.slice();
  }

  /** About the series that calibration saw. */
  get warnings(): Warning[] {
    const { series, horizon } = this;
    const dims = [series?.length ?? 1, horizon];
    const data = new Float64Array(dims[0] * horizon).fill(1);
    return this.predict({ predictions: { data, dims }, series }).warnings;
  }

  /** A cone for each forecast, or with a sum over series for each total. It ignores `y`. */
  predict(data: ForecastData, options?: PredictOptions): Cones {
    const rows = this.#read(data);
    return this.#cones(rows, this.#codes(rows), options);
  }

  /** Coverage and width at each step, on backtests that calibration has not seen. */
  evaluate(data: BacktestData, options?: PredictOptions): StepSummary[] {
    const { horizon } = this;
    const rows = this.#read(data, rangeOfRows({}));
    const codes = this.#codes(rows);
    const cones = this.#cones(rows, codes, options);
    const y = call((frame) =>
      this.#held.native.summed(frame.all(rows.y, horizon), frame.all(codes)),
    );
    return cones.byStep({ data: y, dims: [cones.length, horizon] });
  }

  #read(data: unknown, range?: number[]): BacktestRows {
    const { horizon } = this;
    const calendar = this.#held.state.calendar as Float64Array;
    return readBacktests(readColumns(data, FIELDS), range, { horizon, calendar });
  }

  #codes({ predictions, series }: BacktestRows): Int32Array | undefined {
    const known = this.#held.state.series as Label[] | undefined;
    checkColumns(predictions, this.horizon, "one for each step");
    checkSameUse("series", series, known !== undefined);
    if (!series || !known) return undefined;
    this.#index ??= LabelIndex.of(known, "series");
    return this.#index.encode(series, "series", () => known.length);
  }

  #cones(rows: BacktestRows, codes: Int32Array | undefined, options: unknown): Cones {
    const { horizon } = this;
    const { state } = this.#held;
    const alpha = readAlpha(options, this.alpha);
    const lacking = state.sum === "none" ? -1 : (rows.time?.findIndex(Number.isNaN) ?? -1);
    if (lacking >= 0) {
      const where = `time, forecast ${Math.floor(lacking / horizon)}`;
      refuse(
        where,
        "must have every step to be summed, and no gap at any",
        (lacking % horizon) + 1,
      );
    }
    const made = call((frame) =>
      this.#held.native.predict(frame.input(rows.predictions), frame.all(codes), alpha),
    );
    const totals = sumsSeries(state);
    const names = totals ? (state.totals as Label[] | undefined) : rows.series;
    const series = names && Array.from(names as unknown[], (name) => readLabel(name, "series"));
    const time = totals ? undefined : rows.time;
    return new Cones(made, { alpha, horizon, series, time, centered: state.sum !== "none" });
  }

  toJSON(): Saved {
    return save(ForecastConformal.kind, this.#held.state);
  }
}

const sumsSeries = ({ sum }: Fields) => sum === "series" || sum === "both";
