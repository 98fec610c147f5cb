// The hourly and weekly series of the M4 competition, judged on its own held-out outcomes.
import { ForecastConformal, fitForecast } from "coverset";
import { describe, expect, test } from "vitest";
import { mean, times } from "../support/random.js";
import { hasData, readJsonLines } from "../support/real-data.js";

const alpha = 0.05;

/** MSIS is the mean interval score, over the series' mean absolute change across one period. */
function judge(name, cones, all, period) {
  const scores = all.map(({ train, test: outcomes }, i) => {
    const { lower, upper } = cones.at(i);
    const miss = (y, step) => Math.max(0, lower[step] - y, y - upper[step]);
    const score = mean(outcomes.map((y, h) => upper[h] - lower[h] + (2 / alpha) * miss(y, h)));
    return score / mean(train.slice(period).map((y, t) => Math.abs(y - train[t])));
  });
  const steps = cones.byStep(all.map((own) => own.test));
  const [coverage, msis] = [mean(steps.map((step) => step.coverage)), mean(scores)];
  console.log(`${name}: coverage ${coverage.toFixed(3)}, MSIS ${msis.toFixed(2)}`);
  return { coverage, msis };
}

describe.skipIf(!hasData).each([
  { name: "hourly", horizon: 48, period: 24, many: 10, most: [9.6, 8.0, 7.5] },
  { name: "weekly", horizon: 13, period: 1, many: 5, most: [25.0, 19.3, 19.0] },
])("M4 $name", ({ name, horizon, period, many, most }) => {
  const all = hasData ? readJsonLines(`m4_${name}.jsonl`) : [];
  const seasonalNaive = (y, cutoff) => times(horizon, (h) => y[cutoff - period + (h % period)]);

  test.each([
    [2, most[0]],
    [many, most[1]],
  ])("seasonal naive forecasts with %i backtests cover, at an MSIS below %d", (count, limit) => {
    const rows = all.flatMap(({ id, train }) =>
      times(count, (i) => ({ id, train, cutoff: train.length - (count - i) * horizon })),
    );
    const model = ForecastConformal.calibrate(
      {
        predictions: rows.map(({ train, cutoff }) => seasonalNaive(train, cutoff)),
        y: rows.map(({ train, cutoff }) => train.slice(cutoff, cutoff + horizon)),
        series: rows.map(({ id }) => id),
      },
      { alpha },
    );
    const cones = model.predict({
      predictions: all.map(({ train }) => seasonalNaive(train, train.length)),
      series: all.map(({ id }) => id),
    });
    const { coverage, msis } = judge(`${name}, ${count} backtests`, cones, all, period);
    expect(coverage).toBeGreaterThanOrEqual(0.94);
    expect(msis).toBeLessThanOrEqual(limit);
  });

  test.each([
    ["found", undefined],
    ["given", period],
  ])("fitForecast covers with the period %s", (how, given) => {
    const y = all.map(({ train }) => train);
    const cones = fitForecast({ y }, { horizon, period: given, alpha }).predict();
    const { coverage, msis } = judge(`${name}, fitForecast, period ${how}`, cones, all, period);
    expect(coverage).toBeGreaterThanOrEqual(0.94);
    expect(msis).toBeLessThanOrEqual(most[2]);
  });
});
