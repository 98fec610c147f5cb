// What the fits make of rows that are not independent. The audit measures their coverage.
import {
  DriftAlarm,
  evaluate,
  fitClassification,
  fitRegression,
  inspectTable,
  memoryUsage,
  RegressionForest,
  ShiftWeights,
  TreatmentEffects,
} from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { mean, seeded, times } from "../../support/random.js";
import { COPIES, COUNTERS, DATES, fieldsOf, SUBJECTS } from "../../support/real-rows.js";
import { curvedRow, simulate } from "../../support/tables.js";

const QUICK = { trees: 15 };
const codes = ({ warnings }) => warnings.map((warning) => warning.code);
const draw = (generator, n, seed = 1) => {
  const { table, fresh } = generator(seeded(seed), n);
  return [fieldsOf(table), fieldsOf(fresh)];
};
const judge = (model, data) => evaluate(model.predict(data), data.y);

describe("row counters", () => {
  test.each(Object.keys(COUNTERS))("one that runs %s is left out, and named", (kind) => {
    const [table, fresh] = draw(COUNTERS[kind], 200);
    const model = reopened(fitRegression(table, QUICK));
    expect(model.warnings).toEqual([
      { code: "row-counter", message: expect.stringMatching(/Column 0 .*keep/) },
    ]);
    const renumbered = fresh.features.map((row) => row.with(0, -5));
    expect([...model.predict({ features: renumbered })]).toEqual([...model.predict(fresh)]);
    expect(codes(RegressionForest.fit(table, QUICK))).toEqual(["row-counter"]);
  });

  test("is used if it is asked for, or is the only feature", () => {
    const rows = times(100, (i) => i);
    const y = rows.map((i) => 3 * i);
    const both = fitRegression(
      { features: rows.map((i) => ({ i, z: i % 2 })), y },
      { keep: ["i"] },
    );
    expect(both.predictPoints({ features: [{ i: 50, z: 0 }] })[0]).toBeCloseTo(150, 2);
    const alone = fitRegression({ features: rows.map((i) => [i]), y });
    expect(alone.predictPoints({ features: [[50]] })[0]).toBeCloseTo(150, 2);
    expect([...codes(both), ...codes(alone)]).toEqual([]);
    expectRefusal(
      () => fitRegression({ features: rows.map((i) => ({ i })), y }, { keep: ["j"] }),
      "keep",
      '"j"',
    );
  });

  test("measurements, years and Unix times are none", () => {
    const random = seeded(1);
    const features = times(200, (i) => ({
      price: 1e5 + random.below(1e6),
      age: 20 + random.below(60),
      year: 1820 + i,
      unix: 1.6e9 + 60 * i,
      id: 7 * i,
    }));
    expect(inspectTable({ features, y: times(200, random.normal) }).counters).toEqual(["id"]);
    const sorted = features.toSorted((a, b) => a.price - b.price);
    expect(inspectTable({ features: sorted, y: times(200, random.normal) }).counters).toEqual([
      "id",
    ]);
  });
});

test.each([
  ["noisy", (random, x) => x[0] * x[1] + random.normal(), 3.6],
  ["exact", (_, x) => Math.sin(17 * x[0] + x[1] ** 2), 0.01],
])("%s rows that repeat by nature lose nothing", (_, target, widest) => {
  const make = (random) => {
    const x = [random.below(5), random.below(6)];
    return [x, target(random, x)];
  };
  const { coverage, meanSize } = judge(
    fitRegression(simulate(3000, 1, make), { trees: 60 }),
    simulate(2000, 2, make),
  );
  expect(coverage).toBeGreaterThan(0.87);
  expect(meanSize).toBeLessThan(widest);
});

test("an ordinary table with a long tail of categories gets no infinite set", () => {
  const make = (random) => {
    const city = Math.floor(40 ** random.uniform());
    return [{ city: `c${city}`, x: random.normal() }, Math.sin(city) + random.normal()];
  };
  for (const seed of [1, 2, 3, 4]) {
    const table = simulate(150, seed, make);
    const order = [...table.y.keys()].sort((a, b) =>
      table.features[a].city.localeCompare(table.features[b].city),
    );
    const sorted = {
      features: order.map((i) => table.features[i]),
      y: order.map((i) => table.y[i]),
    };
    const fresh = simulate(500, 9, make);
    for (const data of [table, sorted]) {
      for (const alpha of [0.1, 0.05])
        expect(
          evaluate(fitRegression(data, QUICK).predict(fresh, { alpha }), fresh.y).unboundedRate,
        ).toBe(0);
    }
  }
});

