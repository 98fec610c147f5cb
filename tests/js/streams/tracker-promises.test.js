import * as api from "coverset";
import { describe, expect, test } from "vitest";
import { mean, seeded, softmax, sum, times } from "../../support/random.js";
import {
  ADVERSARIES,
  ALLOWED_EXCESS,
  judge,
  playAgainst,
  replayed,
  residuals,
} from "../../support/streams.js";

const { AdaptiveConformal } = api;

/** The conformal threshold, by sorting. */
function threshold(scores, level) {
  const rank = Math.ceil((scores.length + 1) * (1 - level));
  return level >= 1 ? -Infinity : (scores.toSorted((a, b) => a - b)[rank - 1] ?? Infinity);
}

const shifting = (steps, random) =>
  times(steps, (t) => Math.abs(random.normal()) * (t % 400 < 200 ? 1 : 6));
const expectClose = (actual, expected) => {
  expect(actual.findIndex((x, i) => x !== expected[i] && !(Math.abs(x - expected[i]) < 1e-9))).toBe(
    -1,
  );
};

describe("each method follows its paper", () => {
  const scores = shifting(1500, seeded(1));
  const alpha = 0.1037;
  const recent = (t, window) => scores.slice(Math.max(0, t - window), t);

  test.each([0.00513, 0.0707, 0.913])("ACI at gamma %f, never clipped", (gamma) => {
    let level = alpha;
    const expected = scores.map((score, t) => {
      const q = threshold(recent(t, 120), level);
      level += gamma * (alpha - (score > q));
      return q;
    });
    expect([...replayed(api, { method: "aci", alpha, gamma, window: 120 }, { scores })]).toEqual(
      expected,
    );
    if (gamma > 0.9) expect(expected).toContain(-Infinity);
  });

  test("DtACI, with low regret against its best step size", () => {
    const gammas = times(8, (i) => 0.001 * 2 ** i);
    const eta =
      Math.sqrt(3 / 500) * Math.sqrt((Math.log(8 * 500) + 2) / (alpha * (1 - alpha)) ** 2);
    let levels = gammas.map(() => alpha);
    let weights = gammas.map(() => 1 / 8);
    const regrets = gammas.map(() => 0);
    let squares = 0;
    const expected = scores.map((score, t) => {
      const past = recent(t, 120);
      const beta = (1 + past.filter((s) => s >= score).length) / (past.length + 1);
      const loss = (level) => alpha * (beta - level) - Math.min(0, beta - level);
      const level = sum(levels.map((a, i) => a * weights[i]));
      for (let i = 0; i < 8; i++) regrets[i] += loss(level) - loss(levels[i]);
      squares += sum(levels.map((a, i) => weights[i] * loss(a) ** 2));
      const raw = weights.map((w, i) => w * Math.exp(-eta * loss(levels[i])));
      weights = raw.map((w) => (0.999 * w) / sum(raw) + 0.001 / 8);
      levels = levels.map((a, i) => a + gammas[i] * (alpha - (score > threshold(past, a))));
      return threshold(past, level);
    });
    expect([...replayed(api, { method: "dtaci", alpha, window: 120 }, { scores })]).toEqual(
      expected,
    );
    expect(Math.max(...regrets)).toBeLessThan(
      eta * squares + (Math.log(8 / 0.001) + 0.002 * scores.length) / eta,
    );
  });

  test("conformal PID", () => {
    let [tracked, excess, integral] = [threshold(scores.slice(0, 50), alpha), 0, 0];
    const expected = scores.slice(50).map((score, t) => {
      const q = tracked + integral;
      const window = recent(t + 51, 100);
      const range = Math.max(...window) - Math.min(...window);
      const time = Math.max(t + 1, 3);
      excess += (score > q) - alpha;
      tracked += 0.1 * range * ((score > q) - alpha);
      integral = range * Math.tan((excess * Math.log(time)) / (0.5 * time));
      return q;
    });
    const tracker = new AdaptiveConformal({ method: "pid", alpha }).warmStart({
      scores: scores.slice(0, 50),
    });
    expectClose(tracker.replay({ scores: scores.slice(50) }), expected);
  });

  test("decaying steps", () => {
    let next = threshold(scores.slice(0, 50), alpha);
    const expected = scores.slice(50).map((score, t) => {
      const q = next;
      next += 2 * (t + 1) ** -0.6 * ((score > q) - alpha);
      return q;
    });
    const tracker = new AdaptiveConformal({ method: "decay", alpha, gamma: 2 });
    expectClose(
      tracker.warmStart({ scores: scores.slice(0, 50) }).replay({ scores: scores.slice(50) }),
      expected,
    );
  });
});

