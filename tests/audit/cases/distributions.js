import { mean, times } from "../../support/random.js";
import { FAMILIES, FORECAST_KINDS, forecastData, forecastRow } from "../hard-forecasts.js";
import { exactRank, rotationTrial, shareWithTies } from "../rotation.js";

const SIZES = [1, 4, 9, 19, 40];

const fromFamily = (name, method, family, options) => ({
  name: `${name}, ${family}`,
  kinds: FORECAST_KINDS,
  sizes: SIZES,
  trials: 5,
  exact: true,
  trial(api, { n, alpha, kind, random }) {
    const rows = times(n + 1, () => forecastRow(family, kind, random));
    const calibrate = (data) => api[method].calibrate(data, { alpha, ...options });
    return rotationTrial(rows, alpha, calibrate, (columns) => forecastData(family, columns));
  },
});

/** A rotation for a method that takes a callback. `covers` tests row i against a calibration. */
function rotateScores(scores, alpha, covers) {
  const k = exactRank(scores.length - 1, alpha);
  const held = mean(scores.map((_, i) => covers(i, (values) => values.toSpliced(i, 1))));
  return { held, least: k / scores.length, most: shareWithTies(scores, k, 1e-5) };
}

const logNormalCurve = (y, centre, sd) => -0.5 * ((y - centre) / sd) ** 2 - Math.log(sd);

function jointRow(kind, random) {
  const [a, b] =
    kind === "heavy tails"
      ? [random.cauchy(), random.cauchy()]
      : [random.normal(), random.normal()];
  const errors = { ties: [Math.round(a) / 10, Math.round(b) / 10], collinear: [a, 2 * a] }[
    kind
  ] ?? [a, 1e6 * (a + b)];
  return { predictions: [0.3, 0.1], y: [0.3 + errors[0], 0.1 + errors[1]] };
}

const JOINT_KINDS = ["smooth", "ties", "heavy tails", "collinear"];

