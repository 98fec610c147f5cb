// Simulated questions for cascades, whose true error and cost are known for every routing.
import { times } from "./random.js";

/**
 * Equally likely kinds of question. `stagesOf(hardness, kind)` gives each stage's confidence and
 * chance of error, for a hardness from 0 to 1.
 */
export function questionKinds(count, stagesOf) {
  const kinds = times(count, (kind) => stagesOf((kind + 0.5) / count, kind));
  const replies = kinds.map((stages) => stages.map(([confidence]) => ({ confidence })));
  return {
    draw: (n, random) =>
      times(n, () => ({
        stages: kinds[random.below(count)].map(([confidence, error]) => ({
          confidence,
          correct: random.uniform() >= error,
        })),
      })),
    /** The true share answered, error among the answers, and mean cost. */
    under(cascade, deferCost = 0) {
      let [answered, wrong, cost] = [0, 0, 0];
      kinds.forEach((stages, kind) => {
        const decision = cascade.decide(replies[kind]);
        cost += decision.cost + (decision.action === "defer" ? deferCost : 0);
        if (decision.action === "defer") return;
        answered++;
        wrong += stages[decision.stage][1];
      });
      return { share: answered / count, error: wrong / Math.max(answered, 1), cost: cost / count };
    },
  };
}

/** A number from 0 to 1 that has nothing to do with a kind's hardness. */
const scatter = (kind, stage) => (kind * [0.618034, 0.414214, 0.732051][stage]) % 1;
const three = (make) => (hardness, kind) =>
  times(3, (stage) => make(hardness, stage, scatter(kind, stage)));

/** Hard cases at a limit. Most keep many routings just above it. */
export const cascadePopulations = {
  "informative confidence": (limit) =>
    questionKinds(
      100,
      three((hardness, stage, noise) => [
        -hardness - 0.3 * noise,
        Math.min(1, ((9 - 3 * stage) * limit * (hardness + 0.3 * noise) ** 2) / 1.2),
      ]),
    ),
  "three tied levels": (limit) =>
    questionKinds(
      3,
      three((hardness, stage) => [-hardness, (2.42 - 0.2 * stage) * limit * hardness]),
    ),
  "one tied level": (limit) => questionKinds(1, () => times(3, () => [1, 1.01 * limit])),
  "confidence that says nothing": (limit) =>
    questionKinds(
      100,
      three((_, __, noise) => [noise, 1.01 * limit]),
    ),
  "confident errors": (limit) =>
    questionKinds(
      100,
      three((_, __, noise) => [noise, noise > 0.9 ? 3 * limit : 0.8 * limit]),
    ),
  // Alone, the later stages look fine at any confidence.
  "later stages fail on what is passed on": (limit) =>
    questionKinds(
      100,
      three((hardness, stage, noise) =>
        stage === 0
          ? [-hardness, hardness < 0.6 ? 0.6 * limit : 0.9]
          : [noise, hardness < 0.6 ? 0 : 1.8 * limit],
      ),
    ),
};
