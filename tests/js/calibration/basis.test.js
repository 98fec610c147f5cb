import { readFileSync } from "node:fs";
import * as api from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { seeded, softmax, times } from "../../support/random.js";

const { AnomalyDetector, ConformalClassifier, PredictiveSystem, ScoreConformal, SplitConformal } =
  api;
const EXPORTS = { ...api };
const fixtures = JSON.parse(readFileSync(new URL("../fixtures/basis.json", import.meta.url)));
const zeros = (count) => new Float64Array(count);
const oneHot = (index, count) => times(count, (i) => Number(i === index));
const overlapping = (count, random) =>
  times(count, () => [random.below(2), random.below(2), random.uniform()]);

function expectClose(found, wanted) {
  if (Number.isFinite(wanted)) expect(found).toBeCloseTo(wanted, 7);
  else expect(found).toBe(wanted);
}

describe("a basis agrees with other solvers", () => {
  test.each(fixtures.highs)("HiGHS: $name", ({ alpha, basis, scores, weights, thresholds }) => {
    const n = scores.length;
    const data = {
      scores: scores.map(Number),
      basis: basis.slice(0, n),
      weights: weights?.slice(0, n),
    };
    const model = ScoreConformal.calibrate(data, { alpha });
    thresholds.forEach((wanted, i) => {
      expectClose(
        model.threshold({ basis: basis[n + i], weight: weights?.[n + i] }),
        Number(wanted),
      );
    });
  });

  test.each(fixtures.mapie)("MAPIE: $name", ({ alpha, basis, y, upper }) => {
    const n = y.length;
    const model = SplitConformal.calibrate({ predictions: zeros(n), y, basis: basis.slice(0, n) });
    const sets = model.predict(
      { predictions: zeros(upper.length), basis: basis.slice(n) },
      { alpha },
    );
    for (const [row, wanted] of upper.entries()) expectClose(sets.upper[row], Number(wanted));
  });
});

describe("a basis of disjoint groups gives ranks exactly", () => {
  const ALPHAS = [0.05, 0.1, 1 - 0.9, 0.18, 0.25, 1 / 3, 0.5, 0.9];

  test.each([1, 8, 9, 19, 29, 99, 149])("a constant, with %i scores", (n) => {
    const scores = times(n, seeded(n).normal);
    const plain = ScoreConformal.calibrate({ scores });
    for (const row of [[1], [0], [0.1, 7]]) {
      const model = ScoreConformal.calibrate({ scores, basis: scores.map(() => row) });
      for (const alpha of ALPHAS)
        expect(model.threshold({ alpha, basis: row })).toBe(plain.threshold({ alpha }));
    }
  });

  test("indicators, with ties, infinities, unlike scales and an empty group", () => {
    const random = seeded(2);
    const groups = random.shuffled(
      [99, 19, 9, 3].flatMap((size, group) => times(size, () => group)),
    );
    const scores = groups.map(
      (group) =>
        [0.1 * random.below(9) + 0.2, 1e30 * random.uniform(), -Infinity, 1e-30][group] +
        (random.uniform() < 0.03 && group === 0 ? Infinity : 0),
    );
    const basis = groups.map((group) => oneHot(group, 5));
    for (const weights of [undefined, groups.map(() => random.below(4))]) {
      const mondrian = ScoreConformal.calibrate({ scores, groups, weights });
      const model = ScoreConformal.calibrate({ scores, basis, weights });
      for (const alpha of ALPHAS) {
        for (let group = 0; group < 5; group++) {
          const asked = { alpha, weight: weights && 2 };
          expect(model.threshold({ ...asked, basis: oneHot(group, 5) })).toBe(
            mondrian.threshold({ ...asked, group }),
          );
        }
      }
      expect(model.pValues({ scores, basis, weights })).toEqual(
        mondrian.pValues({ scores, groups, weights }),
      );
    }
  });

  test("the solver takes the lower score too, when (n + 1) alpha is whole", () => {
    // The first group has a column to itself, and the others keep the basis from being disjoint.
    const basis = [...times(19, () => [1, 0]), ...times(30, (i) => [0, i])];
    const model = ScoreConformal.calibrate({ scores: times(49, (i) => i + 1), basis });
    expect(model.threshold({ basis: [1, 0] })).toBeCloseTo(18, 9);
    expect(model.threshold({ basis: [1, 0], alpha: 0.05 })).toBeCloseTo(19, 9);
    expect(model.threshold({ basis: [1, 0], alpha: 0.0499 })).toBe(Infinity);
  });
});