describe("subjects", () => {
  const [table, fresh] = draw(SUBJECTS["named in text"], 150);
  const mixed = { features: times(40, (i) => (i % 2 ? table : fresh).features[i]) };

  test("a known one keeps its narrow set", () => {
    const { sizes } = fitRegression(table, QUICK).predict(mixed);
    const [strangers, known] = [0, 1].map((side) => mean(sizes.filter((_, i) => i % 2 === side)));
    expect(strangers).toBeGreaterThan(2.8);
    expect(known).toBeLessThan(0.6 * strangers);
  });

  test.each(["auto", "cv+", "jackknife+", "distributional", "cti", "r2c"])(
    "%s covers new ones, alone or in a batch, and after saving",
    (method) => {
      const model = fitRegression(table, { method, trees: 6 });
      expect(judge(model, fresh).coverage).toBeGreaterThan(0.8);
      const sets = [...reopened(model).predict(mixed)];
      expect(sets).toEqual(mixed.features.map((row) => model.predict({ features: [row] }).at(0)));
      expect([...model.predictPoints(mixed)]).toEqual(
        mixed.features.map((row) => model.predictPoints({ features: [row] })[0]),
      );
    },
  );

  test("label sets keep their order when rows go different ways", () => {
    const model = fitClassification(
      { ...table, y: table.y.map((y) => Math.round(y / 2) + 0) },
      QUICK,
    );
    expect([...reopened(model).predict(mixed)]).toEqual(
      mixed.features.map((row) => model.predict({ features: [row] }).at(0)),
    );
  });

  test("too few give a new one the whole line, and say why", () => {
    const [few, others] = draw(SUBJECTS["named in text"], 8);
    const sets = fitRegression(few, QUICK).predict(others);
    expect(sets.sizes[0]).toBe(Infinity);
    expect(sets.warnings[0].message).toMatch("needs at least 9 calibration clusters");
  });

  test("an error in a batch names the user's own row", () => {
    const model = fitRegression({ ...table, weights: table.y.map(() => 1) }, QUICK);
    expectRefusal(
      () => model.predict({ ...mixed, weights: times(40, (i) => (i === 31 ? -1 : 1)) }),
      "weights, row 31",
    );
  });

  test("treatment effects cover new ones", () => {
    const coverages = times(6, (seed) => {
      const [known, others] = draw(SUBJECTS["named in text"], 200, seed);
      const treated = known.y.map((_, i) => i % 2);
      const half = (data) => data.y.map(() => 0.5);
      const effects = reopened(
        TreatmentEffects.fit({ ...known, treated, propensities: half(known) }, QUICK),
      );
      return evaluate(
        effects.predict({ features: others.features, propensities: half(others) }).control,
        others.y,
      ).coverage;
    });
    expect(mean(coverages)).toBeGreaterThan(0.86);
  });

  test("a cancelled fit of several models leaks nothing", () => {
    const cancel = () =>
      expectRefusal(() =>
        fitRegression(
          { ...table, time: table.y.map((_, i) => i) },
          { trees: 3, onProgress: (done) => done > 0.9 && JSON.parse("{") },
        ),
      );
    cancel();
    const { inUse } = memoryUsage();
    cancel();
    expect(memoryUsage().inUse).toBeLessThanOrEqual(inUse);
  });
});