export const cases = [
  ...FAMILIES.flatMap((family) => [
    fromFamily("DistributionalConformal", "DistributionalConformal", family),
    fromFamily("CTI", "CTI", family),
    fromFamily("CTI by HPD", "CTI", family, { score: "hpd" }),
  ]),
  ...["lower", "upper"].map((sides) =>
    fromFamily(`DistributionalConformal, ${sides} bound`, "DistributionalConformal", "samples", {
      sides,
    }),
  ),
  {
    name: "DistributionalConformal, own step CDF",
    kinds: ["discrete"],
    trials: 10,
    exact: true,
    trial(api, { n, alpha, random }) {
      const y = times(n + 1, () => random.below(7) + 1);
      const cdf = y.map((face) => face / 8);
      const quantile = (level) => Math.ceil(8 * level);
      // The quantile function also takes in the outcome just past the upper level.
      const { held, least } = rotateScores(y, alpha, (i, others) => {
        const model = api.DistributionalConformal.calibrate({ cdf: others(cdf) }, { alpha });
        return model.predict({ quantile, length: 1 }).contains([y[i]])[0];
      });
      return { held, least, most: 1 };
    },
  },
  {
    name: "CTI, own log density",
    kinds: ["smooth", "outside the search", "narrow modes"],
    sizes: SIZES,
    trials: 5,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const sd = kind === "narrow modes" ? 1e-4 : 1;
      const centres = times(
        n + 1,
        () => random.normal() * (kind === "outside the search" ? 100 : 1),
      );
      const at = (y, row) =>
        Math.max(logNormalCurve(y, centres[row], sd), logNormalCurve(y, centres[row] + 7, sd));
      const y = centres.map((centre) => centre + 7 * random.below(2) + sd * random.normal());
      const logDensities = y.map(at);
      const scores = logDensities.map((value) => -value - Math.log(sd));
      const trial = rotateScores(scores, alpha, (i, others) => {
        const model = api.CTI.calibrate({ logDensities: others(logDensities) }, { alpha });
        const logDensity = (grid) => grid.map((point) => at(point, i));
        return model
          .predict({ logDensity, length: 1, search: [-5, 12], gridSize: 64 })
          .contains([y[i]])[0];
      });
      return trial;
    },
  },
  {
    name: "R2CConformal",
    kinds: ["smooth", "tied bins", "outside the bins", "a point mass at 0"],
    trials: 10,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const binEdges = [0, 0.1, 0.2, 0.3, 0.7, 1];
      const rows = times(n + 1, () => {
        const weights = kind === "tied bins" ? [1, 1, 1, 4, 3] : times(5, random.uniform);
        const y = random.uniform() * (kind === "outside the bins" ? 1.15 : 1);
        return {
          probabilities: weights.map((w) => w / 5 / mean(weights)),
          y: kind === "a point mass at 0" && y < 0.5 ? 0 : y,
        };
      });
      return rotationTrial(rows, alpha, (data) =>
        api.R2CConformal.calibrate(data, { alpha, binEdges }),
      );
    },
  },
  {
    name: "PredictiveSystem, percentiles",
    kinds: ["smooth", "ties"],
    trials: 10,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const y = times(n + 1, () => (kind === "ties" ? random.below(4) / 10 : random.normal()));
      const predictions = times(n, () => 0.3);
      return rotateScores(y, alpha, (i, others) => {
        const system = api.PredictiveSystem.calibrate({ predictions, y: others(y) });
        return Number(y[i] <= system.percentiles({ predictions: [0.3] }, [1 - alpha])[0][0]);
      });
    },
  },
  ...["JointBoxes", "JointEllipsoids"].flatMap((method) => [
    {
      name: method,
      kinds: JOINT_KINDS,
      sizes: [1, 4, 9, 19, 39],
      trials: 10,
      exact: true,
      trial: (api, { n, alpha, kind, random }) =>
        rotationTrial(
          times(n + 1, () => jointRow(kind, random)),
          alpha,
          (data) =>
            api[method].calibrate(data, {
              alpha,
              covariance: [
                [1, 3],
                [3, 1e12],
              ],
            }),
        ),
    },
    {
      name: `${method}, estimated shape`,
      kinds: ["smooth", "heavy tails", "collinear"],
      sizes: [40, 52],
      trials: 1000,
      trial(api, { n, alpha, kind, random }) {
        const sample = (count) => {
          const rows = times(count, () => jointRow(kind, random));
          return { predictions: rows.map((row) => row.predictions), y: rows.map((row) => row.y) };
        };
        const model = api[method].calibrate(sample(n), { alpha });
        const test = sample(50);
        const promised = exactRank(model.size, alpha) / (model.size + 1);
        return {
          held: mean([...model.predict(test).contains(test.y)]),
          least: promised,
          // A calibration row's scale rests on one row fewer than a new row's.
          most: promised + 1 / (model.size + 1),
        };
      },
    },
  ]),
  {
    name: "JointBoxes, a distribution a target",
    kinds: FORECAST_KINDS,
    sizes: SIZES,
    trials: 5,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const families = ["normal", "samples"];
      const rows = times(n + 1, () => ({
        targets: families.map((family) => forecastRow(family, kind, random)),
      }));
      const shape = ({ targets }) => ({
        distributions: families.map((family, k) => {
          const own = targets.map((row) => row[k]);
          return forecastData(
            family,
            Object.fromEntries(Object.keys(own[0]).map((key) => [key, own.map((row) => row[key])])),
          ).distribution;
        }),
        y: targets.map((row) => row.map((target) => target.y)),
      });
      return rotationTrial(rows, alpha, (data) => api.JointBoxes.calibrate(data, { alpha }), shape);
    },
  },
  {
    name: "JointDensity",
    kinds: ["smooth", "ties", "heavy tails"],
    sizes: SIZES,
    trials: 5,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const at = (x, y) => -Math.log1p(x * x + y * y);
      const points = times(n + 1, () => jointRow(kind, random).y);
      const logDensities = points.map((point) => at(...point));
      const logDensity = (xs, ys) => xs.map((x, i) => at(x, ys[i]));
      return rotateScores(
        logDensities.map((value) => -value),
        alpha,
        (i, others) => {
          const model = api.JointDensity.calibrate(
            { logDensities: others(logDensities) },
            { alpha },
          );
          return model
            .predict({
              logDensity,
              length: 1,
              search: [
                [-1, 1],
                [-1, 1],
              ],
              gridSize: 8,
            })
            .contains([points[i]])[0];
        },
      );
    },
  },
];
