import { seeded, times } from "../random.js";

const random = seeded(1);
const limit = { maxError: 0.4, delta: 0.3, seed: 2 };
const graded = times(24, (i) => ({ confidence: random.normal(), correct: i % 8 > 0 }));
const candidatesAt = (probability) => [{ answer: "yes", probability }];
const pool = times(80, (i) => ({
  candidates: candidatesAt(random.uniform()),
  group: i % 2 ? "a" : 7,
}));

const gate = (name, examples, useArgs, options = limit) => ({
  name: `AnswerGate ${name}`,
  make: (api, ...args) => api.AnswerGate.calibrate(...args),
  makeArgs: [examples, options],
  use: (_, made, ...args) => [made.decide(...args), made.summary(), made.promise, made.weights],
  useArgs,
});

function label(labeller, count, given) {
  for (let i = 0; i < count && labeller.next() !== undefined; i++)
    labeller.add(labeller.next(), given);
  return labeller;
}

const labeller = (name, questions, options, given) => ({
  name,
  make: (api, ...args) => label(api.AnswerGate.labeller(...args), 3, given),
  makeArgs: [questions, options],
  use(_, made, own) {
    const finished = label(made, Infinity, own).finish();
    return [made.labelled, finished.summary(), finished.groups, finished.model, finished.curve];
  },
  useArgs: [given],
  // A truth may be a number or any JSON data.
  lenient: /truth/,
});

/** Frees what it has made if the first observation is refused. */
function begun(watcher, ...first) {
  try {
    watcher.observe(...first);
    return watcher;
  } catch (error) {
    watcher.dispose();
    throw error;
  }
}

const audited = times(6, (i) => ({ correct: i % 2 > 0, labelProbability: 0.5 + i / 10 }));

export const specimens = [
  gate("graded", graded, [{ confidence: 0.3 }]),
  gate(
    "with signals",
    graded.map(({ correct }) => ({
      candidates: candidatesAt(random.uniform()),
      correct,
      signals: { votes: Number(correct) + random.normal() },
    })),
    [candidatesAt(0.9), { signals: { votes: 2 } }],
  ),
  gate(
    "with unequal labels",
    graded.map((example) => ({ ...example, labelProbability: example.confidence > 0 ? 0.5 : 1 })),
    [{ confidence: 0.3 }],
    { ...limit, minLabelProbability: 0.5 },
  ),
  labeller("GateLabeller", pool, { ...limit, budget: 50, model: "small" }, { truth: "yes" }),
  labeller(
    "GateLabeller graded",
    graded.map(({ confidence }) => ({ confidence })),
    { ...limit, budget: 12 },
    { correct: true },
  ),
  {
    name: "ErrorMonitor",
    make: (api, options, past) => begun(new api.ErrorMonitor(options), past),
    makeArgs: [{ maxError: 0.2, delta: 0.3, minLabelProbability: 0.5 }, audited],
    use: (_, monitor, answers) => monitor.observe(answers),
    useArgs: [audited],
  },
  {
    name: "DriftAlarm with unequal labels",
    make: (api, options) =>
      begun(new api.DriftAlarm(options), [3, 1, 2], { labelProbability: [1, 1, 1] }),
    makeArgs: [{ minLabelProbability: 0.5, reference: [1, 2] }],
    use: (_, alarm, ...args) => alarm.observe(...args),
    useArgs: [[4, 5, 6], { labelProbability: [0.5, 1, 0.7] }],
  },
];
