import { type ForecastModel, fitForecast, type Range } from "coverset";
import { range as upTo } from "d3-array";
import { carbonCredit, unemploymentCredit, weatherCredit } from "../../samples/credits";
import { carbon, type Monthly, unemployment } from "../../samples/monthly";
import { newYork } from "../../samples/weather";
import { alpha, choice, count, range, type Values } from "../../state/settings";

export const settings = {
  alpha,
  data: choice("Data", { jobs: "Unemployment", carbon: "CO₂", weather: "New York" }),
  series: range("Series", 2, [0, 13, 1]),
  horizon: count("Steps ahead", 12, [1, 3, 6, 12, 18, 24]),
  /** How far along the years that are forecast, in per cent. */
  from: range("Forecast from", 45, [0, 100, 1]),
  promise: choice("Promise", { step: "Each step", path: "Whole path" }),
};

export type Setup = Values<typeof settings>;

type Series = (number | null)[];

export interface Sample {
  names: string[];
  /** All of one length. */
  y: Series[];
  timeAt(position: number): string;
  label: string;
  range?: Range;
  /** The plain forecast repeats this many of the last values. */
  season: number;
  plainForecast: string;
  /** Forecasts start here, and all before it is history. */
  first: number;
  /** The steps between two refits of the built-in forecaster. */
  refitEvery: number;
  story: string;
  credit: string;
}

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const DAY_MS = 86_400_000;

function monthly({ start, series }: Monthly) {
  return {
    names: Object.keys(series),
    y: Object.values(series),
    timeAt: (position: number): string =>
      `${MONTHS[(start + position) % 12]} ${Math.floor((start + position) / 12)}`,
    season: 12,
    plainForecast: "the same month last year",
  };
}

export const SAMPLES: Record<Setup["data"], Sample> = {
  jobs: {
    ...monthly(unemployment),
    label: "Unemployed, %",
    range: [0, 100],
    first: 48,
    refitEvery: 2,
    story:
      "These are the unemployment rates of 14 US industries. Move the forecast into 2008, and meet a recession that no backtest has seen.",
    credit: unemploymentCredit,
  },
  carbon: {
    ...monthly(carbon),
    label: "CO₂, ppm",
    first: 360,
    refitEvery: 7,
    story:
      "This is the carbon dioxide in the air at Mauna Loa. It rises ever faster, so the errors of a forecast that ignores the trend keep growing.",
    credit: carbonCredit,
  },
  weather: {
    names: ["New York"],
    y: [newYork.map((day) => day.high)],
    timeAt: (position) =>
      new Date(Date.parse(newYork[0].date) + position * DAY_MS).toISOString().slice(0, 10),
    label: "Daily high, °C",
    season: 1,
    plainForecast: "the last day's high",
    first: 730,
    refitEvery: 10,
    story: "This is New York's daily high, whose errors are much the same from year to year.",
    credit: weatherCredit,
  },
};

/** The position of the forecast's first step. At 100, that is just past the data. */
export function originAt({ y, first }: Sample, from: number): number {
  return first + Math.round((from / 100) * (y[0].length - first));
}

/** The built-in forecaster, fitted on all before an origin. */
export function fitAt(
  { data, horizon, promise }: Pick<Setup, "data" | "horizon" | "promise">,
  origin: number,
): ForecastModel {
  const { y, range } = SAMPLES[data];
  const past = y.map((values) => values.slice(0, origin));
  return fitForecast({ y: past }, { horizon, range, joint: promise === "path" });
}

/** What each series did over the steps from an origin. */
export function outcomesFrom({ y }: Sample, origin: number, horizon: number): Series[] {
  return y.map((values) => upTo(horizon).map((step) => values[origin + step] ?? null));
}

export interface Backtests {
  series: string[];
  predictions: number[][];
  y: Series[];
}

/** The plain forecast of every series from each of these origins, with what then happened. */
function backtests(sample: Sample, origins: number[], horizon: number): Backtests {
  const { names, y, season } = sample;
  const rows: Backtests = { series: [], predictions: [], y: [] };
  for (const origin of origins) {
    outcomesFrom(sample, origin, horizon).forEach((outcomes, i) => {
      const path = upTo(horizon).map((step) => y[i][origin - season + (step % season)]);
      if (!path.every((value) => value !== null)) return;
      rows.series.push(names[i]);
      rows.predictions.push(path);
      rows.y.push(outcomes);
    });
  }
  return rows;
}

/** Those that had ended before the first origin, and those from there up to this one. */
export function plainForecasts(
  sample: Sample,
  origin: number,
  horizon: number,
): { past: Backtests; later: Backtests } {
  const { season, first, y } = sample;
  return {
    past: backtests(sample, upTo(season, first - horizon + 1), horizon),
    later: backtests(sample, upTo(first, Math.min(origin + 1, y[0].length)), horizon),
  };
}
