// No Python library has these methods, so each job is set against the plain JavaScript that an app
// would otherwise hold. Those baselines check no input.
import { average, eachRow, matrix, readingEach, rowOf } from "../inputs.js";

const objects = (make) => (data) =>
  eachRow(data.values, (row, i) => make(Array.from(row), rowOf(data.noise, i)));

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

const confidenceOf = ({ confidence }) => confidence;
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
    unlike: true,
    data: dataOf(3),
    objects: questionsOf,
    floor: readingEach(({ stages }) => stages, confidenceOf),
    calibrate: (api, data) => api.Cascade.calibrate(data, { costs: [0, 1, 10], deferCost: 50 }),
    predict: (_, cascade, data) =>
      data.map(({ stages }) => cascade.decide(stages).action === "answer"),
    answer: meanOf,
    // The routings differ, so they agree only on roughly how much to answer.
    tolerance: { large: 0.15, thousand: 0.2, one: 1 },
    baseline: {
      name: "plain JavaScript, routed by hand",
      calibrate: (_, data) => plainCascade(data),
      predict: (_, least, data) =>
        data.map(({ stages }) => routeByHand(stages).confidence >= least),
      answer: meanOf,
    },
  },
  {
    name: "TrajectoryGate, 10 steps",
    large: 100_000,
    data: dataOf(10),
    objects: runsOf,
    floor: readingEach(({ steps }) => steps, confidenceOf),
    calibrate: (api, data) => api.TrajectoryGate.calibrate(data),
    predict: (_, gate, data) =>
      data.map(({ steps }) => steps.filter((step) => gate.decide(step).action === "answer").length),
    answer: meanOf,
    baseline: {
      name: "plain JavaScript",
      calibrate: (_, data) =>
        quantile(
          data.map(({ steps }) =>
            Math.max(...steps.filter((step) => !step.correct).map((step) => step.confidence)),
          ),
        ),
      predict: (_, least, data) =>
        data.map(({ steps }) => steps.filter((step) => step.confidence > least).length),
      answer: meanOf,
    },
  },
  {
    name: "PassageFilter, 50 passages",
    large: 20_000,
    data: dataOf(50),
    objects: queriesOf,
    floor: readingEach(
      ({ passages }) => passages,
      ({ score }) => score,
    ),
    calibrate: (api, data) => api.PassageFilter.calibrate(data),
    predict: (_, filter, data) => data.map(({ passages }) => filter.filter(passages).kept.length),
    answer: meanOf,
    baseline: {
      name: "plain JavaScript",
      calibrate: (_, data) =>
        quantile(
          data
            .map(({ passages }) => bestOf(passages) - bestOf(passages.filter((p) => p.relevant)))
            .filter(Number.isFinite),
        ),
      predict: (_, gap, data) =>
        data.map(({ passages }) => {
          const best = bestOf(passages);
          const kept = passages.filter(({ score }) => best - score <= gap);
          return kept.sort((a, b) => b.score - a.score).length;
        }),
      answer: meanOf,
    },
  },
];
