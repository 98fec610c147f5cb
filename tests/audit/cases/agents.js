import { cascadePopulations } from "../../support/cascades.js";
import { mean, times } from "../../support/random.js";
import { exactRank, shareWithTies } from "../rotation.js";

const CONFIDENCES = {
  ordinary: (random, good) => random.normal() + 2 * Number(good),
  ties: (random) => random.below(3),
  "highest when wrong": (random, good) => random.normal() - 2 * Number(good),
  "huge magnitudes": (random) => 1e300 * random.normal(),
};

const eachHeldOut = (rows, judge) => rows.map((row, i) => judge(rows.toSpliced(i, 1), row));

/** Each query's outcome under a filter calibrated on the others. */
function retrievals(api, { n, alpha, kind, random }) {
  const unanswerable = [0, 0.03, 0.15, 0.6][random.below(4)];
  const queries = times(n + 1, () => {
    const answerable = random.uniform() >= unanswerable;
    return {
      passages: times(random.below(6) + Number(answerable), (i) => {
        const relevant = answerable && (i === 0 || random.uniform() < 0.1);
        return { relevant, score: CONFIDENCES[kind](random, relevant) };
      }),
    };
  });
  const holds = (passages) => passages.some(({ relevant }) => relevant);
  return eachHeldOut(queries, (others, { passages }) => {
    const { action, kept } = api.PassageFilter.calibrate(others, { alpha }).filter(passages);
    return { answerable: holds(passages), held: holds(kept), defers: action === "defer" };
  });
}

const retrievalCase = (name, judge) => ({
  name: `PassageFilter, ${name}`,
  kinds: Object.keys(CONFIDENCES),
  trials: 15,
  exact: true,
  trial: (api, setting) => judge(retrievals(api, setting), setting),
});

const share = (rows, test) => (rows.length === 0 ? 1 : mean(rows.map((row) => Number(test(row)))));

export const cases = [
  {
    name: "Cascade",
    kinds: Object.keys(cascadePopulations),
    sizes: [1, 100, 400],
    alphas: [0.1, 0.3],
    trials: 200,
    trial(api, { n, alpha, kind, random }) {
      const source = cascadePopulations[kind](alpha);
      const options = { costs: [0, 1, 10], deferCost: 50, maxError: alpha, delta: 0.05 };
      const { error } = source.under(api.Cascade.calibrate(source.draw(n, random), options));
      return { held: Number(error <= alpha), least: 0.95, most: 1 };
    },
  },
  {
    name: "TrajectoryGate",
    kinds: Object.keys(CONFIDENCES),
    trials: 10,
    exact: true,
    trial(api, { n, alpha, kind, random }) {
      const runs = times(n + 1, () => {
        // The steps of a run are alike, and hard runs are longer.
        const hardness = random.uniform();
        const steps = times(random.below(2 + 8 * hardness), () => {
          const correct = random.uniform() > hardness / 2;
          return { correct, confidence: CONFIDENCES[kind](random, correct) };
        });
        return { steps };
      });
      const safe = eachHeldOut(runs, (others, { steps }) => {
        const gate = api.TrajectoryGate.calibrate(others, { alpha });
        return steps.every((step) => step.correct || gate.decide(step).action === "defer");
      });
      const k = exactRank(n, alpha);
      const scores = Array.from(api.TrajectoryGate.calibrate(runs).scores, (score) =>
        Math.max(score, -Number.MAX_VALUE),
      );
      return { held: mean(safe.map(Number)), least: k / (n + 1), most: shareWithTies(scores, k) };
    },
  },
  retrievalCase("all queries", (rows, { n, alpha }) => ({
    held: share(rows, ({ held, defers }) => held || defers),
    least: exactRank(n, alpha) / (n + 1),
    most: 1,
  })),
  retrievalCase("answerable queries", (rows, { alpha }) => ({
    held: share(
      rows.filter(({ answerable }) => answerable),
      ({ held }) => held,
    ),
    least: 1 - alpha,
    most: 1,
  })),
  retrievalCase("unanswerable queries", (rows, { alpha }) => {
    const own = rows.filter(({ answerable }) => !answerable);
    const promised = own.length * alpha >= 1;
    return { held: share(own, ({ defers }) => defers), least: promised ? 1 - alpha : 0, most: 1 };
  }),
];
