import { readFileSync } from "node:fs";
import { ThresholdControl } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, seeded, sum, times } from "../../support/random.js";

const reference = JSON.parse(readFileSync("tests/js/fixtures/probabilities.json", "utf8"));
const ladder = (count, label) => ({
  scores: times(count, (i) => i + 1),
  y: times(count, () => label),
});

test.each(reference.thresholds)(
  "keeps up with MAPIE at $options",
  ({ options, threshold, exact }) => {
    const { scores, y } = reference;
    const flags = reopened(ThresholdControl.calibrate({ scores, y }, options)).predict({ scores });
    const theirs = Uint8Array.from(scores, (score) => Number(score >= threshold));
    // For precision MAPIE divides delta among all thresholds, which costs it some rows.
    if (options.precision) expect(sum(flags)).toBeGreaterThanOrEqual(sum(theirs));
    else if (options.falsePositiveRate) expect(flags).toEqual(theirs);
    else {
      expect(flags).toEqual(Uint8Array.from(scores, (score) => Number(score >= exact)));
      // MAPIE may allow one miss fewer, and so stop at the next positive down.
      const between = scores.filter((score, row) => y[row] && score > threshold && score < exact);
      expect([threshold <= exact, between]).toEqual([true, []]);
    }
  },
);

test("picks the order statistic that the binomial test allows", () => {
  // P(Binomial(100, 0.1) <= 4) is 0.024, and with 5 it is 0.058.
  const recall = ThresholdControl.calibrate(ladder(100, 1), { recall: 0.9 });
  expect(recall.threshold()).toBe(5);
  expect(recall.predict({ scores: [4.999, 5] })).toEqual(Uint8Array.of(0, 1));
  expect(recall.observed()).toMatchObject({
    positives: 100,
    flagged: 96,
    recall: 0.96,
    precision: 1,
  });
  expect(recall).toMatchObject({
    rate: "recall",
    target: 0.9,
    delta: 0.05,
    certified: true,
    warnings: [],
  });
  const alarms = ThresholdControl.calibrate(ladder(100, 0), { falsePositiveRate: 0.1 });
  expect(alarms.predict({ scores: [96, 96.000000001] })).toEqual(Uint8Array.of(0, 1));
  expect(alarms.observed().falsePositiveRate).toBe(0.04);
});

test.each([
  [{ precision: 0.9 }, 1, Infinity, "nothing"],
  [{ recall: 0.9 }, 1, -Infinity, "every row"],
  [{ falsePositiveRate: 0.1 }, 0, Infinity, "nothing"],
])("%o needs 29 rows of its class, and is safe without them", (options, label, safe, flagged) => {
  expect(ThresholdControl.calibrate(ladder(29, label), options).certified).toBe(true);
  for (const data of [ladder(28, label), ladder(500, 1 - label), ladder(0, label)]) {
    const control = reopened(ThresholdControl.calibrate(data, options));
    expect([control.certified, control.threshold()]).toEqual([false, safe]);
    expect([...control.predict({ scores: [-1e308, 1e308] })]).toEqual(
      times(2, () => Number(safe < 0)),
    );
    const message = expect.stringMatching(`so ${flagged} is flagged. It takes at least 29 `);
    expect(control.warnings).toEqual([{ code: "not-certified", message }]);
  }
});

test("tied scores are flagged together, on the safe side", () => {
  const data = { scores: times(200, () => 0.5), y: times(200, (i) => i % 2) };
  const flag = (options) => ThresholdControl.calibrate(data, options).predict({ scores: [0.5] })[0];
  const targets = [
    { precision: 0.6 },
    { precision: 0.3 },
    { recall: 0.9 },
    { falsePositiveRate: 0.5 },
  ];
  expect(targets.map(flag)).toEqual([0, 1, 1, 0]);
});

