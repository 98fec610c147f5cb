import { times } from "./random.js";

const NOISE_ROWS = 500;

/**
 * A simulated classifier of many classes, right on about three rows in four. The true class's logit
 * stands out from normal noise by a margin that depends on the class, so some are much harder.
 */
export function manyClasses(classes, random) {
  const margins = times(classes, () => 4.2 + 0.8 * random.normal());
  const noise = times(NOISE_ROWS, () =>
    Float32Array.from(times(classes, random.normal), (z) => 2 * z),
  );
  const rowsOf = (y, luck) => {
    const data = new Float32Array(y.length * classes);
    y.forEach((label, row) => {
      data.set(noise[random.below(NOISE_ROWS)], row * classes);
      data[row * classes + label] = 2 * (margins[label] + luck(row));
    });
    return { logits: { data, dims: [y.length, classes] }, y };
  };
  const all = times(classes, (label) => label);
  return {
    draw: (rows) =>
      rowsOf(
        times(rows, () => random.below(classes)),
        random.normal,
      ),
    /**
     * The mean set size and each class's coverage, for each model. All classes meet the same evenly
     * spaced quantiles of luck, so that coverage is measured with little noise.
     */
    measure(models, rounds) {
      const lucks = times(400 * rounds, random.normal).sort((a, b) => a - b);
      const results = models.map(() => ({ size: 0, coverages: all.map(() => 0) }));
      for (let round = 0; round < rounds; round++) {
        const { logits } = rowsOf(all, () => lucks[400 * round + 200]);
        models.forEach((model, m) => {
          const sets = model.predict({ logits });
          sets.contains(all).forEach((held, label) => {
            results[m].coverages[label] += held / rounds;
            results[m].size += sets.sizes[label] / (rounds * classes);
          });
        });
      }
      return results;
    },
  };
}
