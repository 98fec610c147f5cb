import { population, populations } from "../../support/questions.js";
import { columnsOf, sum, times } from "../../support/random.js";
import { CLASS_KINDS, classRow } from "../hard-data.js";

/**
 * Holds out each row in turn, and takes the bound that its outcome picks. Among the rows that are
 * given p, exactly the share p must be of the class. `held` is 1 less the mean distance from that.
 */
function calibratedShare(api, rows, column) {
  const keys = Object.keys(rows[0]);
  const excess = new Map();
  rows.forEach((row, i) => {
    const model = api.VennAbers.calibrate(columnsOf(rows.toSpliced(i, 1), keys));
    const { lower, upper } = model.predict(columnsOf([row])).at(0);
    const occurred = row.y === (column ?? 1);
    const bound = occurred ? upper : lower;
    const picked = column === undefined ? bound : bound[column];
    const key = `${row.groups} ${picked}`;
    excess.set(key, (excess.get(key) ?? 0) + Number(occurred) - picked);
  });
  return { held: 1 - sum([...excess.values()].map(Math.abs)) / rows.length, least: 1, most: 1 };
}

const noisy = (scores, random) => ({ scores, y: Number(scores + random.normal() > 0) });

const SCORED_ROWS = {
  smooth: (random) => noisy(random.normal(), random),
  ties: (random) => noisy(random.below(3) - 1, random),
  "one tied level": (random) => noisy(0, random),
  "a model that has it backwards": (random) => {
    const { scores, y } = noisy(random.normal(), random);
    return { scores: -1e290 * scores, y };
  },
  "only negatives": (random) => ({ scores: random.normal(), y: 0 }),
  "only positives": (random) => ({ scores: random.normal(), y: 1 }),
  "rare and empty groups": (random) => ({
    ...noisy(random.normal(), random),
    groups: random.pick([0.8, 0.15, 0.05]),
  }),
};

const DELTA = 0.2;

/** The chance that the most errors that pass the exact test at DELTA are not exceeded. */
function attainedLevel(n, limit) {
  let [mass, level] = [(1 - limit) ** n, 0];
  for (let k = 0; level + mass <= DELTA; k++) {
    level += mass;
    mass *= ((n - k) / (k + 1)) * (limit / (1 - limit));
  }
  return level;
}

/** Scores of the class that the rate is about are uniform on some whole numbers. */
const classRate = (rate, label) => ({
  name: `ThresholdControl, ${rate}`,
  kinds: ["smooth", "ties", "a single class", "none of the class", "a group and an empty one"],
  sizes: [5, 16, 60],
  alphas: [0.1, 0.3],
  trials: 2000,
  trial(api, { n, alpha, kind, random }) {
    const levels = kind === "ties" ? 7 : 2 ** 30;
    const own = kind === "none of the class" ? 0 : n;
    const y = times(own + (kind === "a single class" ? 0 : 10), (i) =>
      i < own ? label : 1 - label,
    );
    const data = { scores: y.map(() => random.below(levels)), y };
    const grouped = kind.includes("group");
    if (grouped) data.groups = y.map(() => "seen");
    const target = label === 1 ? 1 - alpha : alpha;
    const control = api.ThresholdControl.calibrate(data, { [rate]: target, delta: DELTA });
    const held = (grouped ? ["seen", "unseen"] : [undefined]).every((group) => {
      const below = Math.min(Math.max(Math.ceil(control.threshold({ group })) / levels, 0), 1);
      return (label === 1 ? below : 1 - below) <= alpha;
    });
    const least = 1 - attainedLevel(own, alpha);
    return { held: Number(held), least, most: kind === "ties" ? 1 : least };
  },
});

// Here a wrong answer stands for a negative.
const FLAGGED = {
  ...populations,
  "rare positives": (limit) => population(2000, (at) => (at < 0.1 ? 1.01 * limit : 0.99)),
  "rare positives, tied": (limit) => population(20, (at) => (at < 0.15 ? 1.01 * limit : 0.97)),
  "only negatives": () => population(2000, () => 1),
  "only positives": () => population(2000, () => 0),
};

const precision = (name, groups, kinds, sizes) => ({
  name,
  kinds,
  sizes,
  alphas: [0.1, 0.3],
  trials: 500,
  trial(api, { n, alpha, kind, random }) {
    const source = FLAGGED[kind](alpha);
    const rows = (groups ?? [undefined]).flatMap((group) => source.draw(n, random, group));
    const data = {
      scores: rows.map((row) => row.candidates[0].probability),
      y: rows.map((row) => row.truth === "yes"),
      groups: groups && rows.map((row) => row.group),
    };
    const control = api.ThresholdControl.calibrate(data, { precision: 1 - alpha, delta: 0.1 });
    const held = (groups ? [...groups, "unseen"] : [undefined]).every(
      (group) => source.at(control.threshold({ group })).error <= alpha,
    );
    // It may well be safer than it promises. Its power is tested on its own.
    return { held: Number(held), least: 0.9, most: 1 };
  },
});

export const cases = [
  {
    name: "VennAbers",
    kinds: Object.keys(SCORED_ROWS),
    alphas: [0],
    trials: 20,
    exact: true,
    trial: (api, { n, kind, random }) =>
      calibratedShare(
        api,
        times(n + 1, () => SCORED_ROWS[kind](random)),
      ),
  },
  {
    name: "VennAbers, each of several classes",
    kinds: CLASS_KINDS,
    alphas: [0],
    trials: 10,
    exact: true,
    trial: (api, { n, kind, random }) =>
      calibratedShare(
        api,
        times(n + 1, () => classRow(kind, random)),
        random.below(5),
      ),
  },
  precision("ThresholdControl, precision", undefined, Object.keys(FLAGGED), [1, 30, 200, 1000]),
  precision(
    "ThresholdControl, precision by group",
    [..."abcd"],
    ["one tied level", "rare positives"],
    [300],
  ),
  classRate("recall", 1),
  classRate("falsePositiveRate", 0),
];
