import { ForecastModel, fitForecast } from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";
import { PROCESSES, runningTotals } from "../../support/forecasts.js";
import { mean, seeded, times } from "../../support/random.js";

const coneOf = (data, options) =>
  fitForecast(data, { horizon: 4, ...options })
    .predict()
    .at(0);
const seasonal = PROCESSES.seasonal.make(120, seeded(1));
const iso = (time) => new Date(time).toISOString().slice(0, 10);

describe("the forecast", () => {
  test("repeats an exact season, and continues a line", () => {
    const model = fitForecast({ y: times(90, (t) => [5, 1, 9, 2, 7][t % 5]) }, { horizon: 6 });
    expect(model.periods).toEqual([5]);
    model.predict().center.forEach((value, t) => {
      expect(value).toBeCloseTo([5, 1, 9, 2, 7][t % 5], 6);
    });
    coneOf({ y: times(200, (t) => 3 * t) }).center.forEach((value, step) => {
      expect(value).toBeCloseTo(600 + 3 * step, 0);
    });
  });

  test.each([0, 7.1])("of a constant %d is that constant", (value) => {
    const flat = times(4, () => value);
    expect(coneOf({ y: times(60, () => value) })).toEqual({
      center: flat,
      lower: flat,
      upper: flat,
    });
  });

  test.each([4, 7, 12, 24, 52])("finds a period of %i under noise, a trend and gaps", (period) => {
    const random = seeded(period);
    const y = times(20, () =>
      times(Math.max(8 * period, 80), (t) =>
        random.uniform() < 0.1
          ? null
          : 0.1 * t + 5 * Math.sin((2 * Math.PI * t) / period) + random.normal(),
      ),
    );
    expect(fitForecast({ y }, { horizon: 6 }).periods).toEqual(times(20, () => period));
  });

  test.each(["noise", "walk"])("seldom follows a period in %s", (kind) => {
    const random = seeded(2);
    const y = times(200, () => PROCESSES[kind].make(150, random));
    const { periods } = fitForecast({ y }, { horizon: 6 });
    expect(mean(periods.map((period) => Number(period > 1)))).toBeLessThan(0.03);
  });

  test("ignores a period that is longer than the series", () => {
    expect(coneOf({ y: seasonal }, { period: 2e6 })).toEqual(
      coneOf({ y: seasonal }, { period: 1 }),
    );
  });

  test("of running totals adds up the steps", () => {
    const totals = coneOf({ y: seasonal }, { sum: "steps" });
    expect(totals.center).toEqual(runningTotals(coneOf({ y: seasonal }).center));
  });
});

describe("the cone", () => {
  test.each([0, 1, 5, 12])("of %i values is the whole range", (length) => {
    const model = fitForecast(
      { y: seasonal.slice(0, length) },
      { horizon: 2, range: [0, Infinity] },
    );
    expect(model.predict().at(0)).toMatchObject({ lower: [0, 0], upper: [Infinity, Infinity] });
    expect(model.warnings[0].code).toBe("too-few-points");
  });

  test("of a short series is finite beside others, unless it has next to nothing", () => {
    const random = seeded(3);
    const y = [[1, 2], ...times(50, (i) => PROCESSES.walk.make(10 + 3 * i, random))];
    const { sizes } = fitForecast({ y }, { horizon: 3 }).predict();
    expect([...sizes].map(Number.isFinite)).toEqual(y.map((_, i) => i > 0));
  });

  test("is near the narrowest possible for a random walk", () => {
    const random = seeded(4);
    const y = times(200, () => PROCESSES.walk.make(300, random));
    const steps = fitForecast({ y }, { horizon: 9 })
      .predict()
      .byStep(y.map(() => times(9, () => 0)));
    for (const [step, { meanWidth }] of steps.entries()) {
      const ratio = meanWidth / (2 * 1.645 * Math.sqrt(step + 1));
      expect(ratio).toBeGreaterThan(0.98);
      expect(ratio).toBeLessThan(1.12);
    }
  });

  test("is nested across alphas, in the units of the series, and saved", () => {
    const model = fitForecast({ y: seasonal }, { horizon: 12 });
    const uppers = [0.5, 0.2, 0.1, 0.05, 0.02].map((alpha) => model.predict({ alpha }).upper[11]);
    expect(uppers).toEqual(uppers.toSorted((a, b) => a - b));
    const small = fitForecast({ y: seasonal.map((y) => y / 2 ** 30) }, { horizon: 12 });
    expect(small.predict().upper).toEqual(model.predict().upper.map((end) => end / 2 ** 30));
    expect(ForecastModel.restore(JSON.stringify(model)).predict().at(0)).toEqual(
      model.predict().at(0),
    );
  });
});

