import * as api from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, seeded, softmax, times } from "../../support/random.js";
import { METHODS, replayed, residuals } from "../../support/streams.js";

const { AdaptiveConformal, memoryUsage } = api;
const oneToNine = times(9, (i) => i + 1);
const warmed = (options) =>
  new AdaptiveConformal({ method: "aci", ...options }).warmStart(residuals(oneToNine));

/** For each kind of input: its options, one step with its outcome, and steps as a history. */
const feeds = {
  points: {
    step: (random) => [
      { prediction: random.normal(), scale: 1 + random.uniform() },
      3 * random.normal(),
    ],
    history: (steps, y) => ({
      predictions: steps.map((s) => s.prediction),
      scales: steps.map((s) => s.scale),
      y,
    }),
  },
  bands: {
    options: { sides: "equal-tailed", range: [-20, 20] },
    step: (random) => [{ lower: -random.uniform(), upper: random.normal() }, 3 * random.normal()],
    history: (steps, y) => ({
      lower: steps.map((s) => s.lower),
      upper: steps.map((s) => s.upper),
      y,
    }),
  },
  classes: {
    options: { score: "aps", classes: ["a", "b", "c"] },
    step: (random) => [{ logits: times(3, random.normal) }, "abc"[random.below(3)]],
    history: (steps, y) => ({ logits: steps.map((s) => s.logits), y }),
  },
  scores: {
    step: (random) => [undefined, Math.round(5 * random.normal())],
    history: (_, scores) => ({ scores }),
  },
};

describe.each(METHODS)("%s", (method) => {
  describe.each(Object.keys(feeds))("on %s", (name) => {
    const { options, step, history } = feeds[name];
    const random = seeded(1);
    const rows = times(700, () => step(random));
    const create = () => new AdaptiveConformal({ method, ...options });

    test("replay equals stepping, and update says what the set covered", () => {
      const tracker = create();
      const covered = [];
      const stepped = rows.map(([data, y]) => {
        const issued = tracker.predict(data);
        covered.push(Number(tracker.update(issued, y)));
        const { id, stamp: _, ...set } = issued;
        return set.labels ?? set.threshold ?? set;
      });
      const y = rows.map((row) => row[1]);
      const other = create();
      const sets = other.replay(
        history(
          rows.map((row) => row[0]),
          y,
        ),
      );
      expect([...sets]).toEqual(stepped);
      expect([...(sets.contains?.(y) ?? sets.map((q, i) => y[i] <= q))]).toEqual(covered);
      expect(other.toJSON()).toEqual(tracker.toJSON());
      expect(tracker.status.coverage).toBeCloseTo(mean(covered), 12);
    });

    test("a restored tracker continues bit for bit, with late and missing feedback", () => {
      const run = (interrupt) => {
        const order = seeded(2);
        const waiting = [];
        let tracker = create();
        const log = rows.map(([data, y], t) => {
          if (t % 97 === 0) tracker = interrupt(tracker);
          const issued = tracker.predict(data);
          if (t % 10 !== 0) waiting.push([issued.id, y]);
          if (waiting.length > 5) tracker.update(...waiting.splice(order.below(6), 1)[0]);
          return issued;
        });
        return [log, tracker.toJSON()];
      };
      expect(run(reopened)).toEqual(run((tracker) => tracker));
    });
  });

  test("stays a number on scores of every magnitude", () => {
    const random = seeded(3);
    const scores = times(5000, () => (random.below(3) - 1) * 10 ** (random.below(621) - 321));
    const tracker = new AdaptiveConformal({ method });
    expect(tracker.replay({ scores }).some(Number.isNaN)).toBe(false);
    expect(reopened(tracker).predict()).toEqual(tracker.predict());
  });
});

