// The vector kernels against plain loops, at sizes around their tiles and on awkward values.
import {
  AnomalyDetector,
  coverageAlong,
  Intervals,
  JointBoxes,
  JointEllipsoids,
  LinearRegression,
  RiskControl,
} from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";
import { mean, seeded, sum, times } from "../../support/random.js";

const random = seeded(7);
const table = (rows, columns, cell = random.normal) =>
  times(rows, (i) => times(columns, (j) => cell(i, j)));
const identity = (size) => table(size, size, (i, j) => Number(i === j));
const ascending = (a, b) => (a < b ? -1 : Number(a > b));

const CELLS = {
  normal: () => random.normal(),
  offset: () => 1e9 + random.normal(),
  tied: () => Math.floor(3 * random.uniform()),
  copied: (i, j) => Math.sin((i % 7) * (j + 1)),
  heavy: () => random.normal() / random.uniform() ** 2,
};

describe.each(Object.entries(CELLS))("on %s values", (_, cell) => {
  test.each([1, 3, 20, 51])("neighbours in %i columns are those of a full scan", (columns) => {
    const training = table(300, columns, cell);
    const features = [...table(20, columns, cell), training[5], training[0].map((x) => x + 100)];
    const deviations = times(columns, (j) => {
      const values = training.map((row) => row[j] - training[0][j]);
      const centre = mean(values);
      return Math.sqrt(mean(values.map((x) => (x - centre) ** 2)));
    });
    for (const neighbors of [1, 4, 37]) {
      const options = { score: "knn", neighbors };
      const detector = AnomalyDetector.calibrate({ features, training }, options);
      detector.score({ features }).forEach((score, i) => {
        const distances = training.map((row) =>
          Math.hypot(...row.map((x, j) => (x - features[i][j]) / deviations[j])),
        );
        const expected = mean(distances.sort(ascending).slice(0, neighbors));
        expect(Math.abs(score - expected)).toBeLessThan(1e-6 * (1 + expected));
      });
    }
  });

  test.each([1, 3, 4, 9])("ridge in %i columns solves its normal equations", (columns) => {
    const features = table(300, columns, cell);
    const y = times(300, random.normal);
    const { coefficients } = LinearRegression.ridge({ features, y }, { penalty: 2 });
    const centred = (values) => {
      const shifted = values.map((x) => x - values[0]);
      const centre = mean(shifted);
      return shifted.map((x) => x - centre);
    };
    const terms = times(columns, (j) => centred(features.map((row) => row[j])));
    const residuals = centred(y).map(
      (value, i) => value - sum(terms.map((term, j) => coefficients[j] * term[i])),
    );
    terms.forEach((term, j) => {
      const gradient = sum(term.map((x, i) => x * residuals[i])) - 2 * coefficients[j];
      expect(Math.abs(gradient)).toBeLessThan(1e-11 * Math.hypot(...term));
    });
  });
});

test.each([1, 3, 20])("a row's score in %i columns owes nothing to its batch", (columns) => {
  const rows = table(41, columns);
  rows[17] = rows[17].map((x) => x * 1e200);
  const training = table(200, columns);
  const zeros = (part) => part.map((row) => row.map(() => 0));
  const scorers = [
    ...["mahalanobis", "knn"].map((score) => {
      const detector = AnomalyDetector.calibrate({ features: rows, training }, { score });
      return (features) => detector.score({ features });
    }),
    ...[JointBoxes, JointEllipsoids].map((method) => {
      const model = method.calibrate({ predictions: zeros(training), y: training });
      return (y) => model.score({ predictions: zeros(y), y });
    }),
  ];
  for (const score of scorers) {
    const alone = rows.map((row) => score([row])[0]);
    for (const first of [0, 1, 6])
      expect([...score(rows.slice(first))]).toEqual(alone.slice(first));
  }
});

test.each([NaN, Infinity, -Infinity])("%d is refused by its place, in every column", (value) => {
  const good = table(30, 3);
  const y = times(30, () => 0);
  const covariance = identity(3);
  const detector = AnomalyDetector.calibrate({ features: good });
  for (const [row, column] of [
    [0, 0],
    [17, 1],
    [29, 2],
  ]) {
    const bad = good.map((cells, i) => (i === row ? cells.with(column, value) : cells));
    const refused = (field, call) => expectRefusal(call, `${field}, row ${row}, column ${column}:`);
    refused("features", () => LinearRegression.ridge({ features: bad, y }));
    refused("features", () =>
      LinearRegression.ridge({ features: good, y }).predict({ features: bad }),
    );
    refused("features", () => detector.score({ features: bad }));
    refused("training", () => AnomalyDetector.calibrate({ features: good, training: bad }));
    for (const method of [JointBoxes, JointEllipsoids]) {
      refused("y", () => method.calibrate({ predictions: good, y: bad }, { covariance }));
      refused("predictions", () => method.calibrate({ predictions: bad, y: good }, { covariance }));
      const model = method.calibrate({ predictions: good, y: good }, { covariance });
      refused("predictions", () => model.predict({ predictions: bad }));
    }
    const scales = bad.map((cells) => cells.map(Math.abs));
    refused("scales", () => JointBoxes.calibrate({ predictions: good, y: good, scales }));
  }
});

test.each([1, 2, 3, 4, 5])("each of %i losses is summed and checked", (columns) => {
  const lambdas = times(columns, (j) => j);
  const losses = table(4, columns, (i, j) => (8 - i - j) / 16);
  const { risks } = RiskControl.calibrate({ losses, lambdas });
  expect([...risks]).toEqual(lambdas.map((j) => (6.5 - j) / 16));
  for (const j of lambdas) {
    const changed = (value) => () =>
      RiskControl.calibrate({ losses: losses.with(2, losses[2].with(j, value)), lambdas });
    for (const value of [NaN, -0.1, 1.1])
      expectRefusal(changed(value), `row 2, column ${j}`, "between 0 and bound");
    if (j > 0) expectRefusal(changed(0.9), `row 2, column ${j}`, "must not rise");
  }
});

test.each([
  ...Object.entries(CELLS),
  ["unbounded", (i) => [Infinity, -Infinity, random.normal()][i % 3]],
  ["vast", () => 1.7e308 * (2 * random.uniform() - 1)],
  ["nearly constant", (i) => (i % 500 === 7 ? random.normal() : 1)],
])("strata of %s values are stretches of the sorted rows", (_, cell) => {
  const values = table(3000, 1, cell).flat();
  const sorted = values.toSorted(ascending);
  const zeros = values.map(() => 0);
  const sets = Intervals.from({ lower: zeros, upper: zeros });
  for (const bins of [1, 2, 5, 400]) {
    const few = new Set(values).size <= bins;
    const expected = [];
    for (let first = 0; first < sorted.length; first += expected.at(-1).count) {
      const share = few ? 1 : Math.floor((sorted.length - first) / (bins - expected.length));
      const max = sorted[first + Math.max(share, 1) - 1];
      expected.push({ min: sorted[first], max, count: sorted.lastIndexOf(max) + 1 - first });
    }
    expect(coverageAlong(sets, zeros, values, { bins }).strata).toMatchObject(expected);
  }
});
