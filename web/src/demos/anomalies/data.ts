import { type Random, seeded, times } from "../../samples/random";
import { choice, count, range, seed, type Values } from "../../state/settings";

export const settings = {
  level: range("Level", 0.05, [0.01, 0.5, 0.005]),
  faults: range("Faulty parts", 60, [0, 200, 5]),
  sound: count("Sound parts", 2000, [500, 1000, 2000, 5000, 10_000, 20_000]),
  rule: choice("Control", { alpha: "False alarms", fdr: "False discoveries" }),
  score: choice("Score", { knn: "Neighbours", mahalanobis: "Mahalanobis" }),
  seed,
};

export type Setup = Values<typeof settings>;

export const TESTED = 1000;
export const [X, Y] = [
  [-4.5, 4.5],
  [-2.75, 2.75],
];

function soundPart(random: Random): number[] {
  const angle = Math.PI * (0.5 + 0.9 * (random.uniform() - 0.5));
  return [
    2.6 * Math.cos(angle) + 0.18 * random.normal(),
    2.4 * Math.sin(angle) - 1.3 + 0.18 * random.normal(),
  ];
}

function faultyPart(random: Random): number[] {
  return [X, Y].map(([from, to]) => 0.95 * (from + (to - from) * random.uniform()));
}

/** Two measurements of each part. The first `faults` of the new ones are faulty. */
export function simulate({
  faults,
  sound: size,
  seed,
}: Pick<Setup, "faults" | "sound" | "seed">): Record<"sound" | "fresh", number[][]> {
  const [known, sound, faulty] = times(3, (stream) => seeded(seed, stream));
  return {
    sound: times(size, () => soundPart(known)),
    fresh: times(TESTED, (row) => (row < faults ? faultyPart(faulty) : soundPart(sound))),
  };
}
