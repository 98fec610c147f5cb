import { AnomalyDetector } from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, seeded, standardError, sum, times } from "../../support/random.js";

const oneTo = (n) => times(n, (i) => i + 1);

test("p-values count ties, and a flag is a p-value of at most alpha", () => {
  const detector = AnomalyDetector.calibrate({ scores: oneTo(9) });
  const scores = [0, 8.5, 9, 9.5, Infinity];
  expect([...detector.pValues({ scores })]).toEqual([1, 0.2, 0.2, 0.1, 0.1]);
  expect([...detector.detect({ scores })]).toEqual([0, 0, 0, 1, 1]);
  expect([...reopened(detector).detect({ scores }, { alpha: 0.2 })]).toEqual([0, 1, 1, 1, 1]);
});

test("too few rows flag nothing, and say how many are needed", () => {
  const detector = AnomalyDetector.calibrate({ scores: oneTo(8) });
  expect([...detector.detect({ scores: [Infinity] })]).toEqual([0]);
  expect(detector.warnings[0].message).toMatch(/never be flagged.*at least 9/);
});

test("each group has its own normal, and delta raises the bar", () => {
  const scores = [...oneTo(9), ...oneTo(9).map((x) => 100 * x)];
  const detector = AnomalyDetector.calibrate({
    scores,
    groups: times(18, (i) => (i < 9 ? "a" : "b")),
  });
  expect([...detector.detect({ scores: [50, 50, 1e9], groups: ["a", "b", "new"] })]).toEqual([
    1, 0, 0,
  ]);
  const careful = AnomalyDetector.calibrate({ scores: oneTo(99) }, { delta: 0.05 });
  expect([...careful.detect({ scores: [91, 99] })]).toEqual([0, 1]);
});

test("fdr is Benjamini-Hochberg in exact arithmetic", () => {
  const random = seeded(1);
  const detector = AnomalyDetector.calibrate({ scores: oneTo(99) });
  for (let trial = 0; trial < 1000; trial++) {
    const [m, percent] = [1 + random.below(20), 5 * (1 + random.below(8))];
    const hundredths = times(m, () => 1 + random.below(40));
    const cutoff =
      hundredths.toSorted((a, b) => a - b).findLast((p, i) => p * m <= (i + 1) * percent) ?? 0;
    const flags = detector.detect(
      { scores: hundredths.map((p) => 100.5 - p) },
      { fdr: percent / 100 },
    );
    expect([...flags]).toEqual(hundredths.map((p) => Number(p <= cutoff)));
  }
  expect(detector.detect({ scores: [] }, { fdr: 0.1 })).toHaveLength(0);
});

test("the false discovery rate is fdr times the share of normal rows", () => {
  const random = seeded(2);
  const shares = times(1500, () => {
    const detector = AnomalyDetector.calibrate({ scores: times(499, random.normal) });
    const flags = detector.detect(
      { scores: times(100, (i) => random.normal() + (i < 80 ? 0 : 3)) },
      { fdr: 0.2 },
    );
    return sum(flags.subarray(0, 80)) / Math.max(1, sum(flags));
  });
  expect(Math.abs(mean(shares) - 0.16)).toBeLessThan(4 * standardError(shares));
});

describe.each(["mahalanobis", "knn"])("from features, with %s", (score) => {
  const row = (random) => {
    const shared = random.normal();
    return [shared, 1e6 * (shared + 0.1 * random.normal()), 7, 2 * shared];
  };

  test("it flags a row that breaks a correlation, and survives saving", () => {
    const random = seeded(3);
    const detector = AnomalyDetector.calibrate(
      { features: times(1000, () => row(random)) },
      { score, alpha: 0.02 },
    );
    const features = [
      [1, 1e6, 7, 2],
      [1, -1e6, 7, 2],
    ];
    expect(detector.size).toBe(500);
    expect([...detector.detect({ features })]).toEqual([0, 1]);
    expect(reopened(detector).score({ features })).toEqual(detector.score({ features }));
  });

  test("the rows that fit the score do not calibrate it", () => {
    const random = seeded(4);
    const rows = (count) => times(count, () => times(8, random.normal));
    const rates = times(600, () => {
      const detector = AnomalyDetector.calibrate({ features: rows(38) }, { score });
      const rate = mean(detector.detect({ features: rows(20) }));
      detector.dispose();
      return rate;
    });
    expect(Math.abs(mean(rates) - 0.1)).toBeLessThan(4 * standardError(rates));
  });

  test("groups follow their rows through the split", () => {
    const random = seeded(5);
    const groups = times(400, (i) => i % 2);
    const features = groups.map((group) => [random.normal() * (group ? 100 : 1)]);
    const detector = AnomalyDetector.calibrate({ features, groups }, { score });
    expect([...detector.detect({ features: [[40], [40]], groups: [0, 1] })]).toEqual([1, 0]);
  });

  test("bad features are refused by their own row", () => {
    const features = times(10, (i) => [i, i * i]);
    expectRefusal(
      () => AnomalyDetector.calibrate({ features: features.with(7, [1, NaN]) }, { score }),
      "features, row 7, column 1",
    );
    expectRefusal(
      () => AnomalyDetector.calibrate({ features, training: [[1], [2]] }, { score }),
      "1 columns",
    );
    expectRefusal(
      () => AnomalyDetector.calibrate({ features: [[1]] }, { score }),
      "at least 4 rows",
    );
    const detector = AnomalyDetector.calibrate({ features }, { score });
    expectRefusal(
      () => detector.detect({ features: [[1, Infinity]] }),
      "features, row 0, column 1",
    );
    expectRefusal(() => detector.detect({ features: [[1]] }), "2 columns");
    expectRefusal(() => detector.detect({ scores: [1] }), "features");
  });
});

test("the nearest-neighbour score is the mean distance in standard deviations", () => {
  const scoreOfFive = (neighbors) =>
    AnomalyDetector.calibrate(
      { training: [[0], [20]], features: [[10]] },
      { score: "knn", neighbors },
    ).score({ features: [[50]] })[0];
  expect([scoreOfFive(1), scoreOfFive(2)]).toEqual([3, 4]);
});

test("promises that do not combine are refused", () => {
  const scores = oneTo(9);
  expectRefusal(
    () => AnomalyDetector.calibrate({ scores }).detect({ scores }, { alpha: 0.1, fdr: 0.1 }),
    "fdr",
    "alpha",
  );
  const weighted = { scores, weights: scores };
  expectRefusal(
    () => AnomalyDetector.calibrate(weighted).detect(weighted, { fdr: 0.1 }),
    "fdr",
    "weights",
  );
  expectRefusal(
    () => AnomalyDetector.calibrate({ scores }, { score: "knn" }),
    "score",
    "for features",
  );
  expectRefusal(
    () => AnomalyDetector.calibrate({ scores }).detect({ scores: [1, NaN] }),
    "scores, row 1",
  );
});

test("rows that repeat by nature are known to the score, so any other row stands out", () => {
  const features = Array.from({ length: 1200 }, (_, i) => [i % 3, i % 4]);
  const detector = AnomalyDetector.calibrate({ features }, { score: "knn" });
  expect([...detector.detect({ features: [...features.slice(0, 12), [1.1, 2]] })]).toEqual([
    ...new Array(12).fill(0),
    1,
  ]);
});

test("a detector with enough rows has no warnings", () => {
  expect(AnomalyDetector.calibrate({ scores: new Float64Array(99) }).warnings).toEqual([]);
});
