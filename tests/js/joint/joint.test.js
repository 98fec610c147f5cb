import { evaluate, JointBoxes, JointDensity, JointEllipsoids, ScoreConformal } from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { seeded, sum, times } from "../../support/random.js";

const HALF = { alpha: 0.5 };
const origin = { predictions: [[0, 0]] };

test("an ellipse has the distance, area and outline of its covariance", () => {
  const covariance = [
    [4, 2],
    [2, 2],
  ];
  const shared = reopened(
    JointEllipsoids.calibrate({ ...origin, y: [[6, 7]] }, { ...HALF, covariance }),
  );
  const own = { ...origin, covariances: [covariance.flat()] };
  const perRow = reopened(JointEllipsoids.calibrate({ ...own, y: [[6, 7]] }, HALF));
  for (const sets of [shared.predict(origin), perRow.predict(own)]) {
    expect(sets.at(0)).toEqual({
      center: [0, 0],
      factor: [
        [2, 0],
        [1, 1],
      ],
      radius: 5,
    });
    expect(sets.sizes[0]).toBeCloseTo(50 * Math.PI, 10);
    expect([sets.contains([[6, 7]])[0], sets.contains([[6, 7.001]])[0]]).toEqual([1, 0]);
    const outline = sets.outline(0);
    for (const distance of shared.score({ predictions: outline.map(() => [0, 0]), y: outline }))
      expect(distance).toBeCloseTo(5, 12);
    expect(Math.min(...outline.map(([x]) => x))).toBeCloseTo(-10, 1);
  }
  expectRefusal(
    () =>
      JointEllipsoids.calibrate(
        { ...origin, y: [[1, 1]] },
        {
          covariance: [
            [1, 2],
            [2, 1],
          ],
        },
      ),
    "positive definite",
  );
});

test("a box takes its largest scaled error, or its largest PIT score", () => {
  const scaled = { ...origin, scales: [[1, 10]] };
  const boxes = reopened(JointBoxes.calibrate({ ...scaled, y: [[1, -20]] }, HALF)).predict(scaled);
  expect([boxes.at(0), boxes.sizes[0]]).toEqual([{ lower: [-2, -20], upper: [2, 20] }, 160]);
  const distributions = [
    { family: "normal", mean: [0], sd: 1 },
    { family: "laplace", location: [0], scale: 1 },
  ];
  const { upper } = reopened(JointBoxes.calibrate({ distributions, y: [[0, Math.log(20)]] }, HALF))
    .predict({ distributions })
    .at(0);
  expect(upper[0]).toBeCloseTo(1.959963984540054, 9);
  expect(upper[1]).toBeCloseTo(Math.log(20), 9);
});

test("by default the shape is learnt, in five dimensions and any units, and ellipsoids use the correlation", () => {
  const random = seeded(1);
  const sample = (count) => ({
    predictions: times(count, () => times(5, () => 0)),
    y: times(count, () => {
      const shared = random.normal();
      return times(5, (k) => 1000 ** k * (shared + 0.3 * random.normal()));
    }),
    groups: times(count, (i) => i % 2),
  });
  const [data, held] = [sample(8000), sample(8000)];
  const [boxes, ellipsoids] = [JointBoxes, JointEllipsoids].map((Method) =>
    evaluate(Method.calibrate(data).predict(held), held.y),
  );
  for (const { coverage } of [boxes, ellipsoids])
    expect(Math.abs(coverage - 0.9)).toBeLessThan(0.015);
  expect(boxes.meanSize / 1000 ** 10).toBeLessThan(4.3 ** 5);
  expect(ellipsoids.meanSize).toBeLessThan(boxes.meanSize / 10);
});

test("too few points give the whole space", () => {
  const data = { ...origin, y: [[1, 1]] };
  const plane = {
    logDensity: (xs) => xs,
    length: 1,
    search: [
      [0, 1],
      [0, 1],
    ],
  };
  const all = [
    JointBoxes.calibrate(data).predict(origin),
    JointEllipsoids.calibrate(data).predict(origin),
    JointDensity.calibrate({ logDensities: [0] }).predict(plane),
  ];
  for (const sets of all)
    expect([sets.sizes[0], sets.contains([[-1e9, 5]])[0], sets.warnings.length]).toEqual([
      Infinity,
      1,
      1,
    ]);
});

test("a ring and a disc come out as polygons with a hole, wherever the search starts", () => {
  const at = (x, y) => -Math.min(Math.abs(Math.hypot(x, y) - 3), Math.hypot(x, y));
  const logDensity = (xs, ys) => xs.map((x, i) => at(x, ys[i]));
  const model = reopened(JointDensity.calibrate({ logDensities: [-1] }, HALF));
  for (const search of [
    [
      [-5, 5],
      [-5, 5],
    ],
    [
      [20, 21],
      [-9, -8],
    ],
    [
      [-900, 700],
      [-500, 600],
    ],
  ]) {
    const sets = model.predict({ logDensity, length: 1, search });
    const { polygons, area } = sets.at(0);
    expect(polygons.map((rings) => rings.length)).toEqual([2, 1]);
    expect(area / (13 * Math.PI)).toBeCloseTo(1, 2);
    for (const ring of polygons.flat()) {
      expect(ring.at(-1)).toEqual(ring[0]);
      for (const point of ring) expect(at(...point)).toBeCloseTo(-1, 1);
    }
    expect([4, 4.000001, 1.5].map((x) => sets.contains([[x, 0]])[0])).toEqual([1, 0, 0]);
  }
});