test("is the whole line until there are enough scores, and says so", () => {
  const tracker = new AdaptiveConformal();
  const sets = tracker.replay(residuals([...oneToNine, 1]));
  expect([...sets.upper].map(Number.isFinite)).toEqual([...times(9, () => false), true]);
  expect(sets.warnings[0].message).toMatch("at least 9 scores");
  expect(tracker.warnings).toEqual([]);
  expect(new AdaptiveConformal({ method: "aci", window: 5 }).warnings[0].message).toMatch(
    "window holds 5",
  );
});

test("a warm start gives the split conformal interval and counts no steps", () => {
  const tracker = warmed();
  expect(tracker.predict({ prediction: 1 })).toMatchObject({
    id: 1,
    lower: -8,
    upper: 10,
    empty: false,
  });
  expect(tracker.status).toEqual({ steps: 0, misses: 0, coverage: undefined, pending: 1 });
});

test("one-sided bounds, scales and a range", () => {
  expect(warmed({ sides: "upper" }).predict({ prediction: 0, scale: 2 })).toMatchObject({
    lower: -Infinity,
    upper: 18,
  });
  expect(warmed({ sides: "lower" }).predict({ prediction: 0 })).toMatchObject({
    lower: 1,
    upper: Infinity,
  });
  expect(warmed({ range: [0, 10] }).predict({ prediction: 3 })).toMatchObject({
    lower: 0,
    upper: 10,
  });
  expect(warmed({ sides: "equal-tailed", alpha: 0.2 }).predict({ prediction: 0 })).toMatchObject({
    lower: 1,
    upper: 9,
  });
});

test.each(["symmetric", "lower", "upper"])(
  "ACI at level 1 gives an empty %s set that misses",
  (sides) => {
    const tracker = new AdaptiveConformal({ alpha: 0.5, gamma: 1, sides });
    tracker.update(tracker.predict({ prediction: 0 }), 0);
    const issued = tracker.predict({ prediction: 7 });
    expect(issued).toMatchObject({ id: 2, lower: 7, upper: 7, empty: true });
    expect(tracker.update(issued, 7)).toBe(false);
  },
);

test("an outcome on a bound is covered, however the bound was rounded", () => {
  const random = seeded(4);
  const tracker = new AdaptiveConformal({ gamma: 1e-6 }).warmStart(
    residuals(times(100, random.normal)),
  );
  for (let t = 0; t < 300; t++) {
    const issued = tracker.predict({
      prediction: 1000 * random.normal(),
      scale: 0.1 + random.uniform(),
    });
    expect(tracker.update(issued, t % 2 ? issued.lower : issued.upper)).toBe(true);
  }
});

test("late feedback is judged against the set that was issued", () => {
  const tracker = warmed();
  const early = tracker.predict({ prediction: 0 });
  tracker.replay(residuals(times(50, () => 100)));
  expect(tracker.predict({ prediction: 0 }).upper).toBeGreaterThan(50);
  expect(tracker.update(early.id, 50)).toBe(false);
});

test("feedback is taken once, and only for what was issued", () => {
  const tracker = warmed();
  const [first, second] = times(2, () => tracker.predict({ prediction: 0 }));
  tracker.update(first, 1);
  tracker.forget(second);
  expectRefusal(() => tracker.update(first, 1), "already had its feedback");
  expectRefusal(() => reopened(tracker).update(second.id, 1), "already had its feedback");
  for (const id of [0, 3, 1.5, NaN]) expectRefusal(() => tracker.update(id, 1), "id", "issued");
  expect(tracker.status).toMatchObject({ steps: 1, pending: 0 });
});

test("past maxPending the oldest prediction is dropped, with a warning", () => {
  const tracker = new AdaptiveConformal({ maxPending: 3 });
  for (let t = 0; t < 10; t++) tracker.predict({ probabilities: [0.7, 0.3] });
  expectRefusal(() => tracker.update(7, 0), "dropped");
  expect(tracker.toJSON().state.labels.awaited).toHaveLength(3);
  expect(tracker.update(8, 0)).toBe(true);
  expect(tracker.warnings.at(-1)).toMatchObject({ code: "pending-dropped" });
});

