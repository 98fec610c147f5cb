import {
  AdaptiveConformal,
  ConformalClassifier,
  CQR,
  CTI,
  ForecastConformal,
  fitForecast,
  Intervals,
  JointBoxes,
  JointDensity,
  JointEllipsoids,
  limits,
  SplitConformal,
  VennAbers,
} from "coverset";
import { expect, test } from "vitest";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const span = (row, lower, upper) => ({ row, lower, upper, empty: false, unbounded: false });
const open = (row, lower, upper) => ({ ...span(row, lower, upper), unbounded: true });
const nothing = (row) => ({ ...span(row, null, null), empty: true });

/** The rows, which must come through JSON unchanged. */
function rowsOf(result) {
  const rows = result.toRows();
  expect(JSON.parse(JSON.stringify(rows))).toStrictEqual(rows);
  return rows;
}

test("intervals: an open end and an empty set are null, and a flag says which", () => {
  const given = { lower: [1, -Infinity, 0, -Infinity], upper: [2, 3, Infinity, Infinity] };
  expect(rowsOf(Intervals.from(given))).toEqual([
    span(0, 1, 2),
    open(1, null, 3),
    open(2, 0, null),
    open(3, null, null),
  ]);
  const wide = { lower: times(9, () => -10), upper: times(9, () => 10), y: times(9, () => 0) };
  const sets = CQR.calibrate(wide).predict({ lower: [0, -15], upper: [4, 15] });
  expect(rowsOf(sets)).toEqual([nothing(0), span(1, -5, 5)]);
});

test("no sets give no rows", () => {
  const model = SplitConformal.calibrate({ predictions: [0], y: [1] });
  expect(model.predict({ predictions: [] }).toRows()).toEqual([]);
});

test("a tracker's replay gives rows too", () => {
  const tracker = new AdaptiveConformal();
  const sets = tracker.replay({ predictions: times(40, () => 0), y: times(40, (i) => i % 5) });
  tracker.dispose();
  const rows = rowsOf(sets);
  expect(rows[0]).toEqual(open(0, null, null));
  expect(rows[39]).toEqual(span(39, sets.lower[39], sets.upper[39]));
});

test("regions: a row for each piece, and one for a set without any", () => {
  const modes = (sds) => ({
    family: "mixture",
    weights: sds.map(() => [0.5, 0.5]),
    means: sds.map(() => [-4, 4]),
    sds: sds.map((sd) => [sd, sd]),
  });
  const y = [-4.1, 3.7, 4.5, -3.8, 4, -4.75, 3.4, -4.3, 4.2];
  const model = CTI.calibrate({ distribution: modes(y.map(() => 0.5)), y });
  const sets = model.predict({ distribution: modes([0.5, 100]) });
  const [left, right] = sets.at(0);
  expect(rowsOf(sets)).toEqual([span(0, ...left), span(0, ...right), nothing(1)]);
  const whole = model.predict({ distribution: modes([0.5]) }, { alpha: 0.01 });
  expect(rowsOf(whole)).toEqual([open(0, null, null)]);
});

test("label sets: the most likely first, and an empty set keeps its row", () => {
  const model = ConformalClassifier.calibrate(
    { probabilities: times(9, () => [0.4, 0.3, 0.3]), y: times(9, () => "cat") },
    { classes: ["cat", "dog", "fox"] },
  );
  const probabilities = [
    [0.05, 0.45, 0.5],
    [0.33, 0.33, 0.34],
  ];
  expect(rowsOf(model.predict({ probabilities }))).toEqual([
    { row: 0, label: "fox", rank: 1, size: 2, empty: false },
    { row: 0, label: "dog", rank: 2, size: 2, empty: false },
    { row: 1, label: null, rank: null, size: 0, empty: true },
  ]);
});

test("cones: a row for each step, with the series and the time if there are any", () => {
  const backtests = { predictions: times(9, () => [0, 0]), y: times(9, (i) => [i, 20 + 2 * i]) };
  const cones = ForecastConformal.calibrate(backtests).predict({ predictions: [[100, 200]] });
  expect(rowsOf(cones)).toEqual([
    { ...span(0, 92, 108), step: 1, center: 100 },
    { ...span(0, 164, 236), step: 2, center: 200 },
  ]);

  const day = (i) => Date.UTC(2024, 0, 1 + i);
  const records = ["north", "south"].flatMap((series) =>
    times(3, (i) => ({ series, time: new Date(day(i)), y: i })),
  );
  const short = fitForecast(records, { horizon: 2 }).predict();
  expect(rowsOf(short)).toEqual(
    ["north", "north", "south", "south"].map((series, i) => ({
      ...open(i >> 1, null, null),
      series,
      step: 1 + (i % 2),
      time: day(3 + (i % 2)),
      center: short.center[i],
    })),
  );
});

