import { PROCESSES, panel, runningTotals } from "../../support/forecasts.js";
import { mean, sum, times } from "../../support/random.js";
import { exactRank } from "../rotation.js";

const HORIZON = 4;
const atLastStep = (cones, y) => cones.byStep(y).at(-1).coverage;
const wholePaths = (cones, y) => mean([...cones.contains(y)]);
const rowsOf = (data, keep) =>
  Object.fromEntries(Object.entries(data).map(([key, rows]) => [key, rows.filter(keep)]));

/** The same errors around forecasts of 0, whose level cannot rise. */
const errorsOf = ({ predictions, y, series }) => ({
  predictions: predictions.map((path) => path.map(() => 0)),
  y: y.map((path, row) => path.map((value, step) => value - predictions[row][step])),
  series,
});

/** Holding out each of n + 1 rows in turn gives the coverage exactly. */
const rotated = (name, shape, options, outcomes = (y) => y) => ({
  name: `ForecastConformal, ${name}`,
  kinds: ["walk", "heavy"],
  trials: 5,
  exact: true,
  trial(api, { n, alpha, kind, random }) {
    const { past } = panel(random, { kind, horizon: HORIZON, ...shape(n + 1) });
    let widens = false;
    const heldOn = (rows) =>
      mean(
        rows.y.map((_, i) => {
          const others = rowsOf(rows, (_, row) => row !== i);
          const own = rowsOf(rows, (_, row) => row === i);
          const model = api.ForecastConformal.calibrate(others, { alpha, ...options });
          widens ||= shape === alone && model.toJSON().state.power > 0;
          return atLastStep(model.predict(own), own.y.map(outcomes));
        }),
      );
    const tails = options?.sides === "equal-tailed" ? 2 : 1;
    const least = 1 - tails * (1 - exactRank(n, alpha / tails) / (n + 1));
    const held = heldOn(past);
    if (!widens || held < least - 1e-9) return { held, least, most: least };
    // These models allow for growth by design, so the ceiling is for the errors alone.
    return { held: heldOn(errorsOf(past)), least, most: least };
  },
});
const alone = (backtests) => ({ series: 1, backtests });

const simulated = (name, shape, { options, held = atLastStep, slack, ...more } = {}) => ({
  name: `ForecastConformal, ${name}`,
  kinds: ["walk", "heavy", "noise"],
  sizes: [30],
  alphas: [0.1],
  trials: 500,
  trial(api, { n, alpha, kind, random }) {
    const { past, next } = panel(random, { kind, horizon: HORIZON, ...shape(n) });
    const model = api.ForecastConformal.calibrate(past, { alpha, ...options });
    const most = kind === "intermittent" ? 1 : 1 - alpha + (slack ?? 1 / n);
    return { held: held(model.predict(next), next.y), least: 1 - alpha, most };
  },
  ...more,
});
const pooled = (backtests, stride) => (series) => ({ series, backtests, stride });

export const cases = [
  rotated("one series", alone),
  rotated("equal tails", alone, { sides: "equal-tailed" }),
  rotated(
    "an upper bound on running totals",
    alone,
    { sides: "upper", sum: "steps" },
    runningTotals,
  ),
  { ...rotated("a new series", pooled(1)), sizes: [2, 4, 9, 19, 40] },
  simulated("two backtests a series", pooled(2), {
    kinds: ["walk", "heavy", "noise", "intermittent"],
    sizes: [5, 10, 30],
    slack: 0.07,
  }),
  simulated("three backtests a series", pooled(3), { sizes: [3, 13], trials: 3000 }),
  simulated("the series with fewest backtests", pooled([2, 12, 5]), {
    held: (cones, y) =>
      atLastStep(
        cones,
        y.map((path, i) => (i % 3 === 0 ? path : [])),
      ),
    sizes: [150],
    trials: 100,
  }),
  simulated("overlapping backtests", pooled(12, 1)),
  simulated("backtests that all overlap", (series) => ({ ...pooled(6, 1)(series), horizon: 8 })),
  simulated("one series of overlapping backtests", (n) => ({ ...alone(n), stride: 1 }), {
    sizes: [15, 60],
    slack: 0.1,
    trials: 2000,
  }),
  simulated("whole paths", pooled(2), {
    options: { joint: true },
    held: wholePaths,
    slack: 0.07,
    kinds: ["walk", "heavy", "noise", "intermittent"],
  }),
  simulated("whole paths of one series", alone, {
    options: { joint: true },
    held: wholePaths,
    sizes: [9, 19],
    slack: 0.04,
    trials: 4000,
  }),
  simulated("a total over series", (backtests) => ({ series: 3, backtests }), {
    options: { sum: "series" },
    held: (cones, y) => atLastStep(cones, [y[0].map((_, step) => sum(y.map((own) => own[step])))]),
    sizes: [9, 19],
    slack: 0,
    trials: 2000,
  }),
  ...[
    ["many series", 40, [40, 150], 0.04, 40],
    ["one series", 1, [40, 150], 0.1, 400],
  ].map(([name, count, sizes, slack, trials]) => ({
    name: `fitForecast, ${name}`,
    kinds: Object.keys(PROCESSES),
    sizes,
    alphas: [0.1],
    trials,
    trial(api, { n, alpha, kind, random }) {
      const all = times(count, () => PROCESSES[kind].make(n + 6, random));
      const y = all.map((own) => own.slice(0, n).map((v) => (random.uniform() < 0.05 ? null : v)));
      const cones = api.fitForecast({ y }, { horizon: 6, alpha }).predict();
      const steps = cones.byStep(all.map((own) => own.slice(n)));
      const held = mean(steps.map(({ coverage }) => coverage));
      return { held, least: 1 - alpha, most: 1 - alpha + slack };
    },
  })),
];
