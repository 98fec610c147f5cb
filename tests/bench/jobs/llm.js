// No Python library has these methods, so each job is set against the plain JavaScript that an app
// would otherwise hold. Those baselines check no input.
import { average, eachRow, matrix, readingEach, rowOf, vector } from "../inputs.js";

const VOCABULARY = 150_000;
const CHOICES = ["A", "B", "C", "D"];

function softmax(logits, out = new Float64Array(logits.length)) {
  let top = -Infinity;
  for (let i = 0; i < logits.length; i++) if (logits[i] > top) top = logits[i];
  let total = 0;
  for (let i = 0; i < logits.length; i++) {
    out[i] = Math.exp(logits[i] - top);
    total += out[i];
  }
  const share = 1 / total;
  for (let i = 0; i < logits.length; i++) out[i] *= share;
  return out;
}

const quantile = (scores) =>
  Float64Array.from(scores).sort()[Math.ceil((scores.length + 1) * 0.9) - 1];

/** A model that is right about its own uncertainty. */
function logitData(rows, columns, spread, random) {
  const logits = matrix(rows, columns, () => spread * random.normal(), Float32Array);
  return { logits, y: vector(rows, (i) => random.pick(softmax(rowOf(logits, i))), Int32Array) };
}

function tokenJob(vocabulary, more) {
  const buffer = new Float64Array(vocabulary);
  return {
    name: `Token sets, ${vocabulary.toLocaleString("en")} logits`,
    data: (rows, random) => logitData(rows, vocabulary, 6, random),
    calibrate: (api, { logits, y }) =>
      api.TokenSets.calibrate(eachRow(logits, (row, i) => ({ logits: row, token: y[i] }))),
    predict: (_, model, { logits }) =>
      eachRow(logits, (row) => model.predict({ logits: row }).at(0)),
    answer: (sets) => [average(sets.map((set) => set.length))],
    tolerance: 1e-3,
    baseline: {
      name: "plain softmax and threshold",
      calibrate: (_, { logits, y }) =>
        -quantile(eachRow(logits, (row, i) => -softmax(row, buffer)[y[i]])),
      predict: (_, least, { logits }) =>
        eachRow(logits, (row) => {
          const set = [];
          softmax(row, buffer);
          for (let token = 0; token < vocabulary; token++)
            if (buffer[token] >= least) set.push(token);
          return set;
        }),
      answer: (sets) => [average(sets.map((set) => set.length))],
    },
    ...more,
  };
}

const examplesOf = ({ logits, y }) =>
  eachRow(logits, (row, i) => ({
    candidates: Array.from(softmax(row), (probability, k) => ({ answer: CHOICES[k], probability })),
    truth: CHOICES[y[i]],
  }));

const ranked = (candidates) => candidates.toSorted((a, b) => b.probability - a.probability);

function binomialCdf(k, n, p) {
  let logTerm = n * Math.log1p(-p);
  let total = Math.exp(logTerm);
  for (let i = 1; i <= k; i++) {
    logTerm += Math.log(((n - i + 1) / i) * (p / (1 - p)));
    total += Math.exp(logTerm);
  }
  return total;
}

/** The textbook test: one fixed sequence, here in steps of 1% from the top tenth. */
function plainErrorRule(examples) {
  const tops = examples.map(({ candidates, truth }) => {
    const [{ answer, probability }] = ranked(candidates);
    return { probability, wrong: answer !== truth };
  });
  const step = tops.length / 100;
  let [least, wrong] = [Infinity, 0];
  for (const [i, top] of ranked(tops).entries()) {
    wrong += top.wrong;
    if (i + 1 < 10 * step || (i + 1) % step !== 0) continue;
    if (binomialCdf(wrong, i + 1, 0.1) > 0.05) break;
    least = top.probability;
  }
  return least;
}

const shareTrue = (flags) => [average(flags.map(Number))];

const gateJob = (name, options, calibrate, answers, tolerance) => ({
  name: `AnswerGate, ${name}`,
  large: 100_000,
  tolerance,
  data: (rows, random) => logitData(rows, CHOICES.length, 3, random),
  objects: examplesOf,
  floor: readingEach(
    ({ candidates }) => candidates,
    ({ probability }) => probability,
  ),
  calibrate: (api, data) => api.AnswerGate.calibrate(data, options),
  predict: (_, gate, data) =>
    data.map(({ candidates }) => gate.decide(candidates).action === "answer"),
  answer: shareTrue,
  baseline: {
    name: "plain JavaScript",
    calibrate: (_, data) => calibrate(data),
    predict: (_, least, data) => data.map(({ candidates }) => answers(ranked(candidates), least)),
    answer: shareTrue,
  },
});