test("a level set without end has infinite area, an unreachable one none, and 3-D is refused", () => {
  const model = ScoreConformal.calibrate({ scores: [1] }, HALF);
  const search = [
    [-1, 1],
    [-1, 1],
  ];
  const sets = model.predictPolygons({
    score: (xs, ys, row) => xs.map((x, i) => (row ? 2 + Math.hypot(x, ys[i]) : x)),
    length: 2,
    search,
  });
  expect([[...sets.sizes], [...sets.empty]]).toEqual([
    [Infinity, 0],
    [0, 1],
  ]);
  expectRefusal(
    () => model.predictPolygons({ score: (xs) => xs, length: 1, search: [...search, [0, 1]] }),
    "JointEllipsoids",
  );
});

describe.each([
  ["boxes", JointBoxes, ({ upper }) => upper],
  [
    "ellipsoids",
    JointEllipsoids,
    ({ factor, radius }) => factor.map((row) => radius * Math.hypot(...row)),
  ],
])("%s without a covariance", (_, Method, reachOf) => {
  const setsOf = (y, options) => {
    const predictions = y.map((row) => row.map(() => 0));
    return reopened(Method.calibrate({ predictions, y }, options)).predict({
      predictions: predictions.slice(0, 2),
    });
  };
  const reach = (y, options) => reachOf(setsOf(y, options).at(0));

  test.each([9, 30, 59, 200, 3500])("follow each target's units, on %i rows", (rows) => {
    const random = seeded(rows);
    const y = times(rows, () => times(3, random.normal));
    const units = [3e7, 1, 2e-9];
    const plain = reach(y);
    for (const [k, half] of reach(
      y.map((row) => row.map((error, j) => error * units[j])),
    ).entries())
      expect(half / units[k] / plain[k]).toBeCloseTo(1, 9);
  });

  test.each([
    ["exact", () => 0],
    ["mostly exact", (random) => Number(random.uniform() < 0.12)],
    [
      "mostly within rounding",
      (random) => Number(random.uniform() < 0.12) + 1e-9 * random.normal(),
    ],
  ])("are not widened by a target that is %s", (_, error) => {
    const random = seeded(1);
    for (let seed = 0; seed < 200; seed++) {
      const y = times(25 + seed, () => [random.normal(), error(random)]);
      expect(Math.max(...reach(y, { seed }))).toBeLessThan(25);
    }
  });

  test.each([1e4, 1e-6])(
    "over 96 targets of size %d have a volume that is not 0 or infinite",
    (unit) => {
      const y = times(30, (row) => times(96, (k) => ((row + k) % 2 ? unit : -unit)));
      const sets = setsOf(y);
      const { meanSize, unboundedRate } = evaluate(sets, y.slice(0, 2));
      expect([unboundedRate, meanSize]).toEqual([
        0,
        unit > 1 ? Number.MAX_VALUE : Number.MIN_VALUE,
      ]);
      // A ball of radius 1 in 96 dimensions has the volume pi^48 / 48!.
      const logUnitSet =
        Method === JointBoxes ? 96 * Math.LN2 : sum(times(48, (i) => Math.log(Math.PI / (i + 1))));
      expect(sets.logSizes[0]).toBeCloseTo(logUnitSet + sum(reachOf(sets.at(0)).map(Math.log)), 8);
    },
  );
});

test("a calibration row is scaled by the other rows, and a new row by all", () => {
  const y = [
    [1, 30],
    [2, 0],
    [2, 40],
  ];
  const model = JointBoxes.calibrate({ predictions: y.map(() => [0, 0]), y }, { alpha: 0.25 });
  // The worst is 40 against 30, and the sums of squares are 9 and 2,500.
  const { upper } = model.predict(origin).at(0);
  expect(upper[0]).toBeCloseTo((4 / 3) * 3, 9);
  expect(upper[1]).toBeCloseTo((4 / 3) * 50, 9);
});

test("many ellipsoids have their group's radius, or the one that all share", () => {
  const covariance = [
    [1, 0],
    [0, 1],
  ];
  const data = { predictions: times(2, () => [0, 0]), y: times(2, (i) => [3 * i + 1, 0]) };
  const predictions = times(20_001, (i) => [i, 0]);
  const groups = times(20_001, (i) => i % 2);
  for (const grouped of [false, true]) {
    const sets = JointEllipsoids.calibrate(grouped ? { ...data, groups: [0, 1] } : data, {
      ...HALF,
      covariance,
    }).predict(grouped ? { predictions, groups } : { predictions });
    const radii = groups.map((group) => (grouped && group === 0 ? 1 : 4));
    expect(sets.length).toBe(20_001);
    expect([sets.at(-1).radius, sets.at(-2).radius]).toEqual([radii[20_000], radii[19_999]]);
    expect([...sets.sizes].map((area) => Math.round(Math.sqrt(area / Math.PI)))).toEqual(radii);
    expect([...sets.contains(times(20_001, (i) => [i, 2]))]).toEqual(radii.map((r) => +(r > 2)));
  }
});
