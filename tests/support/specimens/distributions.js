import { seeded, softmax, times } from "../random.js";

const random = seeded(2);
const numbers = (count) => times(count, random.normal);
const positives = (count) => times(count, () => 0.5 + random.uniform());
const rowsOf = (count, columns, make = numbers) => times(count, () => make(columns));
const ALPHA = { alpha: 0.3 };

const families = {
  logNormal: (n) => ({ mean: numbers(n), sd: positives(n) }),
  studentT: (n) => ({ location: numbers(n), scale: positives(n), df: positives(n) }),
  mixture: (n) => ({
    weights: rowsOf(n, 3).map(softmax),
    means: rowsOf(n, 3),
    sds: rowsOf(n, 3, positives),
  }),
  quantiles: (n) => ({ levels: [0.1, 0.5, 0.9], values: rowsOf(n, 3) }),
  samples: (n) => ({ values: rowsOf(n, 7), tailScale: 0.5 }),
};
const forecast = (family, n) => ({ family, ...families[family](n) });

const calibrated = (method, detail, data, options, useArgs, call = "predict") => ({
  name: `${method} ${detail}`,
  make: (api, ...args) => api[method].calibrate(...args),
  makeArgs: [data, { ...ALPHA, ...options }],
  use: (_, model, ...args) => model[call](...args),
  useArgs,
});

const ofFamily = (method, family, options) =>
  calibrated(
    method,
    `${family} ${options.score ?? ""}`.trim(),
    { distribution: forecast(family, 12), y: positives(12) },
    options,
    [{ distribution: forecast(family, 2) }],
  );

const line = { length: 2, search: [-3, 3], gridSize: 16 };
const plane = {
  length: 1,
  search: [
    [-3, 3],
    [-3, 3],
  ],
  gridSize: 8,
};
const points = { predictions: numbers(12), y: numbers(12), scales: positives(12) };
const point = { predictions: [0, 1], y: [1, 0], scales: [1, 2] };
const pairs = { predictions: rowsOf(44, 2), y: rowsOf(44, 2) };
const covariances = (n) => times(n, () => [2, 1, 1, 2]);
const both = (n) => [forecast("logNormal", n), forecast("samples", n)];

export const specimens = [
  ...Object.keys(families).flatMap((family) => [
    ofFamily("DistributionalConformal", family, { range: [0, Infinity] }),
    ofFamily("CTI", family, { score: "hpd" }),
  ]),
  ofFamily("CTI", "mixture", { score: "density", range: [-9, 9] }),
  calibrated(
    "DistributionalConformal",
    "callback",
    { cdf: times(12, random.uniform), cdfBelow: times(12, () => 0) },
    { sides: "lower" },
    [{ quantile: (level, row) => level + row, length: 2 }],
  ),
  calibrated("CTI", "callback", { logDensities: positives(12).map((x) => -x) }, {}, [
    { logDensity: (grid) => grid.map((y) => -y * y), ...line },
  ]),
  calibrated(
    "ScoreConformal",
    "regions",
    { scores: positives(12) },
    {},
    [{ score: (grid) => grid.map(Math.abs), range: [0, 9], ...line }],
    "predictRegions",
  ),
  calibrated(
    "ScoreConformal",
    "polygons",
    { scores: positives(12) },
    {},
    [{ score: (xs, ys) => xs.map((x, i) => x * x + ys[i] * ys[i]), ...plane }],
    "predictPolygons",
  ),
  calibrated("JointDensity", "callback", { logDensities: positives(12).map((x) => -x) }, {}, [
    { logDensity: (xs, ys) => xs.map((x, i) => -x * x - ys[i] * ys[i]), ...plane },
  ]),
  calibrated(
    "R2CConformal",
    "logits",
    { logits: rowsOf(12, 3), y: positives(12) },
    { binEdges: [0, 0.8, 1, 2] },
    [{ logits: rowsOf(2, 3) }],
  ),
  calibrated("PredictiveSystem", "cdf", points, { range: [-9, 9] }, [point, { tau: 0.3 }], "cdf"),
  calibrated(
    "PredictiveSystem",
    "percentiles",
    points,
    {},
    [{ predictions: [0, 1], scales: [1, 2] }, [0.2, 0.9]],
    "percentiles",
  ),
  calibrated("PredictiveSystem", "crps", points, {}, [point], "crps"),
  calibrated("JointBoxes", "predictions", pairs, { seed: 1 }, [{ predictions: rowsOf(2, 2) }]),
  calibrated("JointBoxes", "scales", { ...pairs, scales: rowsOf(44, 2, positives) }, {}, [
    { predictions: rowsOf(2, 2), scales: rowsOf(2, 2, positives) },
  ]),
  calibrated(
    "JointBoxes",
    "distributions",
    { distributions: both(12), y: rowsOf(12, 2, positives) },
    {},
    [{ distributions: both(2) }],
  ),
  calibrated(
    "JointEllipsoids",
    "covariance",
    pairs,
    {
      covariance: [
        [2, 1],
        [1, 2],
      ],
    },
    [{ predictions: rowsOf(2, 2) }],
  ),
  calibrated("JointEllipsoids", "covariances", { ...pairs, covariances: covariances(44) }, {}, [
    { predictions: rowsOf(2, 2), covariances: covariances(2) },
  ]),
  {
    name: "CTI, not normalised",
    use: (api, _, data) => api.CTI.calibrate({ logDensities: [-3, -4, -5] }, ALPHA).predict(data),
    useArgs: [{ logDensity: (grid) => grid.map((y) => -3 - y * y), normalized: false, ...line }],
  },
  {
    name: "binEdges",
    use: (api, _, ...args) => api.binEdges(...args),
    useArgs: [numbers(12), { bins: 3, spacing: "quantile" }],
  },
  {
    name: "logDensity",
    use: (api, _, ...args) => api.logDensity(...args),
    useArgs: [forecast("mixture", 1), numbers(3)],
  },
];
