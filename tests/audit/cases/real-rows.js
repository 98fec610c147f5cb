import { columnsOf, mean, times } from "../../support/random.js";
import { COPIES, COUNTERS, DATES, fieldsOf, SUBJECTS } from "../../support/real-rows.js";
import { REGRESSION_KINDS, regressionRow } from "../hard-data.js";

/**
 * Holding out each of n + 1 clusters in turn gives a new cluster's coverage exactly. Rounding the
 * rank up adds at most two clusters' worth (Lee, Barber and Willett 2023).
 */
const clustered = (name, rowOf, coverage, kinds = REGRESSION_KINDS) => ({
  name: `${name}, clusters`,
  kinds,
  trials: 5,
  exact: true,
  trial(api, { n, alpha, kind, random }) {
    const clusters = times(n + 1, (id) => {
      // Large clusters are the easy ones, so that counting rows would under-cover.
      const size = 1 + random.below(6);
      return times(size, () => ({ ...rowOf(regressionRow(kind, random), size), clusters: id }));
    });
    const held = clusters.map((rows, i) =>
      coverage(api, columnsOf(clusters.toSpliced(i, 1).flat()), columnsOf(rows), alpha),
    );
    const tied = ["ties", "discrete"].includes(kind);
    return { held: mean(held), least: 1 - alpha, most: tied ? 1 : 1 - alpha + 2 / (n + 1) };
  },
});

const shrunk = ({ prediction, y }, size) => ({ predictions: prediction / size, y: y / size });
const share = (flags) => mean([...flags]);

const fitted = (fit, name, generators, { asClass, options, most = 0.04, ...more } = {}) => ({
  name: `${fit}, ${name}`,
  kinds: Object.keys(generators),
  sizes: [120],
  alphas: [0.1],
  trials: 150,
  trial(api, { n, alpha, kind, random }) {
    const { table, fresh } = generators[kind](random, n);
    const model = api[fit](fieldsOf(table, asClass), {
      alpha,
      trees: 6,
      seed: random.below(1e6),
      ...options,
    });
    const test = fieldsOf(fresh, asClass);
    const held = share(model.predict(test).contains(test.y));
    model.dispose();
    return { held, least: 1 - alpha, most: 1 - alpha + most };
  },
  ...more,
});

const classes = {
  asClass: (y) => Math.max(-1, Math.min(1, Math.round(y))),
  most: 0.08,
  trials: 100,
};

/** A long tail of labels, of which the given share occurs once in any table. */
const withNewLabels = (rare) => (random, n) => {
  const row = () => {
    const k = random.below(3);
    return {
      features: [k + 0.3 * random.normal()],
      y: random.uniform() < rare ? `rare ${random.below(1e9)}` : k,
    };
  };
  return { table: times(n, row), fresh: times(200, row) };
};

export const cases = [
  clustered("SplitConformal", shrunk, (api, known, held, alpha) =>
    share(api.SplitConformal.calibrate(known, { alpha }).predict(held).contains(held.y)),
  ),
  clustered("CrossConformal, folds that agree", shrunk, (api, known, held, alpha) => {
    const model = api.CrossConformal.calibrate(
      { ...known, folds: known.clusters.map((id) => Number(id % 2 !== known.clusters[0] % 2)) },
      { alpha },
    );
    const predictions = held.predictions.map((center) => times(model.folds, () => center));
    return share(model.predict({ predictions }).contains(held.y));
  }),
  clustered(
    "RiskControl",
    ({ prediction, y }, size) => ({ scores: Math.abs(y - prediction) / size }),
    (api, { scores, clusters }, held, alpha) => {
      const lambdas = [...new Set([...scores, ...held.scores])].sort((a, b) => a - b);
      const losses = scores.map((score) => lambdas.map((lambda) => Number(score > lambda)));
      const { lambda } = api.RiskControl.calibrate(
        { lambdas, losses, clusters },
        { alpha: alpha + 1e-12 },
      );
      return mean(held.scores.map((score) => Number(score <= lambda)));
    },
    ["smooth", "ties"],
  ),
  {
    name: "ScoreConformal, clusters and delta 0.1",
    kinds: ["smooth"],
    sizes: [30, 100],
    alphas: [0.1, 0.3],
    trials: 2000,
    trial(api, { n, alpha, random }) {
      // A cluster's rows all share one uniform score, so a threshold is its own coverage.
      const rows = times(n, (clusters) =>
        Array(1 + random.below(9)).fill({ clusters, scores: random.uniform() }),
      ).flat();
      const threshold = api.ScoreConformal.calibrate(columnsOf(rows), {
        alpha,
        delta: 0.1,
      }).threshold();
      return { held: Number(threshold >= 1 - alpha), least: 0.9, most: 0.98 };
    },
  },
  fitted("fitRegression", "copied rows", COPIES),
  fitted("fitRegression", "row counters", COUNTERS),
  fitted("fitRegression", "repeated subjects", SUBJECTS),
  fitted("fitRegression", "later dates (an estimate)", DATES, {
    sizes: [400],
    most: 0.09,
    trials: 100,
  }),
  fitted("fitClassification", "copied rows", COPIES, classes),
  fitted("fitClassification", "repeated subjects", SUBJECTS, classes),
  fitted(
    "fitClassification",
    "new labels",
    { "one in 20": withNewLabels(0.05), "one in 3": withNewLabels(0.33) },
    { sizes: [400], alphas: [0.02, 0.1] },
  ),
];
