import { average, intervalDigest, matrix, vector } from "../inputs.js";

const FOLDS = 10;
const LABELS = 14;

/** Friedman's first function, with noise that grows along another feature. */
function table(rows, random) {
  const features = matrix(rows, 9, random.uniform);
  const y = vector(rows, (i) => {
    const [a, b, c, d, e, f] = features.data.subarray(9 * i, 9 * i + 6);
    return (
      10 * Math.sin(Math.PI * a * b) +
      20 * (c - 0.5) ** 2 +
      10 * d +
      5 * e +
      (0.5 + 2 * f) * random.normal()
    );
  });
  return { features, y };
}

function labelledTable(rows, random) {
  const { features, y } = table(rows, random);
  return { features, y: Int32Array.from(y, (value) => (value > 11) + (value > 17)) };
}

/** Frees the last model when the next is made, as no finalizer runs inside a timing loop. */
function fitting(fit) {
  let last;
  return (api, data) => {
    last?.dispose();
    last = fit(api, data);
    return last;
  };
}

const predict = (_, model, { features }) => model.predict({ features });
const rootMeanSquareError = (points, { y }) => [
  Math.sqrt(average(points.map((point, i) => (point - y[i]) ** 2))),
];
const brierScore = (rows, { y }) => [
  average(rows.map((row, i) => row.reduce((total, p, k) => total + (p - (k === y[i])) ** 2, 0))),
];
const coverage = (sets, { y }) => [1 + average([...sets.contains(y)])];
// Learners differ between libraries, so their results agree only roughly, and not on one row.
const roughly = (large) => ({ large, thousand: 2 * large, one: Infinity });
const batches = ["thousand", "large"];

const linear = (name, peers, large, fit, tolerance) => ({
  name,
  peers,
  large,
  tolerance,
  data: table,
  calibrate: fit,
  predict,
  answer: (points) => [points[0], average(points)],
});

function outcomes(rows, random) {
  const upper = vector(rows, () => 1 + random.uniform());
  return {
    lower: upper.map((end) => -end),
    upper,
    y: vector(rows, random.normal),
  };
}

const diagnostic = (name, peers, large, run, answer, tolerance) => ({
  name,
  peers,
  large,
  tolerance,
  sizes: batches,
  data: outcomes,
  calibrate: () => undefined,
  predict: (api, _, { lower, upper, ...data }) =>
    run(api, api.Intervals.from({ lower, upper }), data),
  answer,
});

const crossConformal = {
  name: `CV+, ${FOLDS} folds`,
  peers: "cv_plus",
  large: 5000,
  target: 10,
  data(rows, random) {
    const y = vector(rows, random.normal);
    const predictions = matrix(rows, FOLDS, (i) => y[i] / 2 + 0.1 * random.normal());
    const folds = vector(rows, (i) => i % FOLDS, Int32Array);
    return {
      y,
      predictions,
      folds,
      own: vector(rows, (i) => predictions.data[i * FOLDS + folds[i]]),
    };
  },
  calibrate: (api, { own, y, folds }) =>
    api.CrossConformal.calibrate({ predictions: own, y, folds }),
  predict: (_, model, { predictions }) => model.predict({ predictions }),
  answer: intervalDigest,
};

