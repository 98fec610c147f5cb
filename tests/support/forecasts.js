// Series, and backtests of them, for the tests of forecasts.
import { times } from "./random.js";

const wander = (length, step) => {
  let level = 0;
  return times(length, () => (level += step()));
};

/** Each gives one series, and the forecast to make from its latest value. */
export const PROCESSES = {
  noise: { make: (length, random) => times(length, random.normal), forecast: () => 0 },
  walk: { make: (length, random) => wander(length, random.normal), forecast: (last) => last },
  heavy: { make: (length, random) => wander(length, random.cauchy), forecast: (last) => last },
  intermittent: {
    make: (length, random) => times(length, () => (random.uniform() < 0.2) * (1 + random.below(6))),
    forecast: () => 0,
  },
  seasonal: {
    make: (length, random) =>
      wander(length, random.normal).map(
        (level, t) => 100 + 0.3 * level + 10 * Math.sin((t * Math.PI) / 6) + random.normal(),
      ),
    forecast: (last) => last,
  },
};

/** Series of unlike size, with `backtests` forecasts each, `stride` apart, and one more to test. */
export function panel(random, { kind = "walk", series, backtests, horizon, stride = horizon }) {
  const { make, forecast } = PROCESSES[kind];
  const [past, next] = times(2, () => ({ predictions: [], y: [], series: [] }));
  const sizes = times(series, () => 2 ** (random.below(20) - 10));
  sizes.forEach((size, id) => {
    const count = backtests.at?.(id % backtests.length) ?? backtests;
    const last = (count - 1) * stride + horizon;
    const values = make(last + horizon + 1, random).map((value) => size * value);
    const add = (to, cutoff) => {
      to.predictions.push(times(horizon, () => forecast(values[cutoff])));
      to.y.push(values.slice(cutoff + 1, cutoff + 1 + horizon));
      to.series.push(id);
    };
    for (let i = 0; i < count; i++) add(past, i * stride);
    add(next, last);
  });
  return { past, next, sizes };
}

/** The same backtests, as a forecasting tool exports them. */
export function longRows({ predictions, y, series }, stride, timeAt = (step) => step) {
  return predictions.flatMap((path, row) => {
    const cutoff = (row - series.indexOf(series[row])) * stride;
    return path.map((forecast, step) => ({
      series: series[row],
      cutoff: timeAt(cutoff),
      time: timeAt(cutoff + step + 1),
      forecast,
      outcome: y[row][step],
    }));
  });
}

export const runningTotals = (values) => {
  let total = 0;
  return values.map((value) => (total += value));
};
