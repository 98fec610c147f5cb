// No Python library has these methods, so they are timed alone.
import { average, vector } from "../inputs.js";

function data(rows, random) {
  // Engines differ in a logarithm's last bit, and the gate seeds its draws from these values.
  const draw = () => Math.fround(random.normal());
  const [confidences, votes] = [vector(rows, draw), vector(rows, draw)];
  const chance = (i) => 1 / (1 + Math.exp(-1.5 - 1.5 * confidences[i] - votes[i]));
  return { confidences, votes, correct: vector(rows, (i) => Number(random.uniform() < chance(i))) };
}

function objects({ confidences, votes, correct }) {
  const each = (make) =>
    Array.from(confidences, (confidence, i) => make(confidence, correct[i] > 0, i));
  return {
    pool: each((confidence) => ({ confidence })),
    audits: each((_, right) => ({ correct: right })),
    asked: each((confidence, _, i) => ({ confidence, signals: { votes: votes[i] } })),
    signals: each((confidence, right, i) => ({
      confidence,
      correct: right,
      signals: { votes: votes[i] },
    })),
    unequal: each((confidence, right) => ({
      confidence,
      correct: right,
      labelProbability: confidence > 0 ? 0.5 : 1,
    })),
  };
}

const gateJob = (name, calibrate, questions) => ({
  name: `AnswerGate, ${name}`,
  large: 100_000,
  data,
  objects,
  calibrate: (api, given) => calibrate(api.AnswerGate, given),
  predict: (_, gate, given) =>
    given[questions].map((question) => gate.decide(question).action === "answer"),
  answer: (answered) => [average(answered.map(Number))],
});

function label(AnswerGate, { pool, audits }) {
  const labeller = AnswerGate.labeller(pool, { budget: 200 });
  for (let at = labeller.next(); at !== undefined; at = labeller.next())
    labeller.add(at, audits[at]);
  return labeller.finish();
}

export const jobs = [
  gateJob("one signal", (AnswerGate, { signals }) => AnswerGate.calibrate(signals), "asked"),
  gateJob("unequal labels", (AnswerGate, { unequal }) => AnswerGate.calibrate(unequal), "pool"),
  gateJob("labeller", label, "pool"),
  {
    name: "Error monitor",
    large: 100_000,
    sizes: ["thousand", "large"],
    data,
    objects,
    calibrate: (api) => new api.ErrorMonitor(),
    predict(_, monitor, given) {
      const status = monitor.observe(given.audits);
      monitor.dispose();
      return status;
    },
    answer: (status) => [status.errorRate],
  },
];