test("a bad observation is refused and leaves the state as it was", () => {
  const tracker = warmed({ method: "auto", range: [-1e308, 1e308] });
  const issued = tracker.predict({ prediction: 0 });
  const before = JSON.stringify(tracker);
  for (const y of [NaN, Infinity, null, "1", undefined, 1e301, 1.5e308])
    expectRefusal(() => tracker.update(issued, y), "y");
  expectRefusal(() => tracker.predict({ prediction: NaN }), "prediction");
  expectRefusal(() => tracker.predict({ predictions: [1] }), "predictions");
  expectRefusal(() => tracker.predict({ prediction: 1, scale: 0 }), "scale");
  expectRefusal(() => tracker.predict({ prediction: 1, upper: 2 }), "not both");
  expectRefusal(() => tracker.predict({ lower: 1, upper: 2 }), "follows predictions");
  const long = times(50_000, () => 1).with(49_999, NaN);
  expectRefusal(() => tracker.replay(residuals(long)), "y, row 49999", "NaN");
  expectRefusal(() => tracker.warmStart({ predictions: [1, 2], y: [1] }), "y", "length 2");
  expect(JSON.stringify(tracker)).toBe(before);
  expect(tracker.update(issued, 0)).toBe(true);
});

test("a bad row of classes or scores leaves the state as it was", () => {
  const tracker = new AdaptiveConformal();
  const fresh = JSON.stringify(tracker);
  expectRefusal(() => tracker.predict({ probabilities: [70, 30] }), "probabilities");
  expectRefusal(
    () => tracker.replay({ scores: times(50_000, () => 1).with(49_999, Infinity) }),
    "row 49999",
  );
  expect(JSON.stringify(tracker)).toBe(fresh);
  const issued = tracker.predict({ probabilities: softmax([1, 2]) });
  const before = JSON.stringify(tracker);
  expectRefusal(() => tracker.update(issued, 2), "y", "column index");
  expectRefusal(() => tracker.predict({ probabilities: [0.2, 0.3, 0.5] }), "2 columns");
  expect(JSON.stringify(tracker)).toBe(before);
});

test("options that would be ignored are refused", () => {
  expectRefusal(() => new AdaptiveConformal({ method: "auto", gamma: 0.1 }), "gamma");
  expectRefusal(() => new AdaptiveConformal({ window: 1e7 }), "window", "1000000");
  expectRefusal(() => new AdaptiveConformal({ sides: "upper" }).predict(), "sides");
  expectRefusal(() => replayed(api, { score: "aps" }, residuals([1])), "score");
});

test("memory stays flat over 10 million steps, and with feedback that never comes", () => {
  const random = seeded(5);
  const data = residuals(Float64Array.from({ length: 100_003 }, random.normal));
  const tracker = new AdaptiveConformal({ maxPending: 1000 });
  const round = () => {
    tracker.replay(data);
    for (let t = 0; t < 2000; t++) tracker.predict({ prediction: 0 });
    return memoryUsage().inUse;
  };
  const usage = times(100, round);
  expect(Math.max(...usage) - usage[1]).toBeLessThan(50_000);
  expect(tracker.status.coverage).toBeCloseTo(0.9, 4);
  tracker.dispose();
  tracker.dispose();
  expectRefusal(() => tracker.predict({ prediction: 0 }), "disposed");
});

test("refuses an alpha for one call, and learns nothing from that call", () => {
  const tracker = warmed();
  const before = JSON.stringify(tracker);
  expectRefusal(() => tracker.predict({ prediction: 0 }, { alpha: 0.01 }), "alpha", "constructor");
  expectRefusal(() => tracker.replay(residuals([1]), { alpha: 0.5 }), "alpha", "constructor");
  expect(JSON.stringify(tracker)).toBe(before);
});
