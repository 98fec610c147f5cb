import * as api from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { seeded, times } from "../../support/random.js";
import { METHODS, residuals } from "../../support/streams.js";

const { AdaptiveConformal, memoryUsage } = api;
const throughJson = (value) => JSON.parse(JSON.stringify(value));
const ends = ({ lower, upper, empty }) => ({ lower, upper, empty });

/** ACI that has seen errors of 1 to 9 at step 1 of "a", and ten times those at step 2. */
const warmed = (options) =>
  new AdaptiveConformal({ method: "aci", ...options }).warmStart({
    series: "a",
    predictions: times(9, () => [0, 0]),
    y: times(9, (i) => [i + 1, 10 * (i + 1)]),
  });

describe.each(METHODS)("%s", (method) => {
  test("each series and step is bit for bit a tracker of its own, whatever else goes on", () => {
    const random = seeded(1);
    const options = { method, alpha: 0.2, sides: "equal-tailed", window: 30 };
    let tracker = new AdaptiveConformal(options);
    const alone = new Map();
    const aloneAt = (series, step) => {
      const key = `${series} ${step}`;
      if (!alone.has(key)) alone.set(key, new AdaptiveConformal(options));
      return alone.get(key);
    };
    const waiting = [];
    for (let t = 0; t < 1500; t++) {
      if (t % 199 === 0) tracker = reopened(tracker);
      // It starts as one stream, and new series keep coming.
      const series = [undefined, "a", 7, true, "late"][random.below(1 + (t >> 8)) % 5];
      const size = 10 ** String(series).length;
      if (t > 300 && t % 2 === 0) {
        const prediction = times(1 + random.below(3), random.normal);
        const path = tracker.predict({ prediction, series });
        for (const [i, value] of prediction.entries()) {
          const own = aloneAt(series, i + 1).predict({ prediction: value });
          expect([path.lower[i], path.upper[i]]).toEqual([own.lower, own.upper]);
          waiting.push([throughJson(path), { step: i + 1 }, aloneAt(series, i + 1), own, size]);
        }
      } else {
        const step = t > 300 ? 1 + random.below(4) : undefined;
        const issued = tracker.predict({ prediction: 1, scale: 2, series, step });
        const own = aloneAt(series, step ?? 1).predict({ prediction: 1, scale: 2 });
        expect(ends(issued)).toEqual(ends(own));
        waiting.push([issued.id, undefined, aloneAt(series, step ?? 1), own, size]);
      }
      while (waiting.length > 25) {
        const [ticket, which, single, own, spread] = waiting.splice(random.below(25), 1)[0];
        const y = spread * random.normal();
        const fate = random.below(10);
        if (fate > 1) expect(tracker.update(ticket, y, which)).toBe(single.update(own, y));
        if (fate !== 0) continue;
        tracker.forget(ticket, which);
        single.forget(own);
      }
    }
    expect(tracker.series).toEqual(["a", 7, true, "late"]);
    for (const series of tracker.series) {
      for (const step of [1, 2, 3, 4])
        expect(tracker.statusOf({ series, step })).toEqual(aloneAt(series, step).status);
    }
    expect(tracker.statusOf({})).toEqual(tracker.status);
  });

  test("a replay of paths equals running live, where step h is known h rows later", () => {
    const random = seeded(2);
    const options = { method, alpha: [0.3, 0.1] };
    const series = times(400, () => "xyz"[random.below(3)]);
    const predictions = series.map(() => times(3, random.normal));
    const y = series.map(() => times(3, () => (random.below(8) ? 3 * random.normal() : null)));
    const live = new AdaptiveConformal(options);
    const earlier = { x: [], y: [], z: [] };
    const paths = series.map((name, row) => {
      const path = live.predict({ prediction: predictions[row], series: name });
      earlier[name].push([path, y[row]]);
      for (const step of [1, 2, 3]) {
        const [due, outcomes = []] = earlier[name].at(-step) ?? [];
        if (outcomes[step - 1] != null) live.update(due, outcomes[step - 1], { step });
      }
      return path;
    });
    const long = {
      series: series.flatMap((name) => [name, name, name]),
      steps: series.flatMap(() => [1, 2, 3]),
      predictions: predictions.flat(),
      y: y.flat(),
    };
    for (const data of [{ series, predictions, y }, long]) {
      const tracker = new AdaptiveConformal(options);
      for (const [level, sets] of tracker.replay(data).entries())
        expect([...sets.upper]).toEqual(paths.flatMap((path) => path.upper[level]));
      expect(tracker.status.steps).toBe(long.y.filter((value) => value !== null).length);
    }
  });
});

