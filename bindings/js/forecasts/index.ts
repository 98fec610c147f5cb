export { type Cone, type ConeOptions, type ConeRow, Cones, type StepSummary } from "./cones.js";
export {
  type BacktestData,
  ForecastConformal,
  type ForecastConformalOptions,
  type ForecastData,
} from "./forecast-conformal.js";
export {
  type FitForecastOptions,
  type ForecastMethod,
  ForecastModel,
  fitForecast,
  type SeriesData,
} from "./forecast-model.js";
