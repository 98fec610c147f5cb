import { seeded, times } from "../random.js";

const random = seeded(2);
const reply = (answer, probability) => [{ answer, probability }];
const questions = times(24, (i) => ({
  stages: [
    reply(i % 3 === 0 ? "no" : "yes", i % 3 === 0 ? 0.4 : 0.9),
    { confidence: random.normal(), correct: true },
  ],
  truth: "yes",
}));
const goal = { costs: [1, 5], deferCost: 40, maxError: 0.3, delta: 0.3, seed: 2 };
const runs = times(12, (i) => ({
  steps: times(2, () => ({ candidates: reply("a", random.uniform()), truth: "ab"[i % 2] })),
  group: "a",
}));
const queries = times(16, (i) => ({
  passages: times(2, (j) => ({ score: random.normal(), relevant: i % 3 === j })),
}));

const specimen = (name, makeArgs, call, useArgs) => ({
  name,
  make: (api, ...args) => api[name.split(" ")[0]].calibrate(...args),
  makeArgs,
  use: (_, model, ...args) => model[call](...args),
  useArgs,
});

export const specimens = [
  {
    ...specimen("Cascade", [questions, { ...goal, model: "two", prompt: "Yes?" }], "decide", [
      [reply("no", 0.4), { confidence: 0.5 }],
    ]),
    // A stage that has not been asked is a gap.
    lenient: /^0\.\d$/,
  },
  specimen("Cascade summary", [questions, goal], "summary", []),
  specimen("TrajectoryGate", [runs, { alpha: 0.3 }], "decide", [
    reply("a", 0.99),
    { group: "a", alpha: 0.4 },
  ]),
  specimen("PassageFilter", [queries, { alpha: 0.3 }], "filter", [
    times(3, () => ({ score: random.normal() })),
  ]),
];
