import { sum, times } from "../../support/random.js";
import { CLASS_KINDS, classRow, REGRESSION_KINDS, regressionRow } from "../hard-data.js";
import { rotate } from "../rotation.js";

const flag = (random, chance) => Number(random.uniform() < chance);
const oneHot = (index, count) => times(count, (i) => Number(i === index));

/** Rows of a basis. No column is negative, so each is a reweighting that the promise covers. */
const DESIGNS = {
  overlapping: (random) => [flag(random, 0.5), flag(random, 0.6), flag(random, 0.3)],
  continuous: (random) => [random.uniform(), random.normal() ** 2, flag(random, 0.5)],
  collinear(random) {
    const [region, x] = [oneHot(random.below(2), 2), random.below(3)];
    return [...region, ...oneHot(random.below(2), 2), x, 0.1 * x + 0.7 * region[0], 3];
  },
  "an empty group": (random) => [flag(random, 0.5), 0, flag(random, 0.5)],
  "a row outside the span": (random, row) => [flag(random, 0.5), flag(random, 0.5), +(row === 0)],
  "unlike units": (random) => [1.7e12 + 1e7 * random.below(9), 1e-9 * flag(random, 0.5)],
};

/**
 * The reweighting that comes closest to breaking its promise, from either side. Without ties, only
 * the rows that the plane passes through can be covered beyond the promise.
 */
function worstColumn(rows, covered, alpha, { tied = true, sides = 1, within = () => [1] } = {}) {
  const columns = rows.map((row) => {
    const own = [1, ...row.basis].map((value) => value * (row.weights ?? 1));
    return within(row).flatMap((inside) => own.map((value) => value * inside));
  });
  const corners = sides * (rows[0].basis.length + 1);
  const trials = times(columns[0].length, (k) => {
    const weights = columns.map((row) => row[k]);
    const total = sum(weights);
    const held = sum(weights.filter((_, i) => covered[i])) / total;
    const most = tied ? 2 : 1 - alpha + (corners * Math.max(...weights)) / total;
    return { held, least: 1 - alpha, most, total };
  }).filter(({ total }) => total > 0);
  const room = ({ held, least, most }) => Math.min(held - least, most - held);
  return trials.reduce((worst, trial) => (room(trial) < room(worst) ? trial : worst));
}

const shared = { sizes: [1, 9, 19, 59], trials: 10, exact: true };

const regression = (name, kinds, read, extra = () => ({}), options = {}) => ({
  name: `SplitConformal, basis${name}`,
  kinds,
  ...shared,
  trial(api, { n, alpha, kind, random }) {
    const [design, data] = read(kind);
    const rows = times(n + 1, (row) => {
      const { prediction, y } = regressionRow(data, random);
      return { predictions: prediction, y, basis: DESIGNS[design](random, row), ...extra(random) };
    });
    const covered = rotate(rows, (all) => api.SplitConformal.calibrate(all, { alpha, ...options }));
    return worstColumn(rows, covered, alpha, {
      tied: data !== "smooth",
      sides: options.sides ? 2 : 1,
      within: ({ groups = 0 }) => oneHot(groups, 2),
    });
  },
});

const designs = Object.keys(DESIGNS);
const two = ["overlapping", "continuous"];
const smooth = (design) => [design, "smooth"];

const classifier = (name, kinds, options) => ({
  name: `ConformalClassifier, basis${name}`,
  kinds,
  ...shared,
  trials: 5,
  trial(api, { n, alpha, kind, random }) {
    const rows = times(n + 1, () => ({
      ...(kind === "a single class"
        ? { ...classRow("smooth", random), y: 2 }
        : classRow(kind, random)),
      basis: DESIGNS.overlapping(random),
    }));
    const calibrate = (data) => api.ConformalClassifier.calibrate(data, { alpha, ...options });
    const within = options.byClass ? ({ y }) => oneHot(y, 5) : undefined;
    return worstColumn(rows, rotate(rows, calibrate), alpha, { within });
  },
});

export const cases = [
  regression("", designs, smooth),
  regression(" with ties", designs, (design) => [design, "ties"]),
  regression(" of groups on hard data", REGRESSION_KINDS, (kind) => ["overlapping", kind]),
  regression(" of numbers on hard data", REGRESSION_KINDS, (kind) => ["continuous", kind]),
  regression(", equal-tailed", two, smooth, undefined, { sides: "equal-tailed" }),
  regression(", weighted", two, smooth, (random) => ({ weights: Math.exp(random.normal()) })),
  regression(" within groups", two, smooth, (random) => ({ groups: flag(random, 0.3) })),
  classifier("", [...CLASS_KINDS, "a single class"], {}),
  classifier(", aps", ["smooth", "very sure"], { score: "aps" }),
  classifier(" by class", ["smooth", "ties", "a single class"], { byClass: true }),
  {
    name: "ScoreConformal, basis with infinite scores",
    kinds: designs,
    ...shared,
    trial(api, { n, alpha, kind, random }) {
      const rows = times(n + 1, (row) => {
        const basis = DESIGNS[kind](random, row);
        const chances = basis[0] > 0.5 ? [0.85, 0.02, 0.13] : [0.2, 0.1, 0.7];
        return { basis, scores: [-Infinity, Infinity, random.below(9)][random.pick(chances)] };
      });
      const covered = rows.map((row, i) => {
        const others = rows.toSpliced(i, 1);
        const data = { scores: others.map((r) => r.scores), basis: others.map((r) => r.basis) };
        const model = api.ScoreConformal.calibrate(data, { alpha });
        return row.scores <= model.threshold({ basis: row.basis });
      });
      return worstColumn(rows, covered, alpha);
    },
  },
  {
    name: "ScoreConformal, p-values with a basis",
    kinds: two,
    ...shared,
    sizes: [9, 39],
    trials: 5,
    trial(api, { n, alpha, kind, random }) {
      const rows = times(n + 1, () => ({ basis: DESIGNS[kind](random), scores: random.normal() }));
      const covered = rows.map((row, i) => {
        const others = rows.toSpliced(i, 1);
        const data = { scores: others.map((r) => r.scores), basis: others.map((r) => r.basis) };
        const model = api.ScoreConformal.calibrate(data);
        return model.pValues({ scores: [row.scores], basis: [row.basis] })[0] > alpha;
      });
      return worstColumn(rows, covered, alpha);
    },
  },
  {
    name: "ScoreConformal, basis with clusters",
    kinds: ["overlapping"],
    sizes: [20, 60],
    alphas: [0.3],
    trials: 4000,
    trial(api, { n, alpha, kind, random }) {
      // Clusters with low scores are large, so counting rows would cover too few new clusters.
      const data = { scores: [], basis: [], clusters: [] };
      for (let cluster = 0; cluster < n; cluster++) {
        const [basis, level] = [DESIGNS[kind](random), random.uniform()];
        for (let row = 0; row < (level < 0.5 ? 6 : 1); row++) {
          data.scores.push(level * (1 + basis[0]));
          data.basis.push(basis);
          data.clusters.push(cluster);
        }
      }
      const basis = [1, ...DESIGNS[kind](random).slice(1)];
      const threshold = api.ScoreConformal.calibrate(data, { alpha }).threshold({ basis });
      const held = Math.min(1, Math.max(0, threshold / 2));
      return { held, least: 1 - alpha, most: 1 - alpha + 8 / (n + 1) };
    },
  },
];