const joint = { predictions: times(9, () => [0, 0]), y: times(9, (i) => [i - 4, (i * 5) % 7]) };
const covariance = [
  [4, 3],
  [3, 9],
];
const centers = { predictions: [times(2, () => 0), [10, 20]] };

test("boxes: a row for each target", () => {
  const boxes = JointBoxes.calibrate(joint, { covariance }).predict(centers);
  expect(rowsOf(boxes)).toEqual(
    times(4, (i) => ({ ...span(i >> 1, boxes.lower[i], boxes.upper[i]), target: i % 2 })),
  );
});

test("ellipsoids: the rows reach as far as the outline does", () => {
  const model = JointEllipsoids.calibrate(joint, { covariance });
  const sets = model.predict(centers);
  const rows = rowsOf(sets);
  expect(rows.map(({ row, target }) => `${row}${target}`)).toEqual(["00", "01", "10", "11"]);
  for (const { row, target, lower, upper } of rows) {
    const along = sets.outline(row, 10_000).map((point) => point[target]);
    expect(lower).toBeCloseTo(Math.min(...along), 5);
    expect(upper).toBeCloseTo(Math.max(...along), 5);
  }
  expect(rowsOf(model.predict(centers, { alpha: 0.01 }))[3]).toEqual({
    ...open(1, null, null),
    target: 1,
  });
});

test("polygons: a row for each point, with a number for each ring", () => {
  const model = JointDensity.calibrate({ logDensities: times(9, (i) => -i / 8) });
  const data = {
    logDensity: (xs, ys, row) =>
      xs.map((x, i) => -Math.abs(Math.hypot(x, ys[i]) - 3) - (row === 1 ? 5 : 0)),
    normalized: false,
    length: 3,
    search: times(2, () => [-5, 5]),
  };
  const sets = model.predict(data);
  const blank = { x: null, y: null, ring: null, hole: false, empty: false, unbounded: false };
  const points = (row, first) =>
    sets
      .at(row)
      .polygons[0].flatMap((ring, i) =>
        ring.map(([x, y]) => ({ ...blank, row, x, y, ring: first + i, hole: i === 1 })),
      );
  const rows = sets.toRows();
  expect(rows).toEqual([...points(0, 0), { ...blank, row: 1, empty: true }, ...points(2, 2)]);
  expect(rows.at(-1)).toMatchObject({ ring: 3, hole: true });
  expect(rowsOf(model.predict({ ...data, length: 1 }, { alpha: 0.01 }))).toEqual([
    { ...blank, row: 0, unbounded: true },
  ]);
});

test("probabilities: a row for each class, or for the second of two", () => {
  const binary = VennAbers.calibrate(
    { scores: [1, 2, 3, 4], y: ["ham", "ham", "spam", "spam"] },
    { classes: ["ham", "spam"] },
  ).predict({ scores: [0, 5] });
  expect(rowsOf(binary)).toEqual(times(2, (row) => ({ row, label: "spam", ...binary.at(row) })));

  const classes = ["a", "b", "c"];
  const probabilities = times(9, (i) => classes.map((_, k) => (k === i % 3 ? 0.8 : 0.1)));
  const y = times(9, (i) => classes[i % 3]);
  const many = VennAbers.calibrate({ probabilities, y }, { classes }).predict({ probabilities });
  const { lower, upper, probability } = many.at(1);
  expect(rowsOf(many).slice(3, 6)).toEqual(
    classes.map((label, k) => ({
      row: 1,
      label,
      lower: lower[k],
      upper: upper[k],
      probability: probability[k],
    })),
  );
});

test("more rows than the limit are refused", () => {
  const ends = new Float64Array(limits.listedRows + 1);
  expect(() => Intervals.from({ lower: ends, upper: ends }).toRows()).toThrow(
    /toRows: must have at most 10000000 listed rows/,
  );
});
