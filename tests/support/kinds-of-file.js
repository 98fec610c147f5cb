// A simulated file of each kind that gives a set for each row.
import { chatResponse } from "../browser/files.js";
import { seeded, softmax, times } from "./random.js";

export const PETS = ["cat", "dog", "fox"];
export const random = seeded(3);
export const ROWS = times(1200, () => {
  const [mu, sd] = [5 + random.normal(), 0.3 + random.uniform()];
  const logits = times(3, () => 3 * random.normal());
  const p = softmax(logits);
  const [k, top] = [random.pick(p), p.indexOf(Math.max(...p))];
  return {
    mu,
    sd,
    y: mu + sd * random.normal(),
    logits,
    p,
    k,
    top,
    site: random.uniform() < 0.5 ? "Nord" : "Süd",
  };
});
export const named = (prefix, values, names = [...values.keys()]) =>
  Object.fromEntries(values.map((value, k) => [prefix + names[k], value]));

/** For each task: a file's record, and whether its kind can be guessed. */
export const FILES = {
  predictions: [({ y, mu, sd }) => ({ y_true: y, yPred: mu, "Pred SD": sd }), true],
  quantiles: [({ y, mu, sd }) => ({ Actual: y, q05: mu - sd, q95: mu + sd }), true],
  normal: [({ y, mu, sd }) => ({ observed: y, mean: mu, sigma: sd }), true],
  logNormal: [({ y, mu, sd }) => ({ y: Math.exp(y), mu, sd })],
  studentT: [({ y, mu, sd }) => ({ y, loc: mu, scale: sd, df: 4 }), true],
  laplace: [({ y, mu, sd }) => ({ y, location: mu, scale: sd })],
  mixture: [
    ({ y, mu, sd }) => ({ y, weights: [0.7, 0.3], means: [mu, mu + 9], sds: [sd, sd] }),
    true,
  ],
  manyQuantiles: [({ y, mu, sd }) => ({ y, q90: mu + sd, q50: mu, q10: mu - sd }), true],
  ensemble: [
    ({ y, mu, sd }) => ({
      y,
      ...named(
        "member_",
        times(6, () => mu + sd * random.normal()),
      ),
    }),
    true,
  ],
  probabilities: [({ k, p }) => ({ label: PETS[k], ...named("p_", p, PETS) }), true],
  logits: [({ k, logits }) => ({ label: k, logits }), true],
  candidates: [
    ({ k, p }) => ({
      truth: PETS[k],
      candidates: PETS.map((answer, j) => ({ answer, probability: p[j] })),
    }),
    true,
  ],
  sampled: [
    ({ k, p }) => ({
      truth: PETS[k].toUpperCase(),
      samples: times(30, () => PETS[random.pick(p)]),
    }),
    true,
  ],
  choices: [({ k, p }) => ({ ...named("", p, "ABC"), answer: "ABC"[k] })],
  graded: [({ k, p, top }) => ({ correct: k === top, confidence: p[top] }), true],
  responses: [({ k, p }) => ({ truth: PETS[k], reply: { body: chatResponse(PETS, p) } }), true],
  gradedResponses: [({ k, p, top }) => ({ ...chatResponse(PETS, p), correct: k === top }), true],
  regression: [({ y, mu, site }, id) => ({ id, area: mu, site, price: y }), true],
  classification: [({ k, logits }) => ({ ...named("x", logits), species: PETS[k] }), true],
};
