import type { Warning } from "../base/error.js";
import { call } from "../base/frame.js";
import { Held } from "../base/held.js";
import { type Fields, readOptions, readWhole } from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import type { Label, Labels } from "../base/inputs/types.js";
import { Restorable, type Saved, save } from "../base/saving.js";
import { readAlpha } from "../calibration/level.js";
import type { PredictOptions } from "../calibration/types.js";
import core from "../generated/forecasts/forecast_model.js";
import type { ForecastModel as Native } from "../generated/types.js";
import { type Cone, type ConeOptions, Cones } from "./cones.js";
import { readHistories } from "./histories.js";
import {
  CONE_OPTIONS,
  type Gappy,
  type LongRows,
  MOST_STEPS,
  type Outcomes,
  rangeOfRows,
  readColumns,
  readConeOptions,
} from "./inputs.js";
import type { Times } from "./times.js";

/** One column, perhaps with the time and series of each row, or an array of series. */
export type SeriesData =
  { y: Gappy; time?: Times; series?: Labels } | { y: Outcomes; series?: Labels } | LongRows;

export interface FitForecastOptions extends ConeOptions {
  /** How many steps to forecast. */
  horizon: number;
  /** The steps in a season, or 1 for none. By default it is found for each series. */
  period?: number;
  /** Bound running totals over steps. */
  sum?: "none" | "steps";
}

/** As Method in cpp/forecasts/forecaster.h. */
const METHODS = ["naive", "smoothing", "seasonal-naive", "seasonal", "combination"] as const;
export type ForecastMethod = (typeof METHODS)[number];

/** What `fitForecast` returns. There is nothing to free. */
export class ForecastModel extends Restorable {
  /** @internal */
  static readonly kind = "ForecastModel";
  readonly alpha: number;
  readonly horizon: number;
  readonly #held: Held<Native>;

  /** @internal */
  constructor(held: Held<Native>) {
    super();
    this.#held = held;
    this.alpha = held.state.alpha as number;
    this.horizon = held.state.horizon as number;
  }

  /** @internal */
  static fromState(state: Fields, version: number): ForecastModel {
    return new ForecastModel(Held.restore(core().ForecastModel, state, version));
  }

  /** The names of the series, if they have any. */
  get series(): Label[] | undefined {
    return (this.#held.state.series as Label[] | undefined)?.slice();
  }

  /** The period that each series' forecast follows, or 1 for none. */
  get periods(): number[] {
    return [...(this.#held.state.periods as Int32Array)];
  }

  /** The kind of forecaster that has most of the weight in each series. */
  get methods(): ForecastMethod[] {
    return Array.from(this.#held.state.methods as Uint8Array, (code) => METHODS[code]);
  }

  get warnings(): Warning[] {
    return this.predict().warnings;
  }

  /** A cone for each series, from the step after its last row. */
  predict(options?: PredictOptions): Cones<Cone & { center: number[] }> {
    const { horizon, series } = this;
    const alpha = readAlpha(options, this.alpha);
    const times = this.#held.state.times as Float64Array;
    const time = times.length > 0 ? times.slice() : undefined;
    const made = call(() => this.#held.native.predict(alpha));
    return new Cones(made, { alpha, horizon, series, time, centered: true });
  }

  toJSON(): Saved {
    return save(ForecastModel.kind, this.#held.state);
  }
}

/** Forecasts one series or many, with a cone that is calibrated on their own backtests. */
export function fitForecast(data: SeriesData, options: FitForecastOptions): ForecastModel {
  const settings = readOptions(options, ["horizon", "period", ...CONE_OPTIONS]);
  const horizon = readWhole(settings.horizon, "horizon", 1, MOST_STEPS);
  const period = readWhole(settings.period, "period", 1, limits.columns, 0);
  const cone = readConeOptions(settings, 2);
  const fields = readColumns(data, ["y", "time", "series"]);
  const { values, starts, series, future } = readHistories(fields, rangeOfRows(settings), horizon);
  const kind = core().ForecastModel;
  const native = call((frame) =>
    kind.fit(
      frame.all(values),
      frame.all(starts),
      frame.all(future),
      !!series,
      horizon,
      cone,
      period,
    ),
  );
  return new ForecastModel(new Held(kind, native, { series }));
}