test.each([
  ["a hundredfold jump", (t) => (t < 1000 ? 1 : 100)],
  ["a start near zero", (t) => (t < 20 ? 1e-9 : 1)],
])("decaying steps outgrow their first unit after %s", (_, spread) => {
  const random = seeded(3);
  const y = times(5000, (t) => spread(t) * random.normal());
  const { coverage } = judge(replayed(api, { method: "decay" }, residuals(y)), y, 0);
  expect(Math.abs(coverage - 0.9)).toBeLessThan(0.05);
});

describe("against an adversary that sees each set", () => {
  const settings = [["auto"], ["aci", 0.005], ["aci", 0.2], ["dtaci"], ["pid"], ["decay", 0.5]];
  const closest = (method, gamma, adversary, alpha, delay) => {
    const random = seeded(2);
    const tracker = new AdaptiveConformal({ method, gamma, alpha }).warmStart({
      scores: times(50, random.uniform),
    });
    let worst = 0;
    playAgainst(tracker, adversary, { steps: 6000, delay, random }, (steps, misses) => {
      const allowed = ALLOWED_EXCESS[method]({ alpha, gamma, steps, delay });
      worst = Math.max(worst, Math.abs(misses - alpha * steps) / allowed);
    });
    return worst;
  };

  test.each(settings)("%s %s meets its bound at every step", (method, gamma) => {
    const adversaries = Object.keys(ADVERSARIES).filter(
      (name) => method !== "decay" || name !== "unbounded",
    );
    const shares = adversaries.flatMap((adversary) =>
      [0.05, 0.3].flatMap((alpha) =>
        [0, 25].map((delay) => closest(method, gamma, adversary, alpha, delay)),
      ),
    );
    expect(Math.max(...shares)).toBeLessThanOrEqual(1);
    // The adversaries get near the bound, so a looser method would fail.
    expect(Math.max(...shares)).toBeGreaterThan(0.4);
  });
});

