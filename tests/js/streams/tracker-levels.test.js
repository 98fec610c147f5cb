import * as api from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { adversariesOf, LEVEL_ADVERSARIES, playLevels } from "../../support/nested-levels.js";
import { seeded, softmax, times } from "../../support/random.js";
import { judge, METHODS, replayed, residuals } from "../../support/streams.js";

const { AdaptiveConformal } = api;
const volatile = (steps, random) =>
  times(steps, (t) => random.normal() * (t % 170 < 140 ? 1 : 12) + (t % 900 < 700 ? 0 : 9));
const crossings = (narrow, wide) =>
  times(narrow.length, (i) => i).filter(
    (i) =>
      narrow.lower[i] < wide.lower[i] ||
      narrow.upper[i] > wide.upper[i] ||
      wide.empty[i] > narrow.empty[i],
  ).length;

test("a warm start gives each level its split conformal interval, in the order given", () => {
  const tracker = new AdaptiveConformal({ method: "aci", alpha: [0.05, 0.5, 0.2] });
  tracker.warmStart(residuals(times(19, (i) => i + 1)));
  const issued = tracker.predict({ prediction: 100 });
  expect(issued).toMatchObject({ lower: [81, 90, 84], upper: [119, 110, 116] });
  expect(tracker.update(issued, 117)).toEqual([true, false, false]);
  expect(tracker.alpha).toEqual([0.05, 0.5, 0.2]);
  expect(reopened(tracker).status).toEqual({
    steps: 1,
    misses: [0, 1, 1],
    coverage: [1, 0, 0],
    pending: 0,
  });
});

test("nested ACI equals a plain implementation, where empty sets and whole spaces clash", () => {
  const [alphas, gamma] = [[0.4137, 0.3071, 0.2213], Math.SQRT2];
  const random = seeded(1);
  const tracker = new AdaptiveConformal({ alpha: alphas, gamma, window: 40 });
  const levels = [...alphas];
  const scores = [];
  let clashes = 0;
  for (let t = 0; t < 4000; t++) {
    const sorted = scores.slice(-40).sort((a, b) => a - b);
    const own = levels.map((a) =>
      a >= 1 ? -Infinity : (sorted[Math.ceil((sorted.length + 1) * (1 - a)) - 1] ?? Infinity),
    );
    const emptied = own.map((q, i) => (q < Infinity && own.includes(-Infinity, i) ? -Infinity : q));
    const expected = own.map((_, level) => Math.max(...emptied.slice(0, level + 1)));
    clashes += own[0] === Infinity && own.includes(-Infinity);
    const issued = tracker.predict();
    expect(issued.threshold).toEqual(expected);
    scores.push(LEVEL_ADVERSARIES["between the first two"](expected, t, random));
    tracker.update(issued, scores[t]);
    for (const i of levels.keys()) levels[i] += gamma * (alphas[i] - (scores[t] > expected[i]));
  }
  expect(clashes).toBeGreaterThan(0);
});

describe.each(METHODS)("%s", (method) => {
  const alpha = [0.5, 0.1, 0.05];
  const y = volatile(3000, seeded(2));

  test.each(["symmetric", "equal-tailed", "lower", "upper"])(
    "nests %s bands, and replay equals stepping across saves",
    (sides) => {
      const options = { method, alpha, sides, range: [-70, 70] };
      const sets = replayed(api, options, residuals(y));
      expect(sets.map((level) => level.alpha)).toEqual(alpha);
      expect([crossings(sets[0], sets[1]), crossings(sets[1], sets[2])]).toEqual([0, 0]);
      let tracker = new AdaptiveConformal(options);
      const stepped = y.map((outcome, t) => {
        const { lower, upper, empty, ...ticket } = tracker.predict({ prediction: 0 });
        if (t % 701 === 0) tracker = reopened(tracker);
        return { lower, upper, empty, covered: tracker.update(ticket, outcome) };
      });
      for (const [level, intervals] of sets.entries()) {
        const column = (name) => Float64Array.from(stepped, (row) => row[name][level]);
        expect([column("lower"), column("upper")]).toEqual([intervals.lower, intervals.upper]);
        expect([...column("empty")]).toEqual([...intervals.empty]);
        expect([...column("covered")]).toEqual([...intervals.contains(y)]);
      }
    },
  );

  test("a list of one level gives that level's own sets", () => {
    const [listed] = replayed(api, { method, alpha: [0.1] }, residuals(y));
    expect(listed.upper).toEqual(replayed(api, { method, alpha: 0.1 }, residuals(y)).upper);
  });
});

