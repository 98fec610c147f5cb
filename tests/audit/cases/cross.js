// Clustered classes, cross-conformal label sets and CQR, and a basis in the table fits.
import { columnsOf, mean, times } from "../../support/random.js";
import { CLASS_KINDS, classRow, REGRESSION_KINDS, regressionRow } from "../hard-data.js";
import { exactRank, rotate } from "../rotation.js";

const TEST_ROWS = 40;

/** With an empty class, the last. "one class" has only the first. */
function unevenRow(kind, random) {
  const y = kind === "one class" ? 0 : random.below(11);
  const own = random.uniform() ** (1 + (y % 3));
  const p = kind === "ties" ? Math.round(4 * own) / 4 : own;
  return { probabilities: times(12, (k) => (k === y ? p : (1 - p) / 11)), y };
}

/**
 * Each cluster's rank is known, and a row of a class is covered as often as its score is within
 * the threshold. So a trial has no noise but that of the threshold.
 */
const clustered = (name, pick) => ({
  name: `ClusteredClassifier, ${name}`,
  kinds: ["smooth", "ties", "one class"],
  sizes: [9, 100],
  alphas: [0.3, 0.5],
  trials: 1500,
  trial(api, { n, alpha, kind, random }) {
    const data = columnsOf(times(n, () => unevenRow(kind, random)));
    const model = api.ClusteredClassifier.calibrate(data, { alpha, seed: random.below(1e6) });
    const clusters = model.classClusters;
    const seen = times(kind === "one class" ? 1 : 11, (label) => label);
    const chosen = pick(seen.map((label) => clusters[label]));
    const members = seen.filter((label) => clusters[label] === chosen);
    const least = 1 - model.threshold({ label: members[0] });
    const edge = Math.max(0, kind === "ties" ? least - 1 / 8 : least);
    const held = mean(members.map((label) => 1 - edge ** (1 / (1 + (label % 3)))));
    // The p-value of a score above all others is 1 / (count + 1).
    const [worst] = model.pValues({ probabilities: [times(12, () => 0)] });
    const count = Math.round(1 / worst[members[0]]) - 1;
    if (kind === "ties") return { held, least: 1 - alpha, most: 1 };
    const share = exactRank(count, alpha) / (count + 1);
    return { held, least: share, most: share };
  },
});

/** When the folds' models agree, a cross-conformal method is its split one, whose rank is known. */
const agreeing = (name, split, kinds, makeRow, spread, options) => ({
  name: `${name}${options ? " by class" : ""}, folds that agree`,
  kinds,
  sizes: [1, 4, 9, 19],
  trials: 5,
  exact: true,
  trial(api, { n, alpha, kind, random }) {
    const rows = times(n + 1, () => makeRow(kind, random));
    const count = Math.min(n, 3);
    const covered = rotate(rows, (data) => {
      const folds = times(n, (i) => i % count);
      const model = api[name].calibrate({ ...data, folds }, { alpha, ...options });
      return { predict: (fresh) => model.predict(spread(fresh, count)) };
    });
    const most = mean(rotate(rows, (data) => api[split].calibrate(data, { alpha, ...options })));
    return {
      held: mean(covered),
      least: Math.max(most, options ? 1 - alpha : exactRank(n, alpha) / (n + 1)),
      most,
    };
  },
});

const labelledRow = (kind, random) =>
  kind === "one class" ? { ...classRow("smooth", random), y: 0 } : classRow(kind, random);
const everyFold = (fresh, count) => ({ folds: times(count, () => fresh) });

function bandRow(kind, random) {
  const { prediction, y, spread } = regressionRow(kind, random);
  return { lower: prediction - spread, upper: prediction + spread, y };
}

/**
 * The bound for a fold a row holds for any model, however unstable, and for every set of n + 1
 * rows. Here the model without two rows is a random draw, so they meet in a random tournament.
 */
const tournament = (name, draw, covers) => ({
  name: `${name}, an unstable model (1 - 2 alpha)`,
  kinds: ["smooth", "ties"],
  sizes: [4, 9, 19],
  trials: 10,
  exact: true,
  trial(api, { n, alpha, kind, random }) {
    const value = () => (kind === "ties" ? random.below(3) / 2 : random.uniform());
    // A few rows are always the worse of a pair, which is what makes the bound tight.
    const odd = random.below(n / 2);
    const outputs = times(n + 1, (i) =>
      times(n + 1, () => draw(value() / 2 + (i < odd ? 0 : 0.5))),
    );
    const covered = outputs.map((own, i) =>
      covers(
        api,
        outputs.toSpliced(i, 1).map((other) => other[i]),
        own.toSpliced(i, 1),
        alpha,
      ),
    );
    return { held: mean(covered), least: 1 - 2 * alpha, most: 1 };
  },
});

