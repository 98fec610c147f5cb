import { columnsOf, mean, sum, times } from "../../support/random.js";
import { CLASS_KINDS, classRow, REGRESSION_KINDS, regressionRow } from "../hard-data.js";
import { exactRank, rotate, rotationTrial, shareWithTies } from "../rotation.js";

const point = ({ prediction, y }) => ({ predictions: prediction, y });
const scaled = (row) => ({ ...point(row), scales: row.spread });
const band = ({ prediction, y, spread }) => ({
  lower: prediction - spread,
  upper: prediction + spread,
  y,
});

const regression = (name, method, toRow, options) => ({
  name,
  kinds: REGRESSION_KINDS,
  trials: 10,
  exact: true,
  trial(api, { n, alpha, kind, random }) {
    const rows = times(n + 1, () => toRow(regressionRow(kind, random)));
    return rotationTrial(rows, alpha, (data) => api[method].calibrate(data, { alpha, ...options }));
  },
});

/** For each row, whether its label is in the set whatever its score: the top one, with a draw. */
const isSpared = (rows, { score, randomized = score.endsWith("aps") }) =>
  rows.map(({ probabilities, y }) => randomized && probabilities[y] === Math.max(...probabilities));

/** What a rotation must cover, and may with ties. Spared rows past the threshold add to both. */
function bounds(scores, spared, alpha) {
  const k = exactRank(scores.length - 1, alpha);
  const cut = scores.toSorted((a, b) => a - b)[k - 1];
  const gained = mean(
    scores.map((score, i) => Number(spared[i] === true && score - cut > 1e-8 * cut)),
  );
  return { least: k / scores.length + gained, most: shareWithTies(scores, k) + gained };
}

const classifier = (name, options) => ({
  name: `ConformalClassifier, ${name}`,
  kinds: CLASS_KINDS,
  trials: 10,
  exact: true,
  trial(api, { n, alpha, kind, random }) {
    const rows = times(n + 1, () => classRow(kind, random));
    const calibrate = (data) => api.ConformalClassifier.calibrate(data, { alpha, ...options });
    const scores = [...calibrate(columnsOf(rows)).scores];
    const spared = isSpared(rows, options);
    return { held: mean(rotate(rows, calibrate)), ...bounds(scores, spared, alpha) };
  },
});

/** The cell that comes closest to breaking its own promise, from either side. */
function worstCell(cells, covered, scores, alpha, spared = []) {
  const trials = [...new Set(cells)].map((cell) => {
    const own = (values) => values.filter((_, i) => cells[i] === cell);
    return { held: mean(own(covered)), ...bounds(own(scores), own(spared), alpha) };
  });
  const room = ({ held, least, most }) => Math.min(held - least, most - held);
  return trials.reduce((worst, trial) => (room(trial) < room(worst) ? trial : worst));
}

export const cases = [
  regression("SplitConformal", "SplitConformal", point),
  regression("SplitConformal, scaled", "SplitConformal", scaled),
  regression("SplitConformal, lower bound", "SplitConformal", scaled, { sides: "lower" }),
  regression("SplitConformal, upper bound", "SplitConformal", point, { sides: "upper" }),
  regression("CQR", "CQR", band),
  regression("CQR, scaled", "CQR", band, { scaled: true }),
  {
    name: "SplitConformal, equal-tailed",
    kinds: REGRESSION_KINDS,
    trials: 10,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const rows = times(n + 1, () => point(regressionRow(kind, random)));
      const calibrate = (data) =>
        api.SplitConformal.calibrate(data, { alpha, sides: "equal-tailed" });
      const k = exactRank(n, alpha / 2);
      const side = (sign) =>
        shareWithTies(
          rows.map((row) => sign * (row.y - row.predictions)),
          k,
        );
      return {
        held: mean(rotate(rows, calibrate)),
        least: (2 * k) / (n + 1) - 1,
        most: side(1) + side(-1) - 1,
      };
    },
  },
  {
    name: "SplitConformal, rare groups",
    kinds: REGRESSION_KINDS,
    trials: 10,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const groups = times(n + 1, () => random.pick([0.75, 0.2, 0.04, 0.01]));
      const rows = groups.map((group) => ({
        ...point(regressionRow(kind, random)),
        groups: group,
      }));
      const covered = rotate(rows, (data) => api.SplitConformal.calibrate(data, { alpha }));
      return worstCell(
        groups,
        covered,
        rows.map((row) => Math.abs(row.y - row.predictions)),
        alpha,
      );
    },
  },
  {
    name: "SplitConformal, weighted",
    kinds: REGRESSION_KINDS,
    trials: 10,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const weights = times(n + 1, () => Math.exp(random.normal()));
      const rows = weights.map((weight) => ({
        ...point(regressionRow(kind, random)),
        weights: weight,
      }));
      const covered = rotate(rows, (data) => api.SplitConformal.calibrate(data, { alpha }));
      // Under covariate shift, a row is the test point with a chance in proportion to its weight.
      const share = (chosen) => sum(weights.filter((_, i) => chosen(i))) / sum(weights);
      const scores = rows.map((row) => Math.abs(row.y - row.predictions));
      const upTo = (cut) => share((i) => scores[i] <= cut);
      const cut = scores.toSorted((a, b) => a - b).find((score) => upTo(score) >= 1 - alpha);
      return { held: share((i) => covered[i]), least: 1 - alpha, most: upTo(cut * (1 + 1e-8)) };
    },
  },
  {
    name: "ScoreConformal, delta 0.1",
    kinds: ["smooth"],
    sizes: [10, 30, 100, 400],
    trials: 5000,
    trial(api, { n, alpha, random }) {
      // With uniform scores, a threshold is its own coverage.
      const scores = times(n, random.uniform);
      const threshold = api.ScoreConformal.calibrate({ scores }, { alpha, delta: 0.1 }).threshold();
      // One rank lower must fail more often than delta, or the threshold is needlessly high.
      const lower = Math.max(...scores.filter((score) => score < threshold));
      const held = Number(threshold >= 1 - alpha);
      return { held, least: 0.9, most: held + 0.9 - Number(lower >= 1 - alpha) };
    },
  },
  ...["lac", "aps", "raps", "saps", "topk", "margin"].map((score) => classifier(score, { score })),
  classifier("aps, not randomized", { score: "aps", randomized: false }),
  ...["lac", "aps"].map((score) => ({
    name: `ConformalClassifier, ${score} by class`,
    kinds: CLASS_KINDS,
    trials: 5,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const rows = times(n + 1, () => classRow(kind, random));
      const calibrate = (data) =>
        api.ConformalClassifier.calibrate(data, { alpha, score, byClass: true });
      const all = columnsOf(rows);
      return worstCell(
        all.y,
        rotate(rows, calibrate),
        [...calibrate(all).scores],
        alpha,
        isSpared(rows, { score }),
      );
    },
  })),
];