describe("the default method", () => {
  const run = (options, y) => replayed(api, options, residuals(y));
  const jump = (seed, size) => {
    const random = seeded(seed);
    return times(1100, (t) => random.normal() * (t < 1000 ? 1 : size));
  };

  test.each([5, 1e6])("recovers when the noise jumps %d times, and is tight before", (size) => {
    const runs = times(200, (seed) => {
      const y = jump(seed, size);
      const sets = run({}, y);
      return { before: judge(sets, y, 100, 1000), after: judge(sets, y, 1000) };
    });
    expect(mean(runs.map(({ after }) => after.misses))).toBeLessThanOrEqual(13);
    expect(sum(runs.map(({ before, after }) => before.infinite + after.infinite))).toBe(0);
    expect(
      Math.abs(mean(runs.map(({ before }) => before.width)) / (2 * 1.644854) - 1),
    ).toBeLessThan(0.03);
  });

  test("recovers as quickly on quantile bands", () => {
    const band = { lower: times(1100, () => -1.645), upper: times(1100, () => 1.645) };
    const misses = times(100, (seed) => jump(seed, 5)).map(
      (y) => judge(replayed(api, {}, { ...band, y }), y, 1000).misses,
    );
    expect(mean(misses)).toBeLessThanOrEqual(13);
  });

  const changes = {
    "a drop in noise": (t, random) => random.normal() * (t < 1000 ? 5 : 1),
    "a shift in mean": (t, random) => random.normal() + (t < 1000 ? 0 : 4),
    "slow drift in noise": (t, random) => random.normal() * (1 + t / 500),
    "slow drift in mean": (t, random) => random.normal() + t / 400,
    "heavy tails": (_, random) =>
      random.normal() / Math.sqrt(mean(times(3, () => random.normal() ** 2))),
  };
  test.each(Object.keys(changes))(
    "is within 3 percent of the better ACI on %s, at any scale",
    (name) => {
      for (const scale of [1e-6, 1e6]) {
        const streams = times(30, (seed) => seeded(seed)).map((random) =>
          times(2000, (t) => scale * changes[name](t, random)),
        );
        const score = (options) => mean(streams.map((y) => judge(run(options, y), y, 100).score));
        const best = Math.min(
          ...[0.005, 0.05].map((gamma) => score({ method: "aci", gamma, window: 500 })),
        );
        expect(score({}) / best).toBeLessThan(1.03);
      }
    },
  );

  test.each([2 ** -900, 2 ** 900])("gives the same sets in units of %d", (unit) => {
    const y = jump(1, 5);
    expect(
      run(
        {},
        y.map((value) => value * unit),
      ).upper,
    ).toEqual(run({}, y).upper.map((end) => end * unit));
  });

  test("shrinks to a point on a constant stretch, and is not caught out when it ends", () => {
    const random = seeded(4);
    const y = times(6200, (t) => (t < 1000 || t >= 6000 ? random.normal() : 0));
    const sets = run({}, y);
    expect(judge(sets, y, 1100, 6000)).toMatchObject({ misses: 0, width: 0 });
    expect(judge(sets, y, 6000, 6100).misses).toBeLessThan(20);
  });

  test("starts from a stream that is constant", () => {
    const random = seeded(5);
    const y = times(3000, (t) => (t < 2000 ? 0 : random.normal()));
    const after = judge(run({}, y), y, 2000, 2200);
    expect(after.infinite).toBe(0);
    expect(after.misses).toBeLessThan(30);
  });

  test("gets over a wild outlier", () => {
    const y = jump(6, 1).with(700, 1e12);
    expect(judge(run({}, y), y, 701, 900).width).toBeLessThan(4);
  });

  test.each([0.5, 0.85, 0.97])(
    "covers, with no empty or infinite set, when a share %f is exact",
    (share) => {
      const random = seeded(7);
      const y = times(20_000, () => (random.uniform() < share ? 0 : random.normal()));
      const sets = run({}, y);
      const { coverage, infinite } = judge(sets, y, 100);
      expect([infinite, sum(sets.empty)]).toEqual([0, 0]);
      expect(Math.abs(coverage - Math.max(0.9, share))).toBeLessThan(0.01);
    },
  );

  test.each([50, 2000])("stays tight when feedback comes in batches of %d", (batch) => {
    const random = seeded(8);
    const tracker = new AdaptiveConformal().warmStart(residuals(times(500, random.normal)));
    const widths = times(40_000 / batch, () => {
      const issued = times(batch, () => tracker.predict({ prediction: 0 }));
      for (const one of issued) tracker.update(one, random.normal());
      return issued[0].upper;
    });
    expect(tracker.status.coverage).toBeCloseTo(0.9, 2);
    expect(mean(widths)).toBeLessThan(1.645 * 1.1);
  });

  test.each(["lac", "aps", "topk"])("gives label sets about as small as ACI's with %s", (score) => {
    const random = seeded(9);
    const probabilities = times(8000, () => softmax(times(10, () => 2 * random.normal())));
    const y = probabilities.map(random.pick);
    const [auto, aci] = ["auto", "aci"].map((method) =>
      api.evaluate(replayed(api, { method, score }, { probabilities, y }), y),
    );
    expect(auto.coverage).toBeCloseTo(0.9, 2);
    expect(auto.meanSize / aci.meanSize).toBeLessThan(1.03);
  });
});
