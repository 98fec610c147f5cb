import { seeded, times } from "../random.js";

const random = seeded(6);
const numbers = (count) => times(count, random.normal);
const shares = (count) => times(count, () => 0.2 + 0.6 * random.uniform());
const matrix = (count) => times(count, () => numbers(2));
const records = (count) =>
  times(count, (i) => ({ size: i % 7 ? random.normal() : null, kind: "abc"[i % 3] }));
const labels = (count) => times(count, (i) => "xyz"[i % 3]);
const flags = (count) => times(count, (i) => i % 2);
const visits = (first, count) =>
  times(count, (i) => first + i).map((row) => ({
    row,
    patient: `p${row >> 1}`,
    day: new Date(864e5 * row).toISOString(),
  }));
const rows = (arrays) => arrays.map((array) => [...array]);

/** `path` names the function that makes the object, and `show` makes its result fit for JSON. */
const specimen = (name, path, makeArgs, call, useArgs, show = (result) => result) => ({
  name,
  make: (api, ...args) => (path[1] ? api[path[0]][path[1]](...args) : api[path[0]](...args)),
  makeArgs,
  use: (_, model, ...args) => show(model[call](...args)),
  useArgs,
});

const table = { features: records(24), y: numbers(24) };
const numeric = { features: matrix(24), y: numbers(24) };
const few = [{ features: records(3) }];
const fewNumeric = [{ features: matrix(3) }];
const forest = [table, { trees: 3, leafSize: 2, seed: 1, categorical: ["kind"] }];
const regression = (method, options) =>
  specimen(
    `fitRegression ${method}`,
    ["fitRegression"],
    [table, { method, alpha: 0.3, trees: 3, ...options }],
    "predict",
    [...few, { alpha: 0.4 }],
  );
const units = (count) => ({ features: matrix(count), treated: flags(count), y: numbers(count) });
const multiLabel = {
  probabilities: times(12, () => shares(2)),
  y: times(12, (i) => [1, i % 2]),
  groups: flags(12),
};

const bounds = { lower: times(12, () => -1), upper: shares(12) };
const diagnostic = (name, ...args) => ({
  name,
  use: (api, _, given, ...rest) => api[name](api.Intervals.from(given), ...rest),
  useArgs: [bounds, ...args],
});
const plain = (name, ...useArgs) => ({
  name,
  use: (api, _, ...args) => api[name](...args),
  useArgs,
});