describe("a column of times", () => {
  const workday = (t) => Date.UTC(2024, 0, 1 + t + 2 * Math.floor(t / 5));

  test.each([
    ["days", (t) => Date.UTC(2023, 10, t)],
    ["working days", workday],
    ["weeks", (t) => Date.UTC(2020, 0, 7 * t)],
    ["four weeks", (t) => Date.UTC(2010, 0, 28 * t)],
    ["months", (t) => Date.UTC(2010, t, 15)],
    ["ends of months", (t) => Date.UTC(2010, t + 1, 0)],
    ["quarters", (t) => Date.UTC(1990, 3 * t)],
    ["years", (t) => Date.UTC(1900 + t, 0)],
  ])("in %s may be unsorted, repeated and have gaps", (_, timeAt) => {
    const absent = (t) => t % 17 === 3 || t === 21;
    const rows = seasonal.map((y, t) => ({ date: iso(timeAt(t)), y })).filter((_, t) => !absent(t));
    const messy = seeded(5).shuffled([...rows, ...rows.slice(0, 9), { ...rows[30], y: null }]);
    expect(coneOf(messy)).toEqual({
      ...coneOf({ y: seasonal.map((y, t) => (absent(t) ? null : y)) }),
      time: times(4, (step) => timeAt(120 + step)),
    });
  });

  test("may number the weeks, through a year that has 53", () => {
    const time = [53, 52].flatMap((weeks, i) => times(weeks, (week) => `${2020 + i}-W${week + 1}`));
    const y = seasonal.slice(0, time.length);
    expect(coneOf({ y, time }).upper).toEqual(coneOf({ y }).upper);
    expect(iso(coneOf({ y, time }).time[0])).toBe("2022-01-03");
  });

  test("may count nanoseconds", () => {
    const hour = (t) => 1.7e18 + 3.6e12 * t;
    expect(coneOf({ y: seasonal, time: times(120, hour) }).time).toEqual(
      [120, 121, 122, 123].map(hour),
    );
  });

  test("may move with summer time", () => {
    const time = times(120, (t) => new Date(Date.UTC(2024, 0, 1 + t, t > 89 ? -1 : 0)));
    expect(coneOf({ y: seasonal, time }).upper).toEqual(coneOf({ y: seasonal }).upper);
  });

  test("may hold several series, which end when they do", () => {
    const y = [seasonal, seasonal.slice(0, 80).map((value) => -value)];
    const rows = y.flatMap((own, i) => own.map((y, time) => ({ series: "ab"[i], time, y })));
    const cones = fitForecast(
      rows.toSorted((a, b) => a.time - b.time),
      { horizon: 2 },
    ).predict();
    expect(cones.upper).toEqual(fitForecast({ y }, { horizon: 2 }).predict().upper);
    expect([cones.series, [...cones.time]]).toEqual([
      ["a", "b"],
      [120, 121, 80, 81],
    ]);
  });

  test.each([
    ["2024-01-05", "y, row 120: must equal row 4"],
    ["2024-01-05 12:00", "time, row 120: must be a whole number of steps after row 4"],
    ["2204-01-05", "time, row 120: must be fewer steps after row 119"],
    ["2024-02-30", "time, row 120: must be a date or a number"],
    [null, "time, row 120"],
  ])("a row at %s is refused by its number", (last, message) => {
    const time = [...times(120, (t) => iso(Date.UTC(2024, 0, 1 + t))), last];
    expectRefusal(() => coneOf({ y: [...seasonal, 1], time }), message);
  });

  test("that could be read two ways is refused", () => {
    expectRefusal(() => coneOf({ y: [1, 2], time: ["01/02/2024", "02/02/2024"] }), "either way");
  });
});

test("bad input is refused with its place", () => {
  expectRefusal(() => fitForecast({ y: seasonal }), "horizon");
  expectRefusal(() => coneOf({ y: seasonal }, { horizon: 1e6 }), "horizon");
  expectRefusal(() => coneOf({ y: [1, "2"] }), "y, row 1");
  expectRefusal(() => coneOf({ y: [[1], [1, 2, Infinity]] }), "y, row 1, column 2");
  expectRefusal(() => coneOf({ y: [1, -1] }, { range: [0, 9] }), "y, row 1", "range");
  expectRefusal(() => coneOf({ y: [[1], [2]], series: ["a", "a"] }), "series, row 1");
});

describe("growing series are covered", () => {
  const shapes = {
    "by 3% a step": (t) => 1.03 ** t,
    "by 8% a step": (t) => 1.08 ** t,
    "by 15% a step": (t) => 1.15 ** t,
    "and then level off": (t) => 1 / (1 + Math.exp(5 - t / 5)),
  };
  test.each(Object.keys(shapes))("%s", (name) => {
    const random = seeded(1);
    for (const length of [14, 20, 30, 40]) {
      const all = times(200, () =>
        times(length + 6, (t) => shapes[name](t) * (30 + random.normal())),
      );
      const cones = fitForecast(
        { y: all.map((y) => y.slice(0, length)) },
        { horizon: 6 },
      ).predict();
      const steps = cones.byStep(all.map((y) => y.slice(length)));
      expect(mean(steps.map((step) => step.coverage))).toBeGreaterThan(0.9);
    }
  });

  test("as counts that start at 0", () => {
    const random = seeded(2);
    const count = (rate) => Math.max(0, Math.round(rate + Math.sqrt(rate) * random.normal()));
    const all = times(400, () => times(46, (t) => (t === 0 ? 0 : count(2 * 1.08 ** t))));
    const cones = fitForecast({ y: all.map((y) => y.slice(0, 40)) }, { horizon: 6 }).predict();
    expect(cones.byStep(all.map((y) => y.slice(40))).at(-1).coverage).toBeGreaterThan(0.88);
  });
});

test("months that are dated on the 28th stay so after February", () => {
  const rows = times(38, (i) => ({ date: new Date(Date.UTC(2020, i, 28)), sales: seasonal[i] }));
  expect(iso(coneOf(rows).time[0])).toBe("2023-03-28");
});
