import { type Random, seeded, times } from "../../samples/random";
import { alpha, choice, range, seed, type Values } from "../../state/settings";

export const settings = {
  alpha,
  skill: range("Model's skill", 1.3, [0.2, 3, 0.1]),
  boldness: range("Model's confidence", 1.5, [0.3, 3, 0.1], (value) => `${value}×`),
  score: choice("Score", {
    lac: "LAC",
    aps: "APS",
    raps: "RAPS",
    saps: "SAPS",
    topk: "Top-k",
    margin: "Margin",
  }),
  promise: choice("Promise", { overall: "Overall", class: "Each class" }),
  seed,
};

export type Setup = Values<typeof settings>;

export const CLASSES = ["cat", "dog", "fox"];
const SHARES = [0.45, 0.42, 0.13];

export interface Photos {
  probabilities: number[][];
  y: string[];
}

/**
 * The true class gives a stronger signal, and the model weighs that against how common it is. Its
 * probabilities are the true ones at a boldness of 1, which multiplies its logits.
 */
function sample(size: number, { skill, boldness }: Setup, random: Random): Photos {
  const truths = times(size, () => {
    const draw = random.uniform();
    return Number(draw > SHARES[0]) + Number(draw > SHARES[0] + SHARES[1]);
  });
  const probabilities = truths.map((truth) => {
    const odds = SHARES.map(
      (share, k) =>
        (share * Math.exp(skill * (random.normal() + (k === truth ? skill : 0)))) ** boldness,
    );
    return odds.map((value) => value / (odds[0] + odds[1] + odds[2]));
  });
  return { probabilities, y: truths.map((truth) => CLASSES[truth]) };
}

export function simulate(setup: Setup): Record<"calibration" | "heldOut", Photos> {
  return {
    calibration: sample(2000, setup, seeded(setup.seed)),
    heldOut: sample(4000, setup, seeded(setup.seed, 1)),
  };
}
