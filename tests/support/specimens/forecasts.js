import { longRows, PROCESSES, panel } from "../forecasts.js";
import { columnsOf, seeded, times } from "../random.js";

const random = seeded(1);
const { past, next } = panel(random, { series: 4, backtests: 3, horizon: 2 });
const day = (step) => `2024-03-${10 + step}`;
const asColumns = (data) => {
  const { forecast, outcome, ...rest } = columnsOf(longRows(data, 2, day));
  return { ...rest, predictions: forecast, y: outcome };
};
// Outcomes may be missing, a name or a time may be text, and `predict` ignores y.
const lenient = /\.(y|series|totals|time|cutoff)\b/;

const calibrated = (name, makeArgs, useArgs) => ({
  name: `ForecastConformal ${name}`,
  make: (api, ...args) => api.ForecastConformal.calibrate(...args),
  makeArgs,
  use: (_, made, data, options) => [made.predict(data, options), made.warnings],
  useArgs,
  lenient,
});

const fitted = (name, data, options) => ({
  name: `fitForecast ${name}`,
  make: (api, ...args) => api.fitForecast(...args),
  makeArgs: [data, { horizon: 2, alpha: 0.3, ...options }],
  use: (_, made, level) => [made.predict(level), made.periods, made.methods],
  useArgs: [{ alpha: 0.4 }],
  lenient,
});

export const specimens = [
  calibrated(
    "matrices",
    [past, { alpha: 0.3, sides: "equal-tailed", range: [-1e4, 1e4], stride: 2 }],
    [next, { alpha: 0.4 }],
  ),
  calibrated("long rows", [asColumns(past), { alpha: 0.3, joint: true }], [asColumns(next)]),
  calibrated(
    "totals",
    [
      { ...past, totals: past.series.map((id) => "ab"[id % 2]) },
      { alpha: 0.4, sum: "both" },
    ],
    [next],
  ),
  fitted("series", { y: times(2, () => PROCESSES.seasonal.make(20, random)) }, { period: 3 }),
  fitted(
    "dated",
    { y: PROCESSES.walk.make(18, random), time: times(18, day), series: times(18, () => "a") },
    { sum: "steps", sides: "upper" },
  ),
];