test("ties keep their side when scores are floats in only one of the calls", () => {
  // As floats, 0.6 rounds up and 0.7 down.
  const kinds = [Float32Array, Float64Array];
  for (const [known, later] of [kinds, kinds.toReversed()]) {
    for (const score of [0.6, 0.7]) {
      const flags = (label, options) => {
        const data = { scores: new known(50).fill(score), y: times(50, () => label) };
        const control = reopened(ThresholdControl.calibrate(data, options));
        return [...control.predict({ scores: later.of(score - 0.01, score, score + 0.01) })];
      };
      expect(flags(1, { recall: 0.9 })).toEqual([0, 1, 1]);
      expect(flags(1, { precision: 0.9 })).toEqual([0, 1, 1]);
      expect(flags(0, { falsePositiveRate: 0.1 })).toEqual([0, 0, 1]);
    }
  }
});

test("certifies a precision among rare positives, whatever the order of the rows", () => {
  const random = seeded(1);
  const recalls = times(20, () => {
    const y = times(20_000, () => Number(random.uniform() < 0.01));
    const scores = y.map((label) => random.normal() + 3.5 * label);
    const control = ThresholdControl.calibrate({ scores, y }, { precision: 0.9 });
    const reversed = { scores: scores.toReversed(), y: y.toReversed() };
    expect(ThresholdControl.calibrate(reversed, { precision: 0.9 }).threshold()).toBe(
      control.threshold(),
    );
    return control.observed().recall;
  });
  expect(mean(recalls)).toBeGreaterThan(0.3);
});

test("flags every positive of a model that separates the classes", () => {
  const data = { scores: times(1000, (i) => i), y: times(1000, (i) => i >= 800) };
  expect(ThresholdControl.calibrate(data, { precision: 0.9 }).observed().recall).toBe(1);
});

test("keeps its precision over every possible sample of 13 tied rows", () => {
  const [size, precision, delta] = [13, 0.5, 0.25];
  const factorial = (k) => (k < 2 ? 1 : k * factorial(k - 1));
  // Counts of the six cells: three scores, each with a negative and a positive.
  const splits = (total, cells) =>
    cells === 1
      ? [[total]]
      : times(total + 1, (k) => splits(total - k, cells - 1).map((rest) => [k, ...rest])).flat();
  const samples = splits(size, 6).map((counts) => {
    const cells = counts.flatMap((count, cell) => times(count, () => cell));
    const data = { scores: cells.map((cell) => cell >> 1), y: cells.map((cell) => cell & 1) };
    const ways = counts.reduce((left, count) => left / factorial(count), factorial(size));
    return {
      counts,
      ways,
      cut: ThresholdControl.calibrate(data, { precision, delta }).threshold(),
    };
  });
  const random = seeded(2);
  const failures = times(150, (trial) => {
    const weights = times(3, () => random.uniform() ** 2);
    const rates = times(3, (level) => (trial % 4 > level ? random.uniform() : precision - 1e-9));
    const chances = times(6, (cell) => {
      const rate = rates[cell >> 1];
      return (weights[cell >> 1] / sum(weights)) * (cell & 1 ? rate : 1 - rate);
    });
    const isBad = (cut) => {
      const flagged = chances.slice(2 * cut);
      return sum(flagged.filter((_, cell) => cell & 1)) < precision * sum(flagged);
    };
    const bad = times(3, isBad);
    const chanceOf = ({ counts, ways }) =>
      counts.reduce((p, k, cell) => p * chances[cell] ** k, ways);
    return sum(samples.filter(({ cut }) => bad[cut]).map(chanceOf));
  });
  expect(Math.max(...failures)).toBeLessThanOrEqual(delta);
  expect(Math.max(...failures)).toBeGreaterThan(delta / 5);
});

test("groups share delta, and one that is small or unseen is left on the safe side", () => {
  const { scores, y } = ladder(110, 1);
  const groups = scores.map((score) => (score <= 100 ? "cards" : "wires"));
  const control = reopened(
    ThresholdControl.calibrate({ scores, y, groups }, { recall: 0.9, delta: 0.04 }),
  );
  // At 0.02 for each group, four misses are no longer allowed.
  const thresholds = ["cards", "wires", "cash"].map((group) => control.threshold({ group }));
  expect(thresholds).toEqual([4, -Infinity, -Infinity]);
  expect([...control.predict({ scores: [0, 0, 0], groups: ["cards", "wires", "cash"] })]).toEqual([
    0, 1, 1,
  ]);
  expect(control.warnings[0].message).toMatch('in group "wires"');
  expect(control.observed({ group: "wires" }).positives).toBe(10);
  const empty = { scores: [], y: [], groups: [] };
  expect(ThresholdControl.calibrate(empty, { recall: 0.9 }).certified).toBe(false);
  expectRefusal(() => control.threshold(), "group");
  expectRefusal(() => control.predict({ scores }), "groups");
});

