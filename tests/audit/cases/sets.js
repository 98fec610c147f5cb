// The sets themselves, where a right threshold is not enough: searches, shapes, draws and tickets.
import { inPolygons, mixture } from "../../support/densities.js";
import { columnsOf, mean, times } from "../../support/random.js";
import { exactRank, rotate } from "../rotation.js";

/** The share, centre and sd of a second mode, and the factor by which the density is off. */
const SECOND_MODES = {
  "a light spike": (random, dimensions) => [
    0.015,
    2 + random.uniform(),
    dimensions === 1 ? 5e-4 : 0.015,
    1,
  ],
  "a spike too narrow to find": (random) => [0.12, 2 + random.uniform(), 1e-8, 1],
  "a spike, not normalised": (random, dimensions) => [
    0.25,
    2 + random.uniform(),
    dimensions === 1 ? 3e-3 : 0.01,
    4,
  ],
  "a spike too narrow to find, not normalised": (random) => [0.25, 2 + random.uniform(), 1e-8, 4],
  "a mode past the search": (random) => [0.4, 9 + 9 * random.uniform(), 1, 1],
  "a mode past the search, not normalised": (random) => [0.4, 9 + 9 * random.uniform(), 1, 6],
  "a mode past every probe": () => [0.4, 1e12, 1, 1],
};

/**
 * Counts the calibration outcomes that the drawn set holds, which is the rank if it has every
 * piece. `slack` is what drawing may cost.
 */
const searched = (name, dimensions, slack, holdsOf) => ({
  name,
  kinds: Object.keys(SECOND_MODES),
  sizes: [1999],
  alphas: dimensions === 1 ? [0.03, 0.1] : [0.05],
  trials: 5,
  exact: true,
  trial(api, { n, alpha, kind, random }) {
    const { log, draw } = mixture(dimensions, ...SECOND_MODES[kind](random, dimensions));
    const points = times(n, () => draw(random));
    const data = { logDensities: points.map((point) => log(...point)) };
    const held = mean(points.map(holdsOf(api, data, alpha, log)).map(Number));
    const share = exactRank(n, alpha) / n;
    const most = /too narrow|every probe/.test(kind) ? 1 : share + slack;
    return { held, least: share - slack, most };
  },
});

const ERRORS = {
  "unlike units": (random) => [1e5 * random.normal(), random.normal(), 1e-4 * random.normal()],
  "a mostly exact target": (random) => [random.normal(), 1e4 * Number(random.uniform() < 0.15)],
  "an exact target": (random) => [random.normal(), 0],
  "heavy tails": (random) => times(3, random.cauchy),
  counts: (random) => times(2, () => random.below(3)),
};