test("with a basis, a score that ties with the threshold is inside the set", () => {
  for (let seed = 0; seed < 50; seed++) {
    const random = seeded(seed);
    const basis = times(200, () => [random.below(2), random.below(3), random.below(10)]);
    const scores = basis.map(([a, b, c]) => 0.1 * a + 0.7 * b + 0.3 * c + 1e3 * (seed % 2));
    const sets = ScoreConformal.calibrate({ scores, basis }).predict({
      scores: scores.map((score) => [score, score + 1e-6]),
      basis,
    });
    expect([...sets]).toEqual(scores.map(() => [0]));
  }
});

test("with a basis, one group's huge scores leave the others' thresholds alone", () => {
  const random = seeded(3);
  const basis = overlapping(300, random);
  const scores = times(300, random.normal);
  const alone = ScoreConformal.calibrate({ scores, basis });
  for (const huge of [1e30, Number.MAX_VALUE, Infinity, -Infinity]) {
    const model = ScoreConformal.calibrate({
      scores: [...times(20, () => huge), ...scores],
      basis: [...times(20, () => [0, 0, 0, 1]), ...basis.map((row) => [...row, 0])],
    });
    for (const row of basis.slice(0, 20))
      expectClose(model.threshold({ basis: [...row, 0] }), alone.threshold({ basis: row }));
  }
});

test("a row that the basis cannot answer gets the whole space and a warning", () => {
  const basis = times(60, (i) => [i % 2, 1 - (i % 2), Number(i % 3 === 0), Number(i < 4), 0]);
  const model = SplitConformal.calibrate({ predictions: zeros(60), y: times(60, (i) => i), basis });
  const predict = (row) => model.predict({ predictions: [0], basis: [row] });
  expect(predict([1, 0, 1, 0, 0]).upper[0]).toBeLessThan(100);
  expect(predict([1, 0, 1, 0, 0]).warnings).toEqual([]);
  const [small, empty, outside] = [
    [1, 0, 1, 1, 0],
    [1, 0, 1, 0, 1],
    [0, 0, 1, 0, 0],
  ];
  for (const row of [small, empty, outside, [1, 0, 1e9, 0, 0]]) {
    expect(predict(row).at(0)).toMatchObject({ lower: -Infinity, upper: Infinity });
    expect(predict(row).warnings).toMatchObject([{ code: "too-few-points", message: /basis/ }]);
  }
  const none = ScoreConformal.calibrate({ scores: [], basis: { data: [], dims: [0, 2] } });
  expect(none.threshold({ basis: [0, 1] })).toBe(Infinity);
});

test("a basis answers alike in any order, at any number of levels, and after a save", () => {
  const random = seeded(4);
  const data = { scores: times(500, () => random.below(20)), basis: overlapping(500, random) };
  const rows = overlapping(30, random);
  const model = ScoreConformal.calibrate(data);
  const first = rows.map((basis) => model.threshold({ basis }));
  for (let level = 1; level < 450; level++) model.threshold({ basis: rows[0], alpha: level / 500 });
  for (const other of [model, reopened(model)])
    expect(rows.toReversed().map((basis) => other.threshold({ basis }))).toEqual(
      first.toReversed(),
    );
});

test("with a basis, a p-value at or below alpha means outside the set, and nearly the reverse", () => {
  const random = seeded(5);
  const rows = (count) => ({
    probabilities: times(count, () => softmax(times(3, random.normal))),
    basis: overlapping(count, random),
  });
  const known = rows(600);
  const y = known.probabilities.map(random.pick);
  const fresh = rows(40);
  for (const byClass of [false, true]) {
    const model = ConformalClassifier.calibrate({ ...known, y }, { alpha: 0.125, byClass });
    const pValues = model.pValues(fresh);
    let spare = 0;
    for (const alpha of [0.125, 0.05, 0.3]) {
      const sets = model.predict(fresh, { alpha });
      pValues.forEach((own, row) => {
        for (const label of sets.at(row)) expect(own[label]).toBeGreaterThan(alpha);
        spare += own.filter((p) => p > alpha).length - sets.sizes[row];
      });
    }
    expect(spare).toBeLessThan(4);
  }
});

