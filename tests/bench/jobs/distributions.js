import { average, intervalDigest, matrix, vector } from "../inputs.js";

function normalData(rows, random) {
  const mean = vector(rows, () => 10 * random.normal());
  const sd = vector(rows, () => 0.5 + random.uniform());
  return { mean, sd, y: mean.map((centre, i) => centre + 1.3 * sd[i] * random.normal()) };
}

function mixtureData(rows, random) {
  const weights = matrix(rows, 5, () => -Math.log(random.uniform()));
  const means = matrix(rows, 5, () => 3 * random.normal());
  const sds = matrix(rows, 5, () => 0.3 + random.uniform());
  const y = vector(rows, (row) => {
    const own = weights.data.subarray(5 * row, 5 * row + 5);
    const total = 5 * average(own);
    own.set(own.map((weight) => weight / total));
    const k = 5 * row + random.pick(own);
    return means.data[k] + sds.data[k] * random.normal();
  });
  return { weights, means, sds, y };
}

function binData(rows, random) {
  const centres = vector(rows, () => 25 + 5 * random.normal());
  const logits = matrix(rows, 50, (row, k) => -(((k + 0.5 - centres[row]) / 4) ** 2) / 2);
  return { logits, y: centres.map((centre) => centre + 3 * random.normal()) };
}

function jointData(rows, random) {
  const predictions = matrix(rows, 4, () => 10 * random.normal());
  return {
    predictions,
    y: { ...predictions, data: predictions.data.map((x) => x + random.normal()) },
  };
}

const fromDistribution = (
  name,
  method,
  peers,
  large,
  data,
  toDistribution,
  answer,
  more,
  options,
) => ({
  name,
  peers,
  large,
  data,
  calibrate: (api, d) =>
    api[method].calibrate({ distribution: toDistribution(d), y: d.y }, options),
  predict: (_, model, d) => model.predict({ distribution: toDistribution(d) }),
  answer,
  ...more,
});

const normal = ({ mean, sd }) => ({ family: "normal", mean, sd });
const student = ({ mean, sd }) => ({ family: "studentT", location: mean, scale: sd, df: 5 });
const mixture = ({ weights, means, sds }) => ({ family: "mixture", weights, means, sds });
const meanSize = (sets) => [average(sets.sizes)];
// A grid is right only to within its step.
const onGrid = { tolerance: { large: 0.005, thousand: 0.005, one: 0.05 } };

const system = (name, peers, large, predict, tolerance) => ({
  name: `Predictive system, ${name}`,
  peers,
  large,
  data(rows, random) {
    const { mean, sd, y } = normalData(rows, random);
    return { predictions: mean, scales: sd, y };
  },
  calibrate: (api, data) => api.PredictiveSystem.calibrate(data),
  predict: (_, model, data) => predict(model, data),
  answer: (values) => (Array.isArray(values) ? values.map(average) : [average(values)]),
  tolerance,
});

const COVARIANCE = [0, 1, 2, 3].map((i) => [0, 1, 2, 3].map((j) => (i === j ? 1 : 0.2)));

const joint = (method, peers, answer) => ({
  name: `${method}, 4 targets`,
  peers,
  large: 250_000,
  data: jointData,
  calibrate: (api, data) => api[method].calibrate(data, { covariance: COVARIANCE }),
  predict: (_, model, data) => model.predict(data),
  answer,
});

const LOG_ROOT_TWO_PI = 0.9189385332046727;
const LOG_TWO_PI = 2 * LOG_ROOT_TWO_PI;

export const jobs = [
  fromDistribution(
    "PIT, normal",
    "DistributionalConformal",
    "pit_normal",
    1_000_000,
    normalData,
    normal,
    intervalDigest,
  ),
  fromDistribution(
    "PIT, Student t",
    "DistributionalConformal",
    "pit_student",
    200_000,
    normalData,
    student,
    intervalDigest,
  ),
  fromDistribution(
    "CTI, 5-component mixtures",
    "CTI",
    "cti_grid",
    100_000,
    mixtureData,
    mixture,
    meanSize,
    { target: 10, ...onGrid },
  ),
  fromDistribution(
    "CTI, by HPD, 5-component mixtures",
    "CTI",
    "hpd_grid",
    10_000,
    mixtureData,
    mixture,
    meanSize,
    { tolerance: 0.05 },
    { score: "hpd" },
  ),
  {
    name: "CTI, own log density",
    peers: "cti_own",
    large: 10_000,
    data: normalData,
    calibrate(api, { mean, sd, y }) {
      const logDensities = y.map(
        (value, i) => -(((value - mean[i]) / sd[i]) ** 2) / 2 - Math.log(sd[i]) - LOG_ROOT_TWO_PI,
      );
      return api.CTI.calibrate({ logDensities });
    },
    predict(_, model, { mean, sd }) {
      const logDensity = (grid, row) => {
        const [centre, spread] = [mean[row], sd[row]];
        const peak = -Math.log(spread) - LOG_ROOT_TWO_PI;
        for (let i = 0; i < grid.length; i++)
          grid[i] = peak - ((grid[i] - centre) / spread) ** 2 / 2;
        return grid;
      };
      return model.predict({ logDensity, length: mean.length, search: [-50, 50] });
    },
    answer: meanSize,
    ...onGrid,
  },
  {
    name: "R2C, 50 bins",
    peers: "r2c",
    large: 100_000,
    data: binData,
    calibrate: (api, data) => api.R2CConformal.calibrate(data, { binEdges: vector(51, (k) => k) }),
    predict: (_, model, data) => model.predict(data),
    answer: meanSize,
    tolerance: 1e-4,
  },
  system("3 percentiles", "system_percentiles", 20_000, (model, data) =>
    model.percentiles(data, [0.05, 0.5, 0.95]),
  ),
  // crepes counts ties in full, where we count half.
  system("CDF", "system_cdf", 20_000, (model, data) => model.cdf(data, { tau: 1 })),
  system("CRPS", "system_crps", 2000, (model, data) => model.crps(data), 0.01),
  joint("JointBoxes", "boxes", (boxes) => [boxes.lower[0], boxes.sizes[0]]),
  joint("JointEllipsoids", "ellipsoids", (ellipsoids) => [ellipsoids.at(0).radius]),
  {
    name: "JointDensity, areas",
    peers: "plane",
    large: 1000,
    sizes: ["one", "large"],
    data: (rows, random) => ({
      logDensities: vector(rows, () => Math.log(random.uniform()) - LOG_TWO_PI),
      centres: vector(rows, () => random.uniform()),
    }),
    calibrate: (api, { logDensities }) => api.JointDensity.calibrate({ logDensities }),
    predict(_, model, { centres }) {
      const logDensity = (xs, ys, row) => {
        for (let i = 0; i < xs.length; i++)
          xs[i] = -LOG_TWO_PI - ((xs[i] - centres[row]) ** 2 + ys[i] ** 2) / 2;
        return xs;
      };
      return model.predict({
        logDensity,
        length: centres.length,
        search: [
          [-4, 4],
          [-4, 4],
        ],
      });
    },
    answer: meanSize,
    tolerance: 0.01,
  },
];