describe("dates", () => {
  const [table, fresh] = draw(DATES["a wandering level"], 1200);
  const model = fitRegression(table, QUICK);
  const on = (days) =>
    model.predict({ features: [{ day: new Date(Date.UTC(2021, 0, 1 + days)), x: 0 }] });

  test("sets widen with the distance from the table, and say that they are estimates", () => {
    const sets = [600, 1210, 1400, 1700, 2500].map(on);
    expect(sets.map(codes)).toEqual([
      [],
      ["later-dates"],
      ["later-dates"],
      ["later-dates"],
      ["distant-dates"],
    ]);
    expect(sets[1].sizes[0]).toBeGreaterThan(1.5 * sets[0].sizes[0]);
    expect(sets[3].sizes[0]).toBeGreaterThan(sets[1].sizes[0]);
  });

  const two = (number) => String(number).padStart(2, "0");
  test.each([
    ["ISO text", (d) => d.toISOString()],
    ["an offset", (d) => `${d.toISOString().slice(0, 10)} 05:30+05:30`],
    ["the day first", (d) => `${d.getUTCDate()}.${d.getUTCMonth() + 1}.${d.getUTCFullYear()}`],
    [
      "the month first",
      (d) => `${two(d.getUTCMonth() + 1)}/${two(d.getUTCDate())}/${d.getUTCFullYear()} 12:00 AM`,
    ],
    ["the month's name", (d) => d.toUTCString().slice(5, 16)],
  ])("written with %s, they give the same sets", (_, write) => {
    const written = (data) => ({
      ...data,
      features: data.features.map(({ day, x }) => ({ day: write(day), x })),
    });
    expect([...reopened(fitRegression(written(table), QUICK)).predict(written(fresh))]).toEqual([
      ...model.predict(fresh),
    ]);
  });

  test("a date that can't be read is named", () => {
    const fit = (days) => () =>
      fitRegression({ features: days.map((day) => ({ day })), y: [1, 2, 3] });
    expectRefusal(
      fit(["01/02/2021", "01/03/2021", "01/04/2021"]),
      'row 0, column "day"',
      "the day or the month",
      "categorical",
    );
    expectRefusal(
      fit(["2021-02-27", "2021-02-28", "2021-02-30"]),
      "row 2",
      "must be a date",
      "2021-02-30",
    );
    expectRefusal(
      () => fitRegression({ features: [[1], [2]], y: [1, 2], time: [1, null] }),
      "time, row 1",
    );
  });

  test("cost little where nothing drifts", () => {
    const widths = times(4, (seed) => {
      const [known, later] = [simulate(1500, seed, curvedRow), simulate(300, 9, curvedRow)];
      const dated = fitRegression({ ...known, time: known.y.map((_, i) => i) }, { trees: 60 });
      return (
        judge(dated, later).meanSize / judge(fitRegression(known, { trees: 60 }), later).meanSize
      );
    });
    expect(mean(widths)).toBeLessThan(1.12);
  });

  test.each(["cv+", "jackknife+", "cti", "r2c"])("%s allows for drift too", (method) => {
    const [known, later] = draw(DATES["growing noise"], 500);
    const plain = (data) => ({ ...data, features: data.features.map(({ x }) => [x]) });
    const time = known.features.map(({ day }) => day);
    const sizeWith = (more) =>
      judge(
        reopened(fitRegression({ ...plain(known), ...more }, { method, trees: 6 })),
        plain(later),
      ).meanSize;
    expect(sizeWith({ time })).toBeGreaterThan(1.3 * sizeWith({}));
  });
});

describe("columns that only look like counters, subjects or dates", () => {
  const noise = seeded(4).normal;
  test.each([
    ["a sweep in steps of 5", (i) => [5 * i, i / 20 + noise()]],
    [
      "a sorted income that decides the target",
      (i) => [i ** 2 + (i % 7) * i, 0.3 * (i ** 2 + (i % 7) * i)],
    ],
    ["a sorted dose", (i) => [Math.floor(i / 10), i / 100 + noise()]],
    ["years", (i) => [2000 + Math.floor(i / 10), noise()]],
    [
      "seasons such as 2012-13",
      (i) => [`${2000 + (i % 20)}-${String((i % 20) + 1).padStart(2, "0")}`, noise()],
    ],
  ])("%s is an ordinary feature", (_, make) => {
    const rows = times(240, make);
    const data = { features: rows.map(([x]) => ({ x, z: noise() })), y: rows.map((row) => row[1]) };
    expect(inspectTable(data)).toMatchObject({ counters: [], identifiers: [] });
    const x = typeof rows[0][0] === "number" ? rows[99][0] + 0.5 : "2030-31";
    expect(
      fitRegression(data, QUICK).predict({ features: [{ x, z: 0 }] }, { alpha: 0.05 }).sizes[0],
    ).toBeLessThan(Infinity);
  });

  test("a date that adds nothing to the month costs a seasonal table little", () => {
    const rows = times(1200, (t) => {
      const day = new Date(Date.UTC(2020, 0, 1 + t));
      return {
        features: { day, month: day.getUTCMonth() },
        y: 5 * Math.sin(day.getUTCMonth() / 1.91) + noise(),
      };
    });
    expect(
      judge(fitRegression(fieldsOf(rows.slice(0, 1100)), QUICK), fieldsOf(rows.slice(1100)))
        .meanSize,
    ).toBeLessThan(4.2);
  });

  test("of two dates, the time is the one that the target drifts along", () => {
    const [table] = draw(DATES["a wandering level"], 600);
    const random = seeded(2);
    const features = table.features.map((row) => ({
      ...row,
      expires: new Date(+row.day + 864e5 * random.below(900)),
    }));
    expect(inspectTable({ features, y: table.y }).time).toBe("day");
  });
});

