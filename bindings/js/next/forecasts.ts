export { type Cone, type ConeOptions, Cones, type StepSummary } from "../forecasts/cones.js";
export {
  type BacktestData,
  ForecastConformal,
  type ForecastConformalOptions,
  type ForecastData,
} from "../forecasts/forecast-conformal.js";
export {
  type FitForecastOptions,
  type ForecastMethod,
  ForecastModel,
  fitForecast,
  type SeriesData,
} from "../forecasts/forecast-model.js";