describe("every score takes a basis", () => {
  const random = seeded(6);
  const [N, NEW] = [120, 4];
  const normals = (count) => times(count, random.normal);
  const pairs = (count) => times(count, () => normals(2));
  const normal = (count) => ({ family: "normal", mean: normals(count), sd: times(count, () => 1) });
  const chances = (count) => times(count, () => softmax(normals(3)));
  const y = normals(N);
  const points = [{ predictions: normals(N), y }, { predictions: normals(NEW) }];
  const classes = [
    { probabilities: chances(N), y: times(N, (i) => i % 3) },
    { probabilities: chances(NEW) },
  ];
  const forecasts = [{ distribution: normal(N), y }, { distribution: normal(NEW) }];
  const joint = [{ predictions: pairs(N), y: pairs(N) }, { predictions: pairs(NEW) }];
  const band = (count) => ({ lower: times(count, () => -1), upper: times(count, () => 1) });
  const logDensities = y.map((value) => -(value ** 2));
  const line = { length: NEW, search: [-9, 9] };
  const plane = {
    length: NEW,
    search: [
      [-9, 9],
      [-9, 9],
    ],
    normalized: false,
  };
  const METHODS = [
    ["SplitConformal", ...points, { sides: "equal-tailed" }],
    ["CQR", { ...band(N), y }, band(NEW)],
    ["PredictiveSystem", ...points],
    ...["lac", "aps", "raps", "topk", "margin"].map((score) => [
      "ConformalClassifier",
      ...classes,
      { score },
    ]),
    ["ConformalClassifier", ...classes, { byClass: true }],
    ["ScoreConformal", { scores: y }, { scores: pairs(NEW) }],
    ["DistributionalConformal", ...forecasts],
    ["CTI", ...forecasts],
    ["CTI", ...forecasts, { score: "hpd" }],
    [
      "CTI",
      { logDensities },
      { ...line, normalized: false, logDensity: (ys) => ys.map((v) => -v * v) },
    ],
    [
      "R2CConformal",
      { probabilities: chances(N), y },
      { probabilities: chances(NEW) },
      { binEdges: [-9, -1, 1, 9] },
    ],
    ["JointBoxes", ...joint],
    ["JointEllipsoids", ...joint],
    [
      "JointDensity",
      { logDensities },
      { ...plane, logDensity: (xs, ys) => xs.map((x, i) => -x * x - ys[i] ** 2) },
    ],
  ];
  const groups = (count) => times(count, (i) => i % 2);
  const basis = (count) => groups(count).map((group) => [group]);

  test.each(METHODS)(
    "%s gives the sets of groups from their indicator",
    (name, known, fresh, options) => {
      const make = (conditions) => EXPORTS[name].calibrate({ ...known, ...conditions }, options);
      const wanted = make({ groups: groups(N) }).predict(
        { ...fresh, groups: groups(NEW) },
        { alpha: 0.3 },
      );
      const model = reopened(make({ basis: basis(N) }));
      expect([...model.predict({ ...fresh, basis: basis(NEW) }, { alpha: 0.3 })]).toEqual([
        ...wanted,
      ]);
    },
  );

  test.each(METHODS)(
    "%s takes a threshold beyond all of its scores",
    (name, known, fresh, options) => {
      const make = (basis) =>
        EXPORTS[name].calibrate({ ...known, basis }, { ...options, alpha: 0.5 });
      const scores = make(basis(N)).score?.(known) ?? y;
      const model = make(Array.from(scores, (score, i) => [score + 0.01 * y[i]]));
      const [low, high] = [Math.min(...scores), Math.max(...scores)];
      const far = [-2, -0.3, 1.3, 3].map((share) => [low + share * (high - low)]);
      for (const size of model.predict({ ...fresh, basis: far }).sizes)
        expect(size).toBeGreaterThanOrEqual(0);
      const label = options?.byClass && 0;
      for (const row of far) expect(model.threshold({ basis: row, label })).not.toBeNaN();
    },
  );

  test("AnomalyDetector", () => {
    for (const [known, fresh] of [
      [{ scores: y }, { scores: normals(NEW) }],
      [{ features: pairs(N) }, { features: pairs(NEW) }],
    ]) {
      const model = AnomalyDetector.calibrate({ ...known, basis: basis(N) });
      const mondrian = AnomalyDetector.calibrate({ ...known, groups: groups(N) });
      const [own, grouped] = [
        { ...fresh, basis: basis(NEW) },
        { ...fresh, groups: groups(NEW) },
      ];
      expect(model.pValues(own)).toEqual(mondrian.pValues(grouped));
      expect(model.detect(own, { alpha: 0.5 })).toEqual(mondrian.detect(grouped, { alpha: 0.5 }));
      expectRefusal(() => model.detect(own, { fdr: 0.1 }), "fdr: cannot be used with a basis");
    }
  });

  test("ClaimFilter", () => {
    const responses = y.map((value, i) => [
      { confidence: value + 9 * (i % 2), correct: i % 3 > 0 },
    ]);
    const filter = api.ClaimFilter.calibrate({ responses, basis: basis(N) });
    const kept = (row) => filter.filter([{ confidence: 5 }], { basis: row }).kept.length;
    expect([kept([0]), kept([1])]).toEqual([1, 0]);
  });

  test("TokenSets", () => {
    const steps = times(N, (i) => ({ logits: [2, 1, 0], token: i % 2, basis: [i % 2] }));
    const model = api.TokenSets.calibrate(steps);
    const logits = { data: [2, 1, 0, 2, 1, 0], dims: [2, 3] };
    expect([...model.predict({ logits, basis: [[0], [1]] })]).toEqual([[0], [0, 1]]);
    const tensor = { data: Float32Array.of(2, 1, 0), dims: [1, 3] };
    expect([...model.logitsProcessor({ basis: [1] })([], tensor).data]).toEqual([2, 1, -Infinity]);
    expectRefusal(
      () => api.TokenSets.calibrate([steps[0], { ...steps[1], basis: [1, 0] }]),
      "step 1, basis",
    );
  });

  test("PredictiveSystem gives percentiles, and refuses a whole distribution", () => {
    const model = PredictiveSystem.calibrate({ ...points[0], basis: basis(N) });
    const mondrian = PredictiveSystem.calibrate({ ...points[0], groups: groups(N) });
    const fresh = { ...points[1], basis: basis(NEW) };
    expect(model.percentiles(fresh, [0.2, 0.5])).toEqual(
      mondrian.percentiles({ ...points[1], groups: groups(NEW) }, [0.2, 0.5]),
    );
    for (const call of ["cdf", "exceedance", "crps"])
      expectRefusal(() => model[call]({ ...fresh, y: zeros(NEW) }), "no whole distribution");
  });
});