test("a path has an interval for each step, and takes its outcomes as they come", () => {
  const tracker = warmed();
  const path = tracker.predict({ series: "a", prediction: [100, 200, 300] });
  expect(ends(path)).toEqual({
    lower: [91, 110, -Infinity],
    upper: [109, 290, Infinity],
    empty: [false, false, false],
  });
  expect(tracker.update(path, [null, 291])).toEqual([undefined, false]);
  expect(tracker.update(path.id, 109, { step: 1 })).toBe(true);
  expect(tracker.statusOf({ step: 2 })).toEqual({ steps: 1, misses: 1, coverage: 0, pending: 0 });
  expect(tracker.statusOf({ series: "a" })).toMatchObject({ steps: 2, pending: 1 });
  tracker.forget(path);
  expect(tracker.status.pending).toBe(0);
});

test("a prediction on its own may be told its step, and a path must be", () => {
  const tracker = warmed();
  const single = tracker.predict({ series: "a", step: 2, prediction: 0 });
  expect(tracker.update(single, 90, { step: 2 })).toBe(true);
  const path = tracker.predict({ series: "a", prediction: [0, 0] });
  tracker.update(path, [1]);
  expectRefusal(() => tracker.update(path, 1), "is a path");
  expectRefusal(() => tracker.update(path, [1, 1]), "already had its feedback", "got 1");
});

test("rows of a series whose outcomes are missing get sets, and teach nothing", () => {
  const tracker = warmed();
  const sets = tracker.replay({ series: "a", predictions: [0, 0, 0], y: [null, NaN, 1] });
  expect([...sets.upper]).toEqual([9, 9, 9]);
  expect(tracker.status).toMatchObject({ steps: 1, pending: 0 });
});

test("a path of bands takes one scale or one for each step", () => {
  const band = { series: "b", lower: [0, 10], upper: [1, 11] };
  const tracker = new AdaptiveConformal({ method: "aci", alpha: 0.5 });
  tracker.warmStart({ series: ["b"], lower: [[0, 0]], upper: [[0, 0]], y: [[1, 2]] });
  expect(tracker.predict({ ...band, scale: 2 }).upper).toEqual([3, 15]);
  expect(tracker.predict({ ...band, scale: [1, 3] }).lower).toEqual([-1, 4]);
  expect(tracker.predict({ series: "b", lower: 0, upper: 1 }).upper).toBe(2);
});

test("classes and scores have series too", () => {
  const scores = new AdaptiveConformal({ method: "aci", alpha: 0.5 });
  const thresholds = scores.replay({ scores: [1, 20, 3, 40], series: ["a", "b", "a", "b"] });
  expect([...thresholds]).toEqual([Infinity, Infinity, 1, 20]);
  expect(scores.predict({ series: "b" }).threshold).toBeGreaterThanOrEqual(40);

  const topics = new AdaptiveConformal({ method: "aci", alpha: 0.5 });
  const probabilities = [0.9, 0.1];
  topics.warmStart({ probabilities: [probabilities, probabilities], y: [0, 1], series: [1, 2] });
  const tickets = ["1", "2"].map((series) => topics.predict({ probabilities, series }));
  expect(tickets.map(({ labels }) => labels)).toEqual([[0], [0, 1]]);
  topics.drop(2);
  expect(topics.toJSON().state.labels.awaited).toHaveLength(1);
  expect(reopened(topics).update(tickets[0], 1)).toBe(false);
});

test("a new series gets the whole line and a warning, until it has scores of its own", () => {
  const tracker = warmed();
  expect([tracker.warnings, reopened(tracker).warnings]).toEqual([[], []]);
  expect(tracker.predict({ series: "new", prediction: 0 }).upper).toBe(Infinity);
  expect(reopened(tracker).warnings[0].message).toMatch("9 scores for each series and step");
  tracker.drop("new");
  expect(tracker.warnings).toEqual([]);
  const sets = tracker.replay({ ...residuals(times(10, (i) => i)), series: times(10, () => "b") });
  expect(sets.warnings.map(({ code }) => code)).toEqual(["too-few-points"]);
  expect(tracker.warnings).toEqual([]);
});