const TABLE_LABELS = {
  smooth: (x, random) => random.pick(x > 0 ? [0.7, 0.2, 0.1] : [0.1, 0.4, 0.5]),
  "one class": () => "only",
  "ever new labels": (_, random) => Math.floor(random.uniform() ** -1.5),
};

const fitted = (fit, method, kinds, makeRow) => ({
  name: `${fit}, ${method} (1 - 2 alpha)`,
  kinds,
  sizes: [10, 40],
  alphas: [0.1, 0.3],
  trials: 100,
  trial(api, { n, alpha, kind, random }) {
    const draw = (rows) => columnsOf(times(rows, () => makeRow(kind, random)));
    const model = api[fit](draw(n), { alpha, method, trees: 6, model: "forest" });
    const { features, y } = draw(TEST_ROWS);
    const held = mean([...model.predict({ features }).contains(y)]);
    model.dispose();
    return { held, least: 1 - 2 * alpha, most: kind === "smooth" ? 1 - alpha / 3 : 1 };
  },
});

/** Two overlapping groups, a collinear column, and a category that the table has only once. */
const withBasis = (fit, kinds, target) => ({
  name: `${fit}, a basis of named columns`,
  kinds,
  sizes: [120],
  alphas: [0.3],
  trials: 500,
  trial(api, { n, alpha, kind, random }) {
    const row = (a = random.uniform() < 0.3) => {
      const b = random.uniform() < 0.5;
      const y = (1 + 4 * a + b) * random.normal();
      return { features: { a, notA: !a, b: b ? "yes" : "no" }, y: target(y, kind) };
    };
    const table = times(n, () => row());
    table[0].features.b = "once";
    const options = { alpha, trees: 3, leafSize: 99, model: "forest", basis: ["a", "notA", "b"] };
    const model = api[fit](columnsOf(table), { ...options, seed: random.below(1e6) });
    const { features, y } = columnsOf(times(TEST_ROWS, () => row(true)));
    const held = mean([...model.predict({ features }).contains(y)]);
    model.dispose();
    return { held, least: 1 - alpha, most: kind === "smooth" ? 1 - alpha / 2 : 1 };
  },
});

export const cases = [
  withBasis("fitRegression", ["smooth", "ties"], (y, kind) =>
    kind === "ties" ? Math.round(y / 2) : y,
  ),
  withBasis(
    "fitClassification",
    ["ties", "one class"],
    (y, kind) => kind === "ties" && Math.abs(y) > 3,
  ),
  clustered("the easiest cluster", (clusters) => Math.min(...clusters)),
  clustered("the hardest cluster", (clusters) => Math.max(...clusters)),
  ...[undefined, { byClass: true }].map((options) =>
    agreeing(
      "CrossClassifier",
      "ConformalClassifier",
      [...CLASS_KINDS, "one class"],
      labelledRow,
      everyFold,
      options,
    ),
  ),
  agreeing("CrossCQR", "CQR", REGRESSION_KINDS, bandRow, ({ lower, upper }, count) => ({
    lower: [times(count, () => lower[0])],
    upper: [times(count, () => upper[0])],
  })),
  tournament(
    "CrossClassifier",
    (fit) => [fit, 1 - fit],
    (api, probabilities, own, alpha) =>
      api.CrossClassifier.calibrate({ probabilities, y: own.map(() => 0) }, { alpha })
        .predict({ folds: own.map((row) => ({ probabilities: [row] })) })
        .contains([0])[0],
  ),
  tournament(
    "CrossCQR",
    (fit) => fit - 0.7,
    (api, upper, own, alpha) =>
      api.CrossCQR.calibrate(
        { lower: upper.map((end) => end - 1), upper, y: own.map(() => 0) },
        { alpha },
      )
        .predict({ lower: [own.map((end) => end - 1)], upper: [own] })
        .contains([0])[0],
  ),
  fitted("fitRegression", "cross-cqr", ["smooth", "discrete", "heavy tails"], (kind, random) => {
    const { prediction, y, spread } = regressionRow(kind, random);
    return { features: [prediction, spread], y };
  }),
  fitted("fitClassification", "cv+", Object.keys(TABLE_LABELS), (kind, random) => {
    const x = random.normal();
    return { features: [x], y: TABLE_LABELS[kind](x, random) };
  }),
];