test("a cluster counts once", () => {
  const data = ladder(280, "fraud");
  const options = { recall: 0.9, classes: ["fine", "fraud"] };
  const certified = (count) =>
    ThresholdControl.calibrate({ ...data, clusters: times(280, (i) => i % count) }, options)
      .certified;
  expect([certified(28), certified(29)]).toEqual([false, true]);
});

test("refuses bad input", () => {
  const data = ladder(3, 1);
  const calibrate = (given, options) => () => ThresholdControl.calibrate(given, options);
  expectRefusal(calibrate(data), "precision, recall, falsePositiveRate");
  expectRefusal(calibrate(data, { precision: 0.9, recall: 0.9 }), "one of");
  expectRefusal(calibrate(data, { precision: 90 }), "precision", "90");
  expectRefusal(calibrate(data, { recall: 0.9, delta: 0 }), "delta");
  expectRefusal(
    calibrate({ ...data, scores: [1, NaN, 3] }, { recall: 0.9 }),
    "scores, row 1",
    "NaN",
  );
  expectRefusal(calibrate({ ...data, y: [0, 1, "yes"] }, { recall: 0.9 }), "y, row 2", "classes");
  expectRefusal(
    () => calibrate(data, { recall: 0.9 })().predict({ scores: [1, NaN] }),
    "scores, row 1",
  );
});

test("copied rows count once, and uneven copies are reported", () => {
  const random = seeded(7);
  const y = times(600, () => Number(random.uniform() < 0.3));
  const scores = y.map((label) => 3 * label + random.normal());
  const copied = (count) => {
    const rows = y.flatMap((_, row) => times(count(row), () => row));
    return { scores: rows.map((row) => scores[row]), y: rows.map((row) => y[row]) };
  };
  const codes = (control) => reopened(control).warnings.map(({ code }) => code);
  for (const target of [{ precision: 0.9 }, { recall: 0.9 }, { falsePositiveRate: 0.1 }]) {
    const once = ThresholdControl.calibrate({ scores, y }, target);
    const thrice = ThresholdControl.calibrate(
      copied(() => 3),
      target,
    );
    const uneven = ThresholdControl.calibrate(
      copied((row) => 1 + (row % 3)),
      target,
    );
    expect(thrice.threshold()).toBe(once.threshold());
    expect([once, thrice, uneven].map(codes)).toEqual([[], ...times(2, () => ["copied-examples"])]);
  }
  const oversampled = copied((row) => 1 + 4 * y[row]);
  const rounded = { scores: scores.map((score) => Math.round(10 * score)), y };
  const recall = (data) => ThresholdControl.calibrate(data, { recall: 0.9 });
  expect(recall(oversampled).threshold()).toBe(recall({ scores, y }).threshold());
  expect(codes(recall(rounded))).toEqual([]);
});

test("certifies the top level of a coarse score, and only when it is good enough", () => {
  const random = seeded(8);
  const certified = (levels, precision) =>
    mean(
      times(300, () => {
        const scores = times(1500, () => (random.uniform() < 0.1 ? levels : random.below(levels)));
        const y = scores.map((score) => random.uniform() < (score === levels ? precision : 0.02));
        return Number(ThresholdControl.calibrate({ scores, y }, { precision: 0.9 }).certified);
      }),
    );
  expect(certified(1, 0.97)).toBeGreaterThan(0.85);
  expect(certified(4, 0.97)).toBeGreaterThan(0.75);
  expect(certified(1, 0.899)).toBeLessThan(0.05);
});
