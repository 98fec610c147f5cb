// Rows that have broken conformal libraries.
import { softmax, times } from "../support/random.js";

const regressionKinds = {
  smooth: (centre, noise) => [centre, centre + noise],
  ties: (centre, noise) => [Math.round(centre * 2) / 10, Math.round(centre * 2 + noise * 2) / 10],
  discrete: (centre, noise) => [Math.round(centre) + 0.3, Math.round(centre + noise)],
  "heavy tails": (centre, _, random) => [centre, centre + random.cauchy() ** 3],
  huge: (centre, noise) => [centre * 1e290, (centre + noise) * 1e290],
  tiny: (centre, noise) => [centre * 1e-290, (centre + noise) * 1e-290],
  float32: (centre, noise) => [Math.fround(centre), Math.fround(centre + noise)],
  "useless model": (centre, noise) => [1000, centre + noise],
};

export const REGRESSION_KINDS = Object.keys(regressionKinds);

/** A prediction, an outcome, and a positive spread in the same units. */
export function regressionRow(kind, random) {
  const [prediction, y] = regressionKinds[kind](random.normal(), random.normal(), random);
  const unit = { huge: 1e290, tiny: 1e-290 }[kind] ?? 1;
  const tied = kind === "ties" || kind === "discrete";
  return { prediction, y, spread: unit * (tied ? 0.7 : 0.2 + random.uniform()) };
}

const classKinds = {
  smooth: (logits) => softmax(logits),
  ties: (logits) => softmax(logits).map((p) => Math.floor(p * 5) / 5),
  overconfident: (logits) => softmax(logits.map((logit) => logit * 100)),
  float32: (logits) => Float32Array.from(softmax(logits)),
  "useless model": (logits) => logits.map(() => 1 / logits.length),
  "very sure": (logits) => softmax(logits.map((logit) => logit * 30)),
  "one-hot": (logits) => logits.map((logit) => Number(logit === Math.max(...logits))),
  "many classes": (logits) => softmax(logits),
};

export const CLASS_KINDS = Object.keys(classKinds);

export function classRow(kind, random) {
  const logits = times(kind === "many classes" ? 45 : 5, () => 1.5 * random.normal());
  return { probabilities: classKinds[kind](logits), y: random.pick(softmax(logits)) };
}