export const specimens = [
  regression("auto", { range: [-9, 9], sides: "upper", calibrationShare: 0.4, delta: 0.5 }),
  regression("cqr", { model: "linear-quantile", degree: 2 }),
  regression("cv+", { folds: 2 }),
  regression("jackknife+"),
  regression("distributional"),
  regression("cti", { score: "hpd" }),
  regression("r2c", { bins: 5 }),
  {
    ...specimen("fitRegression compact", [], [table, { alpha: 0.3, trees: 3 }], "predict", few),
    make(api, ...args) {
      const whole = api.fitRegression(...args);
      try {
        return whole.compact();
      } finally {
        whole.dispose();
      }
    },
  },
  specimen(
    "fitRegression points",
    ["fitRegression"],
    [{ ...numeric, groups: flags(24), weights: shares(24) }, { model: "ridge" }],
    "predictPoints",
    fewNumeric,
    Array.from,
  ),
  specimen(
    "fitClassification",
    ["fitClassification"],
    [
      { ...table, y: labels(24) },
      { alpha: 0.3, trees: 3, score: "aps" },
    ],
    "predict",
    few,
  ),
  specimen(
    "RegressionForest quantiles",
    ["RegressionForest", "fit"],
    forest,
    "quantiles",
    [...few, [0.1, 0.9]],
    rows,
  ),
  specimen(
    "RegressionForest bins",
    ["RegressionForest", "fit"],
    forest,
    "binProbabilities",
    [...few, [-1, 0, 2]],
    rows,
  ),
  specimen(
    "ClassificationForest",
    ["ClassificationForest", "fit"],
    [{ ...table, y: labels(24) }, { trees: 3 }],
    "probabilities",
    few,
    rows,
  ),
  specimen(
    "LinearRegression ridge",
    ["LinearRegression", "ridge"],
    [numeric, { penalty: 2, degree: 2 }],
    "predict",
    fewNumeric,
    Array.from,
  ),
  specimen(
    "LinearRegression quantile",
    ["LinearRegression", "quantile"],
    [numeric, { level: 0.7 }],
    "predict",
    fewNumeric,
    Array.from,
  ),
  specimen(
    "SoftmaxRegression",
    ["SoftmaxRegression", "fit"],
    [{ ...numeric, y: labels(24) }, { classes: ["z", "y", "x"] }],
    "probabilities",
    fewNumeric,
    rows,
  ),
  specimen(
    "CrossConformal",
    ["CrossConformal", "calibrate"],
    [
      { predictions: numbers(24), y: numbers(24), folds: flags(24) },
      { alpha: 0.2, range: [-9, 9] },
    ],
    "predict",
    [{ predictions: matrix(3) }],
  ),
  specimen(
    "RiskControl",
    ["RiskControl", "calibrate"],
    [
      { losses: shares(12).map((loss) => [2, loss, 0]), lambdas: [1, 2, 3] },
      { alpha: 0.3, bound: 2 },
    ],
    "threshold",
    [{ alpha: 0.9 }],
  ),
  specimen(
    "FalseNegativeControl",
    ["FalseNegativeControl", "calibrate"],
    [multiLabel, { alpha: 0.3, classes: ["a", "b"] }],
    "predict",
    [{ probabilities: [shares(2)], groups: [1] }],
  ),
  {
    name: "falseNegatives",
    make: (api, ...args) => api.FalseNegativeControl.calibrate(...args),
    makeArgs: [{ probabilities: multiLabel.probabilities, labels: times(12, (i) => [i % 2]) }],
    use(_, control, truth) {
      const { rate, count } = control
        .predict({ probabilities: [[0.1, 0.9]] })
        .falseNegatives(truth);
      // Without a true label the rate is rightly NaN.
      return count > 0 ? rate : null;
    },
    useArgs: [{ y: [[1, 1]] }],
  },
  {
    ...specimen(
      "ShiftWeights",
      ["ShiftWeights", "fit"],
      [{ source: records(24), target: records(12) }, { trees: 3 }],
      "weights",
      few,
      Array.from,
    ),
    // A missing cell is ordinary.
    lenient: /\.size$/,
  },
  specimen(
    "TreatmentEffects",
    ["TreatmentEffects", "fit"],
    [units(40), { alpha: 0.6, trees: 3 }],
    "predict",
    fewNumeric,
  ),
  specimen(
    "TreatmentEffects counterfactuals",
    ["TreatmentEffects", "fit"],
    [
      { ...units(40), propensities: shares(40) },
      { alpha: 0.5, trees: 3 },
    ],
    "counterfactuals",
    [{ ...units(3), propensities: shares(3) }],
  ),
  // A row counter is not read.
  {
    lenient: /^useArgs.*row$/,
    ...specimen(
      "fitRegression subjects and dates",
      ["fitRegression"],
      [
        { features: visits(0, 24), y: times(24, (i) => Math.sin(i >> 1) + Math.cos(i) / 9) },
        { alpha: 0.4, model: "ridge" },
      ],
      "predict",
      [{ features: visits(22, 4) }],
    ),
  },
  specimen(
    "fitClassification clusters and new labels",
    ["fitClassification"],
    [
      {
        features: table.features,
        y: labels(24).with(5, "rare"),
        clusters: times(24, (i) => i >> 1),
      },
      { alpha: 0.4, trees: 3 },
    ],
    "predict",
    few,
  ),
  plain("inspectTable", { features: visits(0, 8), y: times(8, Math.sin) }, { keep: ["row"] }),
  {
    name: "parseDate",
    use: (api, _, ...args) => api.parseDate(...args) || null,
    useArgs: ["03/04/2021", "day-first"],
  },
  plain("isMissing", "N/A"),
  plain("holdOut", { rows: 6, clusters: flags(6) }, { share: 0.5, seed: 2 }),
  plain("effectiveSampleSize", shares(5)),
  plain("calibrationSize", { alpha: 0.2, tolerance: 0.1, confidence: 0.8 }),
  plain("minimumCalibrationSize", { alpha: 0.2, delta: 0.1 }),
  {
    name: "coverageLaw",
    use(api, _, n, options, at, testSize) {
      const law = api.coverageLaw(n, options);
      return [law.density(at), law.cdf(at), law.quantile(at), ...law.coveredCounts(testSize)];
    },
    useArgs: [30, { alpha: 0.2, delta: 0.3 }, 0.8, 3],
  },
  {
    ...diagnostic("coverageAlong", numbers(12), numbers(12), { bins: 3 }),
    // Missing values are allowed, and their stratum's ends are NaN.
    lenient: /^useArgs\.2\./,
    use: (api, _, given, ...rest) =>
      api
        .coverageAlong(api.Intervals.from(given), ...rest)
        .strata.map(({ count, coverage }) => [count, coverage]),
  },
  diagnostic("coverageBySize", numbers(12), { confidence: 0.9 }),
  diagnostic("coverageByGroup", numbers(12), labels(12)),
  diagnostic("coverageByClass", flags(12)),
  diagnostic("worstSlabCoverage", numbers(12), matrix(12), { share: 0.5, directions: 3, seed: 1 }),
  {
    name: "coverageCurve",
    use: (api, _, ...args) =>
      api.coverageCurve(
        api.SplitConformal.calibrate({ predictions: table.y, y: numeric.y }),
        ...args,
      ),
    useArgs: [{ predictions: numbers(5) }, numbers(5), { alphas: [0.2, 0.5] }],
  },
];
