// The hourly and weekly series of the M4 competition, judged on its own held-out outcomes.
import { ForecastConformal, fitForecast } from "coverset";
import { describe, expect, test } from "vitest";
import { mean, times } from "../support/random.js";
import { hasData, readCsv, readJsonLines } from "../support/real-data.js";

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

// Each column is cut into stretches that serve as series, and judged on its last seven horizons.
test.skipIf(!hasData).each([
  { file: "bike.csv", columns: ["count"], length: 450, horizon: 24, period: 24 },
  { file: "elec2.csv", columns: ["nswprice", "nswdemand"], length: 1500, horizon: 48, period: 48 },
  { file: "wti_daily.csv", columns: ["price"], length: 250, horizon: 10, period: 1 },
])("series from $file are covered", ({ file, columns, length, horizon, period }) => {
  const records = readCsv(file);
  const all = columns.flatMap((column) =>
    times(Math.floor(records.length / length), (i) =>
      records.slice(i * length, (i + 1) * length).map((record) => record[column]),
    ),
  );
  const rowsAt = (cutoffs) => ({
    series: all.flatMap((_, id) => cutoffs.map(() => id)),
    predictions: all.flatMap((y) =>
      cutoffs.map((at) => times(horizon, (h) => y[at - period + (h % period)])),
    ),
    y: all.flatMap((y) => cutoffs.map((at) => y.slice(at, at + horizon))),
  });
  const backtested = (count) => (at) => {
    const past = rowsAt(times(count, (i) => at - (count - i) * horizon));
    return ForecastConformal.calibrate(past, { alpha }).predict(rowsAt([at]));
  };
  const fitted = (at) =>
    fitForecast({ y: all.map((y) => y.slice(0, at)) }, { horizon, alpha }).predict();
  const cutoffs = times(7, (i) => length - (i + 1) * horizon);
  const coverages = [backtested(2), backtested(5), fitted].map((conesAt) =>
    mean(cutoffs.flatMap((at) => conesAt(at).byStep(rowsAt([at]).y)).map((step) => step.coverage)),
  );
  console.log(`${file}: coverage ${coverages.map((share) => share.toFixed(3))}`);
  // Seven stretches of a few dozen series leave about a point of noise.
  for (const share of coverages) expect(share).toBeGreaterThan(0.92);
});
