// No Python library has these methods, so each job is set against the plain JavaScript that an app
// would otherwise hold. Those baselines check no input.
import { average, matrix } from "../inputs.js";

const rowsOf = (rows) =>
  rows.dims
    ? Array.from({ length: rows.dims[0] }, (_, i) =>
        Array.from(rows.data.subarray(i * rows.dims[1], (i + 1) * rows.dims[1])),
      )
    : rows;

/** An app already has its objects, so they are made once and outside the timing. */
function objects(make) {
  const made = new WeakMap();
  return (data) => {
    if (!made.has(data)) {
      const noise = rowsOf(data.noise);
      made.set(
        data,
        rowsOf(data.values).map((row, i) => make(row, noise[i])),
      );
    }
    return made.get(data);
  };
}

const dataOf = (columns) => (rows, random) => ({
  values: matrix(rows, columns, random.normal),
  noise: matrix(rows, columns, random.normal),
});
const quantile = (scores) =>
  Float64Array.from(scores).sort()[Math.ceil((scores.length + 1) * 0.9) - 1] ?? Infinity;
const meanOf = (values) => [average(values.map(Number))];

const graded = (skill) => (row, noise) =>
  row.map((confidence, k) => ({ confidence, correct: 2 * confidence + noise[k] > -skill(k) }));
const questionsOf = objects((...row) => ({ stages: graded((stage) => stage)(...row) }));
const runsOf = objects((...row) => ({ steps: graded(() => 2)(...row) }));
const queriesOf = objects((row, noise) => ({
  passages: row.map((score, k) => {
    const relevant = k === 0 && noise[0] > -1;
    return { relevant, score: score + (relevant ? 3 : 0) };
  }),
}));

const bestOf = (passages) => Math.max(...passages.map(({ score }) => score));

/** A routing set by hand, which ends at the first stage that is fairly sure. */
const routeByHand = (stages) => stages.find(({ confidence }) => confidence > 0.5) ?? stages.at(-1);

/** It searches no routings, and its one fixed sequence of tests is only approximate. */
function plainCascade(questions) {
  const ends = questions.map(({ stages }) => routeByHand(stages));
  let [least, wrong, count] = [Infinity, 0, 0];
  for (const { confidence, correct } of ends.sort((a, b) => b.confidence - a.confidence)) {
    wrong += Number(!correct);
    if (++count < ends.length / 5) continue;
    if (wrong > 0.1 * count - 1.645 * Math.sqrt(0.09 * count)) break;
    least = confidence;
  }
  return least;
}

export const jobs = [
  {
    name: "Cascade, 3 stages",
    large: 100_000,
    data: dataOf(3),
    calibrate: (api, data) =>
      api.Cascade.calibrate(questionsOf(data), { costs: [0, 1, 10], deferCost: 50 }),
    predict: (_, cascade, data) =>
      questionsOf(data).map(({ stages }) => cascade.decide(stages).action === "answer"),
    answer: meanOf,
    // The routings differ, so they agree only on roughly how much to answer.
    tolerance: { large: 0.15, thousand: 0.2, one: 1 },
    baseline: {
      name: "plain JavaScript, routed by hand",
      calibrate: (_, data) => plainCascade(questionsOf(data)),
      predict: (_, least, data) =>
        questionsOf(data).map(({ stages }) => routeByHand(stages).confidence >= least),
      answer: meanOf,
    },
  },
  {
    name: "TrajectoryGate, 10 steps",
    large: 100_000,
    data: dataOf(10),
    calibrate: (api, data) => api.TrajectoryGate.calibrate(runsOf(data)),
    predict: (_, gate, data) =>
      runsOf(data).map(
        ({ steps }) => steps.filter((step) => gate.decide(step).action === "answer").length,
      ),
    answer: meanOf,
    baseline: {
      name: "plain JavaScript",
      calibrate: (_, data) =>
        quantile(
          runsOf(data).map(({ steps }) =>
            Math.max(...steps.filter((step) => !step.correct).map((step) => step.confidence)),
          ),
        ),
      predict: (_, least, data) =>
        runsOf(data).map(({ steps }) => steps.filter((step) => step.confidence > least).length),
      answer: meanOf,
    },
  },
  {
    name: "PassageFilter, 50 passages",
    large: 20_000,
    data: dataOf(50),
    calibrate: (api, data) => api.PassageFilter.calibrate(queriesOf(data)),
    predict: (_, filter, data) =>
      queriesOf(data).map(({ passages }) => filter.filter(passages).kept.length),
    answer: meanOf,
    baseline: {
      name: "plain JavaScript",
      calibrate: (_, data) =>
        quantile(
          queriesOf(data)
            .map(({ passages }) => bestOf(passages) - bestOf(passages.filter((p) => p.relevant)))
            .filter(Number.isFinite),
        ),
      predict: (_, gap, data) =>
        queriesOf(data).map(({ passages }) => {
          const best = bestOf(passages);
          const kept = passages.filter(({ score }) => best - score <= gap);
          return kept.sort((a, b) => b.score - a.score).length;
        }),
      answer: meanOf,
    },
  },
];
