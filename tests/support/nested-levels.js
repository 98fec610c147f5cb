// What the tests of a tracker's levels share. Levels are listed from the narrowest here.
import { sum } from "./random.js";
import { ADVERSARIES, ALLOWED_EXCESS } from "./streams.js";

/** A score within [0, 1] that the first `count` levels miss and the others cover, if there is one. */
function missing(count, thresholds, random) {
  const clamp = (value) => Math.min(1, Math.max(0, value));
  const [above, atMost] = [thresholds[count - 1] ?? 0, thresholds[count] ?? 1].map(clamp);
  // Never exactly on an end, where scores would tie.
  if (atMost - above < 1e-9) return random.uniform();
  return above + (atMost - above) * random.uniform();
}

/** Each picks a score once it has seen every level's threshold. */
export const LEVEL_ADVERSARIES = {
  // It pushes the narrow sets to grow and the wide ones to shrink.
  "between the first two": (q, _, random) => missing(1, q, random),
  "each gap in turn": (q, step, random) => missing((step >> 9) % (q.length + 1), q, random),
  "inside the widest": (q, step, random) => ADVERSARIES["just inside"](q.at(-1), step, random),
  "outside the widest": (q, step, random) => ADVERSARIES.unbounded(q.at(-1), step, random),
  "outside, then inside": (q, step, random) =>
    step % 2000 < 500
      ? ADVERSARIES["just outside"](q[0], step, random)
      : ADVERSARIES["just inside"](q.at(-1), step, random),
  volatile: (_, step, random) => random.uniform() * (step % 170 < 140 ? 0.02 : 1),
};

/** "decay" promises something only for bounded scores. */
export const adversariesOf = (method) =>
  Object.keys(LEVEL_ADVERSARIES).filter(
    (name) => method !== "decay" || name !== "outside the widest",
  );

/** How far the misses of a level may be under and over alpha T, as docs/streams.md has it. */
export function allowedAtLevel(method, alphas, level, { gamma, steps, delay }) {
  const alone = (alpha, d = delay) => ALLOWED_EXCESS[method]({ alpha, gamma, steps, delay: d });
  const own = alone(alphas[level]);
  if (method === "decay") {
    const both = level === 0 ? own : (level + 1) * alone(alphas[level], 2 * delay);
    return { under: both, over: both };
  }
  const added = (alpha) => (method === "auto" ? alone(alpha) - 100 : 2 * alone(alpha));
  return { under: own + sum(alphas.slice(0, level).map(added)), over: own };
}

/**
 * The largest share of its bound that any level uses at any step, under and over, and how many sets
 * were not nested. Feedback comes `delay` predictions late, and a share `lost` of it never.
 */
export function playLevels(api, { method, gamma, alphas }, adversary, options) {
  const { steps, delay = 0, lost = 0, random } = options;
  const tracker = new api.AdaptiveConformal({ method, gamma, alpha: alphas });
  tracker.warmStart({ scores: Array.from({ length: 50 }, random.uniform) });
  const misses = alphas.map(() => 0);
  const result = { under: 0, over: 0, crossed: 0, misses, steps: 0 };
  const waiting = [];
  for (let step = 0; step < steps + delay; step++) {
    const issued = tracker.predict();
    result.crossed += issued.threshold.some((q, level, all) => q < all[level - 1]);
    waiting.push([issued, LEVEL_ADVERSARIES[adversary](issued.threshold, step, random)]);
    if (step < delay) continue;
    const [oldest, score] = waiting.shift();
    if (random.uniform() < lost) continue;
    tracker.update(oldest, score);
    const settled = { gamma, steps: ++result.steps, delay };
    for (const [level, alpha] of alphas.entries()) {
      misses[level] += score > oldest.threshold[level];
      const excess = misses[level] - alpha * result.steps;
      const { under, over } = allowedAtLevel(method, alphas, level, settled);
      result.under = Math.max(result.under, -excess / under);
      result.over = Math.max(result.over, excess / over);
    }
  }
  tracker.dispose();
  return result;
}