test("a bad call names what is wrong, and leaves no trace, not even of a new series", () => {
  const tracker = warmed({ range: [-1000, 1000] });
  const path = tracker.predict({ series: "a", prediction: [0, 0, 0] });
  const single = tracker.predict({ series: "a", prediction: 0 });
  tracker.update(path, 1, { step: 3 });
  const before = JSON.stringify(tracker);
  const predict = (data) => () => tracker.predict({ series: "new", prediction: 0, ...data });
  const rows = { series: ["new", "a"], predictions: times(2, () => [0, 0]) };
  const replay = (data) => () => tracker.replay({ ...rows, ...data });
  const long = { predictions: [0, 0], y: [0, 0] };
  for (const [call, ...parts] of [
    [predict({ prediction: [1, NaN] }), "prediction, row 1", "NaN"],
    [predict({ prediction: [] }), "prediction", "steps"],
    [predict({ prediction: undefined }), "prediction", "undefined"],
    [predict({ prediction: [1], step: 2 }), "step", "not both"],
    [predict({ prediction: [1, 2], scale: [1, 0] }), "scale, row 1"],
    [predict({ step: 0 }), "step", "from 1"],
    [predict({ step: 600_000 }), "series times steps times levels", "1200000"],
    [predict({ series: 1.5 }), "series", "1.5"],
    [predict({ series: null }), "series", "null"],
    [() => tracker.update(path, 1), "is a path"],
    [() => tracker.update(path.id + 1, 1), "is a path"],
    [() => tracker.update(path, [1, 5000]), "y, row 1", "5000"],
    [() => tracker.update(path, [1, 1, 1]), "step", "got 3"],
    [() => tracker.update(path, 1, { step: 4 }), "step", "got 4"],
    [() => tracker.update(single, 1, { step: 2 }), "step", "got 2"],
    [() => tracker.forget({ ...path, stamp: 1 }), "another tracker"],
    [
      replay({
        y: [
          [0, 0],
          [0, Infinity],
        ],
      }),
      "y, row 1, column 1",
    ],
    [replay({ y: [[0], [0]] }), "y", "2 columns"],
    [replay({ ...long, steps: [1, 0.5] }), "steps, row 1"],
    [replay({ ...long, y: [0, "1"] }), "y, row 1"],
    [replay({ ...long, series: ["new"] }), "series", "length 2"],
    [replay({ ...long, series: ["new", null] }), "series, row 1"],
    [() => tracker.statusOf({ series: "b" }), "series", '"b"'],
    [() => tracker.drop("b"), "series", '"b"'],
  ])
    expectRefusal(call, ...parts);
  expect(JSON.stringify(tracker)).toBe(before);
  expect(tracker.series).toEqual(["a"]);
});

test("a copied ticket of another series' tracker is refused", () => {
  const [own, other] = [warmed(), warmed()];
  const ticket = throughJson(own.predict({ series: "b", prediction: [1, 2] }));
  other.predict({ series: "c", prediction: [0, 2] });
  expectRefusal(() => other.update(ticket, 1, { step: 2 }), "another tracker");
  expect(reopened(own).update(ticket, 1, { step: 2 })).toBe(true);
});

test("maxPending counts all series, and its default makes room for their paths", () => {
  const tight = warmed({ maxPending: 3 });
  const paths = ["a", "b"].map((series) => tight.predict({ series, prediction: [0, 0] }));
  expect(tight.statusOf({ series: "a" }).pending).toBe(1);
  expect(reopened(tight).update(paths[0], [null, 1])).toEqual([undefined, true]);
  expectRefusal(() => tight.predict({ prediction: [0, 0, 0, 0] }), "maxPending");

  const usual = new AdaptiveConformal({ method: "aci" });
  const prediction = new Float64Array(100);
  for (let t = 0; t < 1200; t++) usual.predict({ series: t % 24, prediction });
  expect(reopened(usual).status.pending).toBe(120_000);
});

test("series that come and go keep the memory flat, and a save continues alike", () => {
  const tracker = new AdaptiveConformal();
  const round = (target, t) => {
    const series = `dropped ${t}`;
    target.warmStart({ ...residuals(times(30, Math.sin)), series: times(30, () => series) });
    const path = target.predict({ series, prediction: [0, 0] });
    if (t % 5 === 4) for (const back of [3, 1, 4, 2]) target.drop(`dropped ${t - back}`);
    if (t % 5 === 2 && t > 5) target.drop(`dropped ${t - 3}`);
    return throughJson(path);
  };
  const usage = times(1000, (t) => round(tracker, t) && memoryUsage().inUse);
  expect(Math.max(...usage) - Math.max(...usage.slice(0, 50))).toBeLessThan(5000);
  const restored = reopened(tracker);
  expect(restored.series).toEqual(["dropped 999"]);
  for (let t = 1000; t < 1010; t++) expect(round(restored, t)).toEqual(round(tracker, t));
  expect(restored.toJSON()).toEqual(tracker.toJSON());
});