export const cases = [
  searched("CTI, a hidden mode", 1, 1e-3, (api, data, alpha, log) => {
    const logDensity = (grid) => grid.map((y) => log(y));
    const sets = api.CTI.calibrate(data, { alpha }).predict({
      logDensity,
      length: 1,
      search: [-6, 6],
    });
    return ([y]) => sets.contains([y])[0];
  }),
  searched("JointDensity, a hidden mode", 2, 4e-3, (api, data, alpha, log) => {
    const logDensity = (xs, ys) => xs.map((x, i) => log(x, ys[i]));
    const search = times(2, () => [-5, 5]);
    const { polygons, area } = api.JointDensity.calibrate(data, { alpha })
      .predict({ logDensity, length: 1, search })
      .at(0);
    return (point) => area === Infinity || inPolygons(polygons, point);
  }),
  ...["JointBoxes", "JointEllipsoids"].map((method) => ({
    // Leaving a row out of its own scale errs upward, so only the promise is exact.
    name: `${method}, scales from the calibration rows`,
    kinds: Object.keys(ERRORS),
    sizes: method === "JointBoxes" ? [1, 2, 4, 9, 19, 39, 59] : [1, 2, 4, 9, 19, 39],
    trials: 10,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const rows = times(n + 1, () => ERRORS[kind](random)).map((y) => ({
        predictions: y.map(() => 0),
        y,
      }));
      const held = mean(rotate(rows, (data) => api[method].calibrate(data, { alpha })));
      return { held, least: exactRank(n, alpha) / (n + 1), most: 1 };
    },
  })),
  ...["JointBoxes", "JointEllipsoids"].map((method) => ({
    // Past 1,000 rows a target, the shape comes only from rows that are set aside. The others then
    // score as new rows do, so the sets hold exactly the rank's number of them.
    name: `${method}, scales from rows set aside`,
    kinds: ["unlike units", "heavy tails"],
    sizes: [3001],
    trials: 5,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const y = times(n, () => ERRORS[kind](random));
      const data = { predictions: y.map(() => [0, 0, 0]), y };
      const model = api[method].calibrate(data, { alpha });
      const [kept, all] = [new Set(model.scores), model.score(data)];
      const held = mean([...model.predict(data).contains(y)].filter((_, i) => kept.has(all[i])));
      const share = exactRank(n - 750, alpha) / (n - 750);
      return { held, least: share, most: share };
    },
  })),
  {
    // The model is right on its one-hot rows, so no class has more misses than uncertain rows.
    name: "ConformalClassifier, the worst class on identical rows",
    kinds: ["aps", "raps", "saps"],
    sizes: [600],
    trials: 20,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const rows = times(n, (i) => {
        const [y, share] = [i % 12, i < n / 10 ? random.uniform() : 1];
        return { y, probabilities: times(12, (k) => (k === y ? share : (1 - share) / 11)) };
      });
      const data = columnsOf(rows);
      const model = api.ConformalClassifier.calibrate(data, {
        alpha,
        score: kind,
        seed: random.below(1e9),
      });
      return {
        held: api.coverageByClass(model.predict(data), data.y).worst.coverage,
        least: 0.9,
        most: 1,
      };
    },
  },
  {
    // The copies add nothing, so about half of the n distinct rows calibrate.
    name: "AnomalyDetector, copied rows",
    kinds: ["knn", "mahalanobis"],
    sizes: [120],
    trials: 200,
    trial(api, { n, alpha, kind, random }) {
      const rows = (count) => times(count, () => times(12, random.normal));
      const [distinct, copies] = [rows(n), 2 + random.below(6)];
      const features = times(copies, () => distinct).flat();
      const detector = api.AnomalyDetector.calibrate({ features }, { alpha, score: kind });
      const held = 1 - mean([...detector.detect({ features: rows(100) })]);
      detector.dispose();
      return { held, least: 1 - alpha - 2 / n, most: 1 - alpha + 2 / n };
    },
  },
  {
    // Every outcome is offered to both trackers. Each must count its own, and only those.
    name: "AdaptiveConformal, with another tracker's tickets",
    kinds: ["as issued", "through JSON"],
    sizes: [200],
    trials: 5,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const [own, other] = times(2, () => new api.AdaptiveConformal({ alpha }));
      const passed = (ticket) =>
        kind === "as issued" ? ticket : JSON.parse(JSON.stringify(ticket));
      let covered = 0;
      for (let step = 0; step < n; step++) {
        const [y, far] = [random.normal(), 100 + random.normal()];
        const [mine, theirs] = [own.predict({ prediction: 0 }), other.predict({ prediction: 100 })];
        covered += Number(mine.lower <= y && y <= mine.upper);
        for (const [ticket, outcome] of [
          [theirs, far],
          [mine, y],
        ]) {
          try {
            own.update(passed(ticket), outcome);
          } catch (error) {
            if (!(error instanceof api.CoversetError)) throw error;
          }
        }
        other.update(theirs, far);
      }
      const held = own.status.coverage;
      for (const tracker of [own, other]) tracker.dispose();
      return { held, least: covered / n, most: covered / n };
    },
  },
];