test("a bad basis is refused by name", () => {
  const scores = [1, 2, 3];
  const make = (basis, options) => () => ScoreConformal.calibrate({ scores, basis }, options);
  const basis = [
    [0, 1],
    [1, 1],
    [1, 0],
  ];
  expectRefusal(make(basis.with(2, [1, NaN])), "basis, row 2, column 1", "NaN");
  expectRefusal(make(basis.slice(1)), "basis: must have length 3");
  expectRefusal(make(basis, { delta: 0.1 }), "delta: cannot be used with a basis");
  expect(expectRefusal(make(times(3, () => zeros(501))), "500 columns").code).toBe("too-large");
  const model = make(basis)();
  expect(model.threshold({ basis: { data: [1, 1], dims: [1, 2] }, alpha: 0.5 })).toBe(2);
  expectRefusal(() => model.threshold({ basis }), "basis: must have length 1");
  expectRefusal(() => model.threshold(), "basis: is missing");
  expectRefusal(() => model.threshold({ basis: [1] }), "basis: must have 2 columns");
  expectRefusal(() => make(undefined)().threshold({ basis: [1] }), "basis: is given");
  const many = times(30_000, (i) => [1, i === 29_999 ? Infinity : 0]);
  expectRefusal(
    () => model.pValues({ scores: zeros(30_000), basis: many }),
    "basis, row 29999, column 1",
  );
});

test("a large basis with ties keeps each group's rate", () => {
  const random = seeded(7);
  const rows = (count) => {
    const basis = times(count, () => times(20, () => Number(random.uniform() < 0.3)));
    const y = basis.map((row) => Math.round(10 * random.normal() * (1 + row[0] + 2 * row[1])) / 10);
    return { predictions: zeros(count), y, basis };
  };
  const fresh = rows(8000);
  const covered = SplitConformal.calibrate(rows(20_000)).predict(fresh).contains(fresh.y);
  for (let column = 0; column < 20; column++) {
    const own = covered.filter((_, row) => fresh.basis[row][column] === 1);
    expect(Math.abs(own.filter(Boolean).length / own.length - 0.9)).toBeLessThan(0.025);
  }
});
