// Trackers of many streams and levels. Here n is the length of each stream. Every stream and level
// must keep its bound, so a trial reports the one that is furthest from its target.
import { adversariesOf, LEVEL_ADVERSARIES, playLevels } from "../../support/nested-levels.js";
import { times } from "../../support/random.js";
import { ADVERSARIES, ALLOWED_EXCESS } from "../../support/streams.js";

const SETTINGS = [["auto"], ["aci", 0.05], ["dtaci"], ["pid"], ["decay", 0.5]];

/** From the largest shares of the allowed room that were used, by too few and too many misses. */
const verdict = (under, over) => ({ held: over > under ? -over : under, least: -1, most: 1 });

const nested = (method, gamma) => ({
  name: `AdaptiveConformal, ${method}, nested levels`,
  kinds: adversariesOf(method),
  sizes: [2500],
  alphas: [0.05, 0.3],
  trials: 5,
  exact: true,
  trial(api, { n, alpha, kind, random }) {
    const alphas = [2 * alpha, 1.2 * alpha, alpha];
    const delay = random.below(2) * random.below(30);
    const options = { steps: n, delay, lost: random.below(2) / 4, random };
    const { under, over, crossed } = playLevels(api, { method, gamma, alphas }, kind, options);
    return verdict(under, crossed > 0 ? Infinity : over);
  },
});

const STEPS = 3;

/** One series is under attack, one is volatile, and one starts late. */
const manyStreams = (method, gamma) => ({
  name: `AdaptiveConformal, ${method}, many series and steps`,
  kinds: Object.keys(ADVERSARIES).filter((kind) => method !== "decay" || kind !== "unbounded"),
  sizes: [1500],
  alphas: [0.1, 0.3],
  trials: 5,
  exact: true,
  trial(api, { n, alpha, kind, random }) {
    const tracker = new api.AdaptiveConformal({ method, gamma, alpha });
    const outcomes = {
      attacked: (q, t) => ADVERSARIES[kind](q, t, random),
      volatile: (q, t) => LEVEL_ADVERSARIES.volatile([q], t, random),
      late: (q, t) => ADVERSARIES["just inside"](q, t, random),
    };
    const streams = Object.keys(outcomes).map((series) => ({
      series,
      paths: [],
      counts: times(STEPS, () => ({ steps: 0, misses: 0 })),
    }));
    let [under, over] = [0, 0];
    for (let t = 0; t < n; t++) {
      for (const { series, paths, counts } of streams.slice(0, t < n / 3 ? 2 : 3)) {
        const prediction = times(STEPS, () => 0);
        if (paths.length === 0) {
          const y = times(50, () => times(STEPS, random.uniform));
          tracker.warmStart({
            series: y.map(() => series),
            predictions: y.map(() => prediction),
            y,
          });
        }
        paths.push(tracker.predict({ series, prediction }));
        for (const [delay, count] of counts.entries()) {
          const path = paths.at(-1 - delay);
          if (!path || random.below(10) === 0) continue;
          const y = outcomes[series](path.empty[delay] ? -Infinity : path.upper[delay], t);
          tracker.update(path, y, { step: delay + 1 });
          count.misses += path.empty[delay] || y > path.upper[delay];
          const steps = ++count.steps;
          const used =
            (count.misses - alpha * steps) / ALLOWED_EXCESS[method]({ alpha, gamma, steps, delay });
          [under, over] = [Math.max(under, -used), Math.max(over, used)];
        }
      }
    }
    tracker.dispose();
    return verdict(under, over);
  },
});

export const cases = SETTINGS.flatMap((entry) => [nested(...entry), manyStreams(...entry)]);