test.each(["cv+", "jackknife+"])("%s copes with a past that is one cluster", (method) => {
  const data = simulate(200, 1, curvedRow);
  const rows = [...data.y.keys()];
  const model = fitRegression(
    { ...data, time: rows, clusters: rows.map((i) => (i < 120 ? 0 : i >> 2)) },
    { method, trees: 6 },
  );
  expect(judge(model, data).unboundedRate).toBe(0);
});

test("inspectTable says what it found", () => {
  const { table } = COPIES["twice over"](seeded(1), 50);
  const found = inspectTable(fieldsOf(table));
  expect(found).toMatchObject({ counters: [], identifiers: [], time: undefined, copies: 50 });
  expect([...found.clusters]).toEqual(times(100, (i) => i % 50));
  expect(inspectTable(draw(DATES["the same as text"], 100)[0])).toMatchObject({
    time: "day",
    clusters: undefined,
  });
  expect(inspectTable(draw(SUBJECTS["numbered, shuffled"], 100)[0]).identifiers).toEqual([
    "patient",
  ]);
});

test.each([
  ["forest", -3.4e38, 0.002],
  ["ridge", -3.4e38, 0.002],
  ["ridge", 1e20, 0.03],
  ["ridge", -9999, 0.03],
])("%s sees past the no-data value %f", (model, sentinel, share) => {
  const make = (random) => {
    const x = random.normal();
    return [[random.uniform() < share ? sentinel : x], x + 0.1 * random.normal()];
  };
  expect(
    judge(fitRegression(simulate(3000, 1, make), { model, trees: 30 }), simulate(500, 2, make))
      .meanSize,
  ).toBeLessThan(0.5);
});

test.each([
  ["fitRegression", {}],
  ["fitRegression", { method: "cv+" }],
  ["fitRegression", { method: "jackknife+" }],
  ["fitRegression", { method: "cti" }],
  ["fitClassification", {}],
])("the scores of %s %o feed a drift alarm", (fit, options) => {
  const rows = (seed, shift) => {
    const { features, y } = simulate(800, seed, curvedRow);
    return {
      features,
      y: y.map((value) => (fit === "fitRegression" ? value + shift : value > shift)),
    };
  };
  const model = { fitRegression, fitClassification }[fit](rows(1, 0), { ...QUICK, ...options });
  const alarm = new DriftAlarm({ reference: model.scores });
  expect(alarm.observe(model.score(rows(2, 0))).alarm).toBe(false);
  expect(alarm.observe(model.score(rows(3, 3))).alarm).toBe(true);
  if (model.calibration)
    expect(reopened(model.calibration).threshold()).toBe(model.calibration.threshold());
});

test.each([2, 100])("tables that share none of %i categories have no effective size", (count) => {
  const random = seeded(1);
  const table = (prefix) =>
    times(1000, () => ({ shop: prefix + random.below(count), x: random.normal() }));
  const apart = ShiftWeights.fit({ source: table("old"), target: table("new") }, QUICK);
  expect(apart.effectiveSampleSize).toBeLessThan(20);
  expect(codes(apart)).toContain("low-effective-size");
  expect(
    ShiftWeights.fit({ source: table("old"), target: table("old") }, QUICK).effectiveSampleSize,
  ).toBeGreaterThan(800);
});