const responsesOf = ({ confidences, errors }) =>
  eachRow(confidences, (row, i) =>
    Array.from(row, (confidence, k) => ({
      confidence,
      correct: confidence + rowOf(errors, i)[k] > -1,
    })),
  );
const keptCount = (kept) => [average(kept.map((claims) => claims.length))];

/** A reader has nothing to calibrate, and its answer is the mean confidence. */
function readerJob(name, columns, input, read, plain) {
  const steps = (one) => ({
    calibrate: () => true,
    predict: (api, _, data) => data.map((given) => one(given, api)),
    answer: (lists) => [average(lists.map(([top]) => top.probability))],
  });
  return {
    name,
    large: 10_000,
    target: 1,
    tolerance: 1e-5,
    data: (rows, random) => ({ logits: logitData(rows, columns, 1, random).logits }),
    objects: ({ logits }) => eachRow(logits, input),
    ...steps(read),
    baseline: { name: "plain JavaScript", ...steps(plain) },
  };
}

function tally(pairs) {
  const shares = new Map();
  for (const [answer, share] of pairs) shares.set(answer, (shares.get(answer) ?? 0) + share);
  return ranked(Array.from(shares, ([answer, probability]) => ({ answer, probability })));
}

function chatOf(row) {
  const top_logprobs = Array.from(softmax(row), (p, k) => ({
    token: ["", " ", "(", "*", '"'][k >> 2] + CHOICES[k % 4],
    logprob: Math.log(p),
  }));
  return { choices: [{ logprobs: { content: [{ ...top_logprobs[0], top_logprobs }] } }] };
}

export const jobs = [
  tokenJob(VOCABULARY, { large: 100, sizes: ["large"], target: 3 }),
  tokenJob(8000, { large: 2000 }),
  // The two tests differ, so they agree only on roughly how much to answer.
  gateJob("error rule", {}, plainErrorRule, ([top], least) => top.probability >= least, {
    large: 0.03,
    thousand: 0.1,
    one: 1,
  }),
  gateJob(
    "set rule",
    { alpha: 0.1 },
    (examples) =>
      -quantile(
        examples.map(
          ({ candidates, truth }) => -candidates.find(({ answer }) => answer === truth).probability,
        ),
      ),
    ([top, second], least) => top.probability >= least && second.probability < least,
  ),
  {
    name: "ClaimFilter, 10 claims",
    large: 100_000,
    data: (rows, random) => ({
      confidences: matrix(rows, 10, random.normal),
      errors: matrix(rows, 10, random.normal),
    }),
    objects: responsesOf,
    floor: readingEach(
      (claims) => claims,
      ({ confidence }) => confidence,
    ),
    calibrate: (api, data) => api.ClaimFilter.calibrate({ responses: data }),
    predict: (_, filter, data) => data.map((claims) => filter.filter(claims).kept),
    answer: keptCount,
    baseline: {
      name: "plain JavaScript",
      calibrate: (_, data) =>
        quantile(
          data.map((claims) =>
            Math.max(
              ...claims.filter(({ correct }) => !correct).map(({ confidence }) => confidence),
            ),
          ),
        ),
      predict: (_, least, data) =>
        data.map((claims) => claims.filter(({ confidence }) => confidence > least)),
      answer: keptCount,
    },
  },
  readerJob(
    "fromLogprobs, 20 alternatives",
    20,
    chatOf,
    (response, api) => api.fromLogprobs(response, { choices: CHOICES }),
    (response) =>
      tally(
        response.choices[0].logprobs.content[0].top_logprobs.map(({ token, logprob }) => [
          token.replace(/\W/g, "").toUpperCase(),
          Math.exp(logprob),
        ]),
      ),
  ),
  readerJob(
    "fromSamples, 20 samples",
    20,
    (row) => Array.from(row, (x) => String(Math.round(x))),
    (samples, api) => api.fromSamples(samples),
    (samples) => tally(samples.map((sample) => [sample.trim(), 1 / samples.length])),
  ),
  readerJob(
    "fromLogits, 4 choices",
    4,
    (row) => row,
    (logits, api) => api.fromLogits(logits, { choices: CHOICES }),
    (logits) =>
      ranked(
        Array.from(softmax(logits), (probability, k) => ({ answer: CHOICES[k], probability })),
      ),
  ),
  readerJob(
    "fromCompletions, 4 completions",
    4,
    (row) => Array.from(softmax(row), (p, k) => ({ text: CHOICES[k], logprob: Math.log(p) })),
    (completions, api) => api.fromCompletions(completions),
    (completions) =>
      tally(completions.map(({ text, logprob }) => [text.trim(), Math.exp(logprob)])),
  ),
];
