import { population } from "../questions.js";
import { seeded, times } from "../random.js";

const random = seeded(1);
const numbers = (count) => times(count, random.normal);
const choices = ["A", "B"];
const candidates = [
  { answer: "yes", probability: 0.9 },
  { answer: "no", probability: 0.1 },
];
const note = { model: "small", prompt: "Yes or no?" };
const examples = ["a", 7].flatMap((group) =>
  population(8, (at) => 0.2 * at).draw(15, random, group),
);
const errorRule = [examples, { maxError: 0.4, delta: 0.3, seed: 2, ...note }];
const steps = times(12, (i) => ({ logits: numbers(5), token: i % 5, group: "a" }));
const responses = times(12, () =>
  numbers(3).map((confidence) => ({ confidence, correct: confidence > -0.5 })),
);
const claimData = { responses, groups: times(12, () => "a") };
const step = { token: "A", logprob: -0.5, top_logprobs: [{ token: "B", logprob: -1 }] };
const chat = { choices: [{ index: 0, logprobs: { content: [step] } }] };

const calibrated = (
  name,
  makeArgs,
  call,
  useArgs,
  use = (model, ...args) => model[call](...args),
) => ({
  name,
  make: (api, ...args) => api[name.split(" ")[0]].calibrate(...args),
  makeArgs,
  use: (_, model, ...args) => use(model, ...args),
  // Only a tensor's last position is read.
  lenient: /logits\.data\.0$/,
  useArgs,
});

const reader = (name, useArgs) => ({
  name,
  use: (api, _, ...args) => api[name.split(" ")[0]](...args),
  // JSON turns -Infinity into null, and only the answer's own step is read.
  lenient: /logprob(\.\d)?$|index$/,
  useArgs,
});

export const specimens = [
  calibrated("AnswerGate", errorRule, "decide", [candidates, { group: "a", ...note }]),
  calibrated("AnswerGate set rule", [examples, { alpha: 0.4, maxSetSize: 2 }], "decide", [
    candidates,
    { group: 7 },
  ]),
  calibrated("AnswerGate summary", errorRule, "summary", [{ group: 7 }], (gate, options) => [
    gate.summary(options),
    gate.threshold(options),
    gate.promise,
    gate.curve,
    gate.warnings,
  ]),
  calibrated(
    "AnswerGate on samples",
    [
      times(12, () => ({ candidates: [{ ...candidates[0], samples: 10 }], truth: "yes" })),
      { maxError: 0.4 },
    ],
    "decide",
    [[{ ...candidates[0], samples: 9 }]],
  ),
  calibrated("AnswerGate score", errorRule, "score", [examples.slice(0, 3)]),
  calibrated("TokenSets", [steps, { alpha: 0.3, nonEmpty: true }], "predict", [
    { logits: { data: Float32Array.from(numbers(10)), dims: [1, 2, 5] }, groups: ["a"] },
    { alpha: 0.5 },
  ]),
  calibrated("TokenSets score", [steps], "score", [steps.slice(0, 2)]),
  calibrated(
    "TokenSets logitsProcessor",
    [steps],
    "logitsProcessor",
    [{ alpha: 0.5, group: "a" }],
    (sets, options) =>
      [
        ...sets.logitsProcessor(options)([], { data: Float32Array.of(0, 1, 2, 3, 4), dims: [1, 5] })
          .data,
      ].map(String),
  ),
  calibrated("ClaimFilter", [claimData, { alpha: 0.3 }], "filter", [
    numbers(4).map((confidence) => ({ confidence })),
    { group: "a", alpha: 0.4 },
  ]),
  calibrated("ClaimFilter score", [claimData], "score", [claimData]),
  reader("fromLogprobs", [chat, { choices, position: 0 }]),
  reader("fromLogprobs of a stream", [[chat, chat], { after: "A", perToken: true }]),
  reader("fromJsonLogprobs", [
    ['{"a":"', "A", '","b":', "1", "}"].map((token) => ({ token, logprob: -0.5 })),
    { choices: { a: choices } },
  ]),
  reader("fromLogits", [numbers(5), { choices, tokenIds: [0, [2, 3]] }]),
  reader("fromSamples", [
    ["a", "", { name: "f", arguments: "{}" }],
    { normalize: (sample) => sample },
  ]),
  reader("fromCompletions", [
    [
      { text: "a", logprob: [-1, -2] },
      { text: "b", logprob: -3 },
    ],
    { perToken: false },
  ]),
  reader("fromConfidence", ["a", 0.5]),
];