export const jobs = [
  {
    name: "Regression forest, 100 trees",
    peers: "regression_forest",
    large: 10_000,
    target: 5,
    tolerance: roughly(0.1),
    data: table,
    calibrate: fitting((api, data) => api.RegressionForest.fit(data, { trees: 100, leafSize: 1 })),
    predict,
    answer: rootMeanSquareError,
  },
  {
    name: "Classification forest, 100 trees",
    peers: "classification_forest",
    large: 10_000,
    tolerance: roughly(0.1),
    data: labelledTable,
    calibrate: fitting((api, data) =>
      api.ClassificationForest.fit(data, { trees: 100, leafSize: 1 }),
    ),
    predict: (_, model, { features }) => model.probabilities({ features }),
    answer: brierScore,
  },
  {
    name: "fitRegression",
    peers: "fit_regression",
    large: 10_000,
    tolerance: roughly(0.02),
    data: table,
    calibrate: fitting((api, data) => api.fitRegression(data)),
    predict,
    answer: coverage,
  },
  {
    name: "fitClassification",
    peers: "fit_classification",
    large: 10_000,
    tolerance: roughly(0.02),
    data: labelledTable,
    calibrate: fitting((api, data) => api.fitClassification(data)),
    predict,
    answer: coverage,
  },
  linear("Ridge", "ridge", 200_000, (api, data) => api.LinearRegression.ridge(data)),
  linear(
    "Quantile regression",
    "quantile_regression",
    5000,
    (api, data) => api.LinearRegression.quantile(data, { level: 0.9 }),
    1e-6,
  ),
  {
    name: "Softmax regression",
    peers: "softmax_regression",
    large: 100_000,
    tolerance: 1e-3,
    data: labelledTable,
    calibrate: (api, data) => api.SoftmaxRegression.fit(data),
    predict: (_, model, { features }) => model.probabilities({ features }),
    answer: brierScore,
  },
  crossConformal,
  {
    name: "Jackknife+ for ridge",
    peers: "jackknife_plus",
    large: 2000,
    target: 10,
    data: table,
    calibrate: fitting((api, data) =>
      api.fitRegression(data, { method: "jackknife+", penalty: 1 }),
    ),
    predict,
    answer: intervalDigest,
  },
  {
    name: "Risk control, 100 lambdas",
    peers: "risk_control",
    large: 50_000,
    sizes: batches,
    data(rows, random) {
      const needs = vector(rows, random.uniform);
      return { losses: matrix(rows, 100, (i, j) => Math.max(0, needs[i] - j / 99)) };
    },
    calibrate: (api, { losses }) =>
      api.RiskControl.calibrate({ losses, lambdas: vector(100, (j) => j) }),
    predict: (_, control) => control.lambda,
    answer: (lambda) => [lambda],
  },
  {
    name: `False-negative control, ${LABELS} labels`,
    peers: "false_negatives",
    large: 3000,
    // MAPIE chooses among 100 thresholds.
    tolerance: roughly(0.05),
    data(rows, random) {
      const probabilities = matrix(rows, LABELS, (_, j) => (j === 0 ? 1 : random.uniform() ** 3));
      return {
        probabilities,
        y: { ...probabilities, data: probabilities.data.map((p) => random.uniform() < p) },
      };
    },
    calibrate: (api, data) => api.FalseNegativeControl.calibrate(data),
    predict: (_, control, { probabilities }) => control.predict({ probabilities }),
    answer: (sets) => [average(sets.sizes)],
  },
  {
    name: "Shift weights",
    peers: "shift_weights",
    large: 10_000,
    tolerance: roughly(0.1),
    data: (rows, random) => ({
      source: matrix(rows, 5, random.normal),
      target: matrix(rows, 5, () => 0.2 + random.normal()),
    }),
    calibrate: fitting((api, data) => api.ShiftWeights.fit(data)),
    predict: (_, shift, { source }) => shift.weights({ features: source }),
    answer: (weights) => [average(weights)],
  },
  {
    name: "Treatment effects",
    peers: "treatment_effects",
    large: 10_000,
    tolerance: roughly(0.03),
    data(rows, random) {
      const propensities = vector(rows, () => 0.3 + 0.4 * random.uniform());
      return {
        ...table(rows, random),
        propensities,
        treated: propensities.map((p) => random.uniform() < p),
      };
    },
    calibrate: fitting((api, data) => api.TreatmentEffects.fit(data)),
    predict: (_, model, data) => model.predict(data).treated,
    answer: coverage,
  },
  diagnostic(
    "Coverage by size",
    "coverage_by_size",
    1_000_000,
    (api, sets, { y }) => api.coverageBySize(sets, y, { bins: 5 }),
    ({ worst }) => [worst.coverage],
  ),
  {
    ...diagnostic(
      "Worst-slab coverage",
      "worst_slab",
      20_000,
      (api, sets, { y, features }) => api.worstSlabCoverage(sets, y, features),
      (slab) => [slab.coverage],
      roughly(0.1),
    ),
    data: (rows, random) => ({
      ...outcomes(rows, random),
      features: matrix(rows, 3, random.normal),
    }),
  },
  {
    name: "Law of coverage, 100 points",
    peers: "coverage_law",
    large: 100_000,
    sizes: batches,
    data: (rows) => ({ y: new Float64Array(rows) }),
    calibrate: (api, { y }) => api.coverageLaw(y.length),
    predict: (_, law) => vector(100, (i) => law.cdf(0.85 + i / 1000)),
    answer: (chances) => [chances[50], average(chances)],
  },
];