test("separate trackers cross on a volatile stream, and nesting costs next to nothing", () => {
  const y = volatile(20_000, seeded(3));
  const apart = [0.1, 0.05].map((alpha) => replayed(api, { alpha }, residuals(y)));
  const nested = replayed(api, { alpha: [0.1, 0.05] }, residuals(y));
  expect(crossings(...apart)).toBeGreaterThan(200);
  expect(crossings(...nested)).toBe(0);
  expect(nested[0].upper).toEqual(apart[0].upper);
  const [alone, together] = [apart, nested].map((sets) => judge(sets[1], y, 100));
  expect(together.coverage).toBeCloseTo(0.95, 2);
  expect(together.score / alone.score).toBeLessThan(1.01);
});

test.each([["auto"], ["aci", 0.02], ["aci", 0.3], ["dtaci"], ["pid"], ["decay", 0.5]])(
  "every level of %s %s meets both bounds at every step, against adversaries",
  (method, gamma) => {
    const runs = adversariesOf(method).flatMap((adversary) =>
      [0, 12].map((delay) =>
        playLevels(api, { method, gamma, alphas: [0.4, 0.35, 0.3] }, adversary, {
          steps: 3000,
          delay,
          lost: delay / 100,
          random: seeded(4),
        }),
      ),
    );
    const worst = (name) => Math.max(...runs.map((run) => run[name]));
    expect(worst("crossed")).toBe(0);
    expect(Math.max(worst("under"), worst("over"))).toBeLessThanOrEqual(1);
    // The adversaries get near the default's bounds, so that a looser nesting would fail.
    if (method === "auto") expect(Math.min(worst("under"), worst("over"))).toBeGreaterThan(0.95);
  },
);

test.each(["lac", "aps"])("label sets by %s are nested, and replay equals stepping", (score) => {
  const random = seeded(5);
  const probabilities = times(6000, (t) =>
    softmax(times(5, () => random.normal() * (t % 300 < 200 ? 1 : 4))),
  );
  const y = probabilities.map((row, t) => (t % 500 < 400 ? random.pick(row) : random.below(5)));
  const options = { score, alpha: [0.1, 0.15] };
  const [wide, narrow] = replayed(api, options, { probabilities, y });
  const tracker = new AdaptiveConformal(options);
  const stepped = probabilities.map((row, t) => {
    const issued = tracker.predict({ probabilities: row });
    tracker.update(issued, y[t]);
    return issued.labels;
  });
  expect(stepped).toEqual(y.map((_, t) => [wide.at(t), narrow.at(t)]));
  expect(stepped.filter(([a, b]) => b.some((label) => !a.includes(label)))).toEqual([]);
  expect(tracker.status.coverage).toEqual(
    [wide, narrow].map((s) => expect.closeTo(1 - s.alpha, 2)),
  );
});

test("the widest level says how many scores are needed", () => {
  const tracker = new AdaptiveConformal({ alpha: [0.01, 0.2] }).warmStart(residuals([1, 2, 3, 4]));
  expect(tracker.predict({ prediction: 0 }).upper.map(Number.isFinite)).toEqual([false, true]);
  expect(tracker.warnings[0].message).toMatch("alpha 0.01 needs at least 99 scores");
});

test.each([
  [[], "1 to 30 levels"],
  [times(31, (i) => (i + 1) / 40), "1 to 30 levels"],
  [[0.1, 0.2, 0.1], "must not repeat"],
  [[0.1, 95], "got 95"],
  [[0.1, undefined], "got undefined"],
])("refuses the levels %j", (alpha, message) => {
  expectRefusal(() => new AdaptiveConformal({ alpha }), "alpha", message);
});

test("30 levels each count their own misses", () => {
  const alpha = times(30, (i) => (i + 1) / 32);
  const tracker = new AdaptiveConformal({ alpha });
  const y = volatile(2000, seeded(6));
  const misses = tracker.replay(residuals(y)).map((sets) => judge(sets, y, 0).misses);
  expect(tracker.status.misses).toEqual(misses);
  for (const [i, count] of misses.entries())
    expect(Math.abs(count - 2000 * alpha[i])).toBeLessThan(101);
});
