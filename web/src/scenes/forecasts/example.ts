import { originAt, plainForecasts, SAMPLES, type Setup } from "../../demos/forecasts/data";
import { type Example, PERCENT } from "../../ui/code";

export function example({ alpha, data, horizon, series, from, promise }: Setup): Example {
  const sample = SAMPLES[data];
  const origin = originAt(sample, from);
  const range = sample.range ? `, range: [${sample.range.join(", ")}]` : "";
  const joint = promise === "path" ? ", joint: true" : "";
  return {
    data: () => ({
      y: sample.y.map((values) => values.slice(0, origin)),
      ...plainForecasts(sample, origin, horizon),
    }),
    code: `import { AdaptiveConformal, ForecastConformal, fitForecast } from "coverset";

const { y, past, later } = data();
const options = { alpha: ${alpha}${range} };

// With only the series themselves:
const fit = fitForecast({ y }, { ...options, horizon: ${horizon}${joint} });
const { lower, upper } = fit.predict().at(${series});
const last = [lower, upper].map((ends) => ends.at(-1).toFixed(1));

// With backtests of your own, as { series, predictions, y }:
const model = ForecastConformal.calibrate(past, ${joint ? `{ ...options${joint} }` : "options"});
const lastStep = model.evaluate(later).at(-1);

// Or learn from each outcome as it comes:
const tracker = new AdaptiveConformal(options).warmStart(past);
tracker.replay(later);

${PERCENT}
console.log("Last step:", last.join(" to "));
console.log("Calibrated once:", percent(lastStep.coverage));
console.log("Tracked:", percent(tracker.statusOf({ step: ${horizon} }).coverage));`,
  };
}
