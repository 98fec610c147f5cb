import { average, matrix, vector } from "../inputs.js";

const [HORIZON, PERIOD] = [28, 7];

/** Daily series of unlike size, with a weekly season. */
const daily = (length) => (rows, random) => {
  const sizes = vector(rows, () => Math.exp(random.normal()));
  return { y: matrix(rows, length, (i, t) => sizes[i] * (20 + (t % PERIOD) + random.normal())) };
};

/** Seasonal naive forecasts from each cutoff of each series, beside their outcomes. */
function backtests({ data, dims: [rows, length] }, cutoffs) {
  const dims = [rows * cutoffs.length, HORIZON];
  const [predictions, y] = [0, 1].map(() => new Float64Array(dims[0] * HORIZON));
  const series = new Int32Array(dims[0]);
  for (let row = 0, at = 0; row < dims[0]; row++) {
    series[row] = row / cutoffs.length;
    const cutoff = cutoffs[row % cutoffs.length];
    const now = series[row] * length + cutoff;
    for (let step = 0; step < HORIZON; step++, at++) {
      predictions[at] = data[now - PERIOD + (step % PERIOD)];
      if (cutoff < length) y[at] = data[now + step];
    }
  }
  return { predictions: { data: predictions, dims }, y: { data: y, dims }, series };
}

const asTensor = (y) =>
  y.dims
    ? y
    : { data: Float64Array.from(y.flatMap((row) => [...row])), dims: [y.length, y[0].length] };

// Both sides go from the series to the cones, so the test data is not used. Widths are not compared,
// because statsforecast takes a series' bounds from its own two errors.
const meanCenter = ({ center }) => [average(center)];

export const jobs = [
  {
    name: "Forecast cones, 2 backtests, 28 steps",
    peers: "from_backtests",
    large: 100_000,
    sizes: ["thousand", "large"],
    data: daily(PERIOD + 2 * HORIZON),
    calibrate(api, data) {
      const y = asTensor(data.y);
      const past = backtests(y, [PERIOD, PERIOD + HORIZON]);
      const model = api.ForecastConformal.calibrate(past, { alpha: 0.05 });
      return model.predict(backtests(y, [y.dims[1]]));
    },
    predict: (_, cones) => cones,
    answer: meanCenter,
  },
  {
    name: "fitForecast, 365 days and 28 steps",
    peers: "from_series",
    large: 50,
    sizes: ["large"],
    data: daily(365),
    calibrate: (api, { y }) => api.fitForecast({ y }, { horizon: HORIZON, alpha: 0.05 }),
    predict: (_, model) => model.predict(),
    answer: meanCenter,
    // The forecasters differ.
    tolerance: 0.01,
  },
];
