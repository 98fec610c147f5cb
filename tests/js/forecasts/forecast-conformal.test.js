import { evaluate, ForecastConformal, memoryUsage } from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { longRows, panel, runningTotals } from "../../support/forecasts.js";
import { mean, seeded, times } from "../../support/random.js";

const { calibrate } = ForecastConformal;
const zeros = (rows, steps = 2) => times(rows, () => times(steps, () => 0));
/** Errors 1..n at the first step, and a hundred times as much at the second. */
const ramp = (n) => ({ predictions: zeros(n), y: times(n, (i) => [i + 1, 100 * (i + 1)]) });
const coneOf = (model, options) => model.predict({ predictions: zeros(1) }, options).at(0);
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const coverage = (steps) => mean(steps.map((step) => step.coverage));
const WHOLE = { lower: [-Infinity, -Infinity], upper: [Infinity, Infinity] };

describe("one series", () => {
  test("is split conformal at each step", () => {
    expect(coneOf(calibrate(ramp(9)))).toEqual({ lower: [-9, -900], upper: [9, 900] });
    expect(coneOf(calibrate(ramp(149)), { alpha: 0.18 }).upper).toEqual([123, 12300]);
    expect(coneOf(calibrate(ramp(19), { sides: "equal-tailed" }))).toEqual({
      lower: [1, 100],
      upper: [19, 1900],
    });
    expect(coneOf(calibrate(ramp(9), { sides: "upper" }))).toEqual({ ...WHOLE, upper: [9, 900] });
    expect(coneOf(calibrate(ramp(9), { sides: "lower" }))).toEqual({ ...WHOLE, lower: [1, 100] });
  });

  test("gives the whole range and a warning with too few backtests", () => {
    expect(coneOf(calibrate(ramp(8)))).toEqual(WHOLE);
    expect(codes(calibrate(ramp(8)))).toEqual(["too-few-points"]);
    expect(calibrate(ramp(9)).warnings).toEqual([]);
    const cut = coneOf(calibrate(ramp(8), { range: [0, 1000] }));
    expect(cut).toEqual({ lower: [0, 0], upper: [1000, 1000] });
  });

  test.each([[[9, null]], [[9, NaN]], [[9]]])("skips what has not arrived: %j", (latest) => {
    const data = { ...ramp(9), y: ramp(9).y.with(8, latest) };
    expect(coneOf(calibrate(data)).upper).toEqual([9, Infinity]);
    expect(coneOf(calibrate(data, { joint: true }))).toEqual(WHOLE);
  });

  test.each([{}, { joint: true }, { sides: "upper" }])("holds tied decimals: %j", (options) => {
    const data = { predictions: times(30, () => [0.1, 0.7]), y: times(30, () => [0.3, 0.2]) };
    expect(evaluate(calibrate(data, options).predict(data), data.y).coverage).toBe(1);
  });

  test("bounds running totals", () => {
    const model = calibrate(ramp(9), { sum: "steps" });
    const cone = model.predict({ predictions: [[1, 2]] }).at(0);
    expect(cone).toEqual({ center: [1, 3], lower: [-8, -906], upper: [10, 912] });
  });
});

describe("overlapping backtests", () => {
  const overlapping = (kind, backtests, stride = 1) =>
    panel(seeded(1), { kind, series: 1, backtests, horizon: 8, stride });

  test.each([
    ["walk", 1],
    ["walk", 3],
    ["walk", 7],
    ["intermittent", 2],
  ])("are found from the outcomes of %s, %i apart", (kind, stride) => {
    const { past, next } = overlapping(kind, 120, stride);
    const upper = (data, options) => calibrate(data, options).predict(next).upper;
    expect(upper(past)).toEqual(upper(past, { stride }));
    expect(upper(longRows(past, stride))).toEqual(upper(past));
  });

  test("count a new forecast as the backtests that share its outcomes", () => {
    // At the second step 39 rows are worth 20, so the rank is that of 40 scores: 37, and not 36.
    expect(coneOf(calibrate(ramp(39), { stride: 1 })).upper).toEqual([36, 3700]);
  });

  test("that are too few give an estimate, which says so and stays nested", () => {
    const { past, next } = overlapping("walk", 30);
    const model = calibrate(past);
    expect(codes(model)).toEqual(["overlapping-backtests"]);
    const uppers = times(60, (i) => model.predict(next, { alpha: 0.01 * (60 - i) }).upper[7]);
    expect(uppers).toEqual(uppers.toSorted((a, b) => a - b || 0));
  });

  test("a copied backtest adds nothing", () => {
    const { past } = overlapping("walk", 3, 8);
    const thrice = (rows) => rows.flatMap((row) => [row, row, row]);
    const model = calibrate({ predictions: thrice(past.predictions), y: thrice(past.y) });
    expect(codes(model)).toEqual(["overlapping-backtests"]);
  });
});

describe("many series", () => {
  const { past, next, sizes } = panel(seeded(2), { series: 2000, backtests: 3, horizon: 6 });
  const only = (data, keep) => ({ ...data, y: data.y.map((y, i) => (keep(i) ? y : [])) });

  test("the small and the large are covered alike", () => {
    const model = calibrate(past);
    for (const keep of [(i) => sizes[i] < 0.1, (i) => sizes[i] > 10]) {
      expect(coverage(model.evaluate(only(next, keep)))).toBeCloseTo(0.9, 1.4);
    }
  });

  test("so they are when all their backtests overlap", () => {
    const shape = { kind: "noise", series: 2000, backtests: 6, horizon: 8, stride: 1 };
    const made = panel(seeded(3), shape);
    const steps = calibrate(made.past).evaluate(only(made.next, (i) => made.sizes[i] > 100));
    expect(coverage(steps)).toBeCloseTo(0.9, 1.2);
  });

  test("the units of one series change only its own cone", () => {
    const scaled = (data) => {
      const change = (rows) =>
        rows.map((row, i) => row.map((v) => (data.series[i] ? v : 1024 * v)));
      return { ...data, predictions: change(data.predictions), y: change(data.y) };
    };
    const before = calibrate(past).predict(next).upper;
    const after = calibrate(scaled(past)).predict(scaled(next)).upper;
    expect(after).toEqual(before.map((end, i) => (i < 6 ? 1024 * end : end)));
  });

  test("series that sell nothing take no coverage from the rest", () => {
    const dead = (data) => {
      const change = (rows) => rows.map((row, i) => row.map((v) => (data.series[i] % 2) * v));
      return { ...data, predictions: change(data.predictions), y: change(data.y) };
    };
    const model = calibrate(dead(past));
    expect(coverage(model.evaluate(only(dead(next), (i) => i % 2)))).toBeCloseTo(0.9, 1.4);
    expect(model.predict(dead(next)).sizes[0]).toBe(0);
  });

  test("a new series is covered, and needs enough others", () => {
    const renamed = { ...next, series: next.series.map((id) => `new ${id}`) };
    expect(coverage(calibrate(past).evaluate(renamed))).toBeGreaterThan(0.88);
    const few = panel(seeded(4), { series: 8, backtests: 20, horizon: 6 }).past;
    expect(calibrate(few).predict(renamed).upper[0]).toBe(Infinity);
  });

  test("a save predicts alike", () => {
    const model = calibrate(past, { joint: true, sides: "equal-tailed" });
    expect(reopened(model).predict(next).lower).toEqual(model.predict(next).lower);
  });

  test("memory grows in proportion", () => {
    const [series, steps] = [20_000, 28];
    const random = seeded(5);
    const matrix = () => ({
      data: Float64Array.from({ length: 2 * series * steps }, random.uniform),
      dims: [2 * series, steps],
    });
    const data = { predictions: matrix(), y: matrix(), series: times(2 * series, (i) => i >> 1) };
    const before = memoryUsage().reserved;
    calibrate(data);
    expect(memoryUsage().reserved - before).toBeLessThan(4 * 2 * data.y.data.byteLength);
  });
});

describe("totals over series", () => {
  const { past, next } = panel(seeded(6), { series: 4, backtests: 30, horizon: 3 });
  const added = (rows, ids, each) =>
    times(each, (i) => times(3, (h) => ids.reduce((sum, id) => sum + rows[id * each + i][h], 0)));
  const summed = (data, ids, each) => ({
    predictions: added(data.predictions, ids, each),
    y: added(data.y, ids, each),
  });

  test("are calibrated on the totals' own errors", () => {
    const all = [0, 1, 2, 3];
    const expected = calibrate(summed(past, all, 30)).predict(summed(next, all, 1));
    expect(calibrate(past, { sum: "series" }).predict(next).upper).toEqual(expected.upper);
    expect(calibrate(longRows(past, 3), { sum: "series" }).predict(next).upper).toEqual(
      expected.upper,
    );
    const both = calibrate(past, { sum: "both" }).predict(next);
    expect(both.at(0).center).toEqual(runningTotals([...expected.center]));
  });

  test("may be several, which are pooled", () => {
    const totals = past.series.map((id) => (id < 2 ? "north" : "south"));
    const cones = calibrate({ ...past, totals }, { sum: "series" }).predict(next);
    expect(cones.series).toEqual(["north", "south"]);
    expect(cones.at(1).center).toEqual(summed(next, [2, 3], 1).predictions[0]);
  });

  test("need one forecast of each series", () => {
    const model = calibrate(past, { sum: "series" });
    expectRefusal(() => model.predict({ ...next, series: [0, 1, 2, 2] }), "series, row 3");
    expectRefusal(
      () => model.predict({ predictions: zeros(1, 3), series: [0] }),
      "each calibrated",
    );
    expectRefusal(() => calibrate({ ...past, totals: past.series }), "sum");
  });
});

describe("long rows", () => {
  const { past, next } = panel(seeded(7), { series: 12, backtests: 4, horizon: 5, stride: 5 });
  const expected = calibrate(past).predict(next).upper;
  const iso = (...parts) => new Date(Date.UTC(...parts)).toISOString().slice(0, 10);

  test.each([
    ["numbers", (step) => 0.1 * step],
    ["days", (step) => iso(2024, 1, 20 + step)],
    ["working days", (step) => iso(2024, 0, 1 + step + 2 * Math.floor(step / 5))],
    ["ends of months", (step) => iso(2021, step + 1, 0)],
    ["quarters", (step) => `${2015 + (step >> 2)}-Q${(step % 4) + 1}`],
    ["hours", (step) => new Date(Date.UTC(2024, 2, 30, step))],
  ])("in %s give the same as a matrix, shuffled and repeated", (_, timeAt) => {
    const rows = longRows(past, 5, timeAt);
    const messy = seeded(8).shuffled([...rows, ...rows.slice(40, 90)]);
    expect(calibrate(messy).predict(next).upper).toEqual(expected);
  });

  test("a missing row is a missing outcome", () => {
    const rows = longRows(past, 5).slice(0, -2);
    const y = past.y.with(-1, past.y.at(-1).slice(0, 3));
    expect(calibrate(rows).predict(next).upper).toEqual(
      calibrate({ ...past, y }).predict(next).upper,
    );
  });

  test("predict takes statsforecast's columns without a cutoff, and keeps the times", () => {
    const rows = longRows(next, 5).map((row) => ({
      unique_id: row.series,
      ds: row.time,
      forecast: row.forecast,
    }));
    const cones = calibrate(past).predict(rows);
    expect([cones.upper, cones.series, cones.at(3).time]).toEqual([
      expected,
      next.series,
      [1, 2, 3, 4, 5],
    ]);
    const lacking = rows.toSpliced(7, 1);
    expect(calibrate(past).predict(lacking).at(1).time).toEqual([1, 2, NaN, 4, 5]);
    expectRefusal(() => calibrate(past, { sum: "steps" }).predict(lacking), "forecast 1", "got 3");
  });

  test("a saved calibration remembers that weekends are no steps", () => {
    const workday = (step) => iso(2024, 0, 1 + step + 2 * Math.floor(step / 5));
    const model = reopened(calibrate(longRows(past, 5, workday)));
    expect(model.predict(longRows(next, 5, (step) => workday(step + 22))).upper).toEqual(expected);
  });

  test.each([
    [{ outcome: 1e9 }, "y, row 240: must equal row 3"],
    [{ forecast: 1e9 }, "predictions, row 240: must equal row 3"],
    [{ forecast: null }, "predictions, row 240"],
    [{ outcome: Infinity }, "y, row 240"],
    [{ time: 3.5 }, "time, row 240: must be a whole number of steps"],
    [{ time: 0 }, "time, row 240: must be after the cutoff"],
    [{ time: "soon" }, "time, row 240: must be a date or a number"],
    [{ time: 1e6 }, "time, row 240: must be at most 10000 steps"],
  ])("%j is refused with its row", (change, message) => {
    const rows = longRows(past, 5);
    expectRefusal(() => calibrate([...rows, { ...rows[3], ...change }]), message);
  });
});

describe("untidy backtests", () => {
  const eachField = (data, change) =>
    Object.fromEntries(Object.entries(data).map(([key, rows]) => [key, change(rows, key)]));

  test("give the same cones when the table is there twice", () => {
    const { past, next } = panel(seeded(1), { series: 30, backtests: 2, horizon: 6 });
    const twice = eachField(past, (rows) => [...rows, ...rows]);
    const [clean, copied] = [past, twice].map((data) => calibrate(data).predict(next).upper);
    copied.forEach((value, at) => {
      expect(value).toBeGreaterThanOrEqual(clean[at]);
      expect(value - next.predictions.flat()[at]).toBeLessThan(
        1.3 * (clean[at] - next.predictions.flat()[at]),
      );
    });
  });

  test("overlap no less when they come newest first", () => {
    const { past, next } = panel(seeded(2), { series: 1, backtests: 30, horizon: 12, stride: 1 });
    const reversed = eachField(past, (rows) => rows.toReversed());
    expect(calibrate(reversed).predict(next).upper).toEqual(calibrate(past).predict(next).upper);
  });

  test("count copies of a series, in any units, as one", () => {
    const random = seeded(3);
    const held = times(300, () => {
      const { past, next } = panel(random, { series: 2, backtests: 3, horizon: 6 });
      const copies = eachField(past, (rows, key) =>
        times(10, (i) =>
          rows.map((row) => (key === "series" ? row + 2 * i : row.map((v) => v * (1 + i)))),
        ).flat(),
      );
      return coverage(calibrate(copies).evaluate(next));
    });
    expect(mean(held)).toBeGreaterThan(0.9);
  });

  test.each([
    [0.03, 0.03],
    [0.03, 0.15],
    [0.01, 0.05],
    [0.01, 0.15],
    [0.005, 0.05],
    [0.005, 0.15],
    [0.002, 0.05],
  ])("cover one series that grows by %f a step, with noise of %f", (growth, noise) => {
    const random = seeded(4);
    const held = times(400, () => {
      const y = times(127, (t) => (1 + growth) ** t * Math.exp(noise * random.normal()));
      const rowsAt = (cutoffs) => ({
        predictions: cutoffs.map((at) => times(6, () => y[at])),
        y: cutoffs.map((at) => y.slice(at + 1, at + 7)),
      });
      return coverage(calibrate(rowsAt(times(20, (i) => 6 * i))).evaluate(rowsAt([120])));
    });
    expect(mean(held)).toBeGreaterThan(0.88);
  });

  test("cover one series whose errors grow as the root of its level, as those of counts do", () => {
    const random = seeded(5);
    const predictions = times(30, (i) => [10 * 1.15 ** i]);
    const held = times(1000, () => {
      const y = predictions.map(([level]) => [level + Math.sqrt(level) * random.normal()]);
      const model = calibrate({ predictions: predictions.slice(0, 29), y: y.slice(0, 29) });
      return coverage(model.evaluate({ predictions: [predictions[29]], y: [y[29]] }));
    });
    expect(mean(held)).toBeGreaterThan(0.9);
  });

  test("cover the peak of one seasonal series whose errors follow its level", () => {
    const random = seeded(6);
    const predictions = times(25, (i) => times(6, () => 100 + 60 * Math.cos((i * Math.PI) / 6)));
    const held = times(400, () => {
      const y = predictions.map((path) => path.map((level) => level * (1 + random.normal() / 10)));
      const model = calibrate({ predictions: predictions.slice(0, 24), y: y.slice(0, 24) });
      return coverage(model.evaluate({ predictions: [predictions[24]], y: [y[24]] }));
    });
    expect(mean(held)).toBeGreaterThan(0.89);
  });

  test.each([
    [{ sides: "upper" }, 1, { lower: [-Infinity], upper: [188] }],
    [{ sides: "lower" }, -1, { lower: [228], upper: [Infinity] }],
    [{ sides: "equal-tailed", alpha: 0.2 }, 1, { lower: [148], upper: [188] }],
  ])("growth never moves a biased forecast's bound inward: %j", (options, sign, cone) => {
    const errors = [21, 29, 22, 28, 23, 27, 20, 30, 25];
    const predictions = errors.map((_, i) => [100 + i]);
    const y = errors.map((error, i) => [100 + i - sign * error]);
    const cones = calibrate({ predictions, y }, options).predict({ predictions: [[208]] });
    expect(cones.at(0).lower[0]).toBeCloseTo(cone.lower[0]);
    expect(cones.at(0).upper).toEqual(cone.upper);
  });

  test.each([2, 5, 10])("cover series that grow by shares, from %i backtests", (count) => {
    const random = seeded(count);
    const all = times(500, () => times(6 * count + 7, (t) => 1.03 ** t * (30 + random.normal())));
    const rowsAt = (cutoffs) => ({
      series: all.flatMap((_, id) => cutoffs.map(() => id)),
      predictions: all.flatMap((y) => cutoffs.map((at) => times(6, () => y[at]))),
      y: all.flatMap((y) => cutoffs.map((at) => y.slice(at + 1, at + 7))),
    });
    const model = calibrate(rowsAt(times(count, (i) => 6 * i)));
    const next = rowsAt([6 * count]);
    expect(coverage(model.evaluate(next))).toBeGreaterThan(0.9);
    expect(reopened(model).predict(next).upper).toEqual(model.predict(next).upper);
  });

  test("may keep only a far step, and name the forecast after its model", () => {
    const rows = times(40, (i) => ({ cutoff: i, ds: i + 3, y: i + 1, AutoETS: 0 }));
    // Every third is separate, so the rank is that of 42 points at 0.9.
    expect(
      calibrate(rows)
        .predict({ predictions: zeros(1, 3) })
        .at(0).upper,
    ).toEqual([Infinity, Infinity, 39]);
  });
});

test("bad matrices are refused with their place", () => {
  const spoilt = (field, row) => ({ ...ramp(9), [field]: ramp(9)[field].with(4, row) });
  expectRefusal(() => calibrate(spoilt("predictions", [0, NaN])), "predictions, row 4, column 1");
  expectRefusal(() => calibrate(spoilt("y", [1, "2"])), "y, row 4, column 1");
  expectRefusal(() => calibrate(spoilt("y", [1, 2, 3])), "y, row 4");
  expectRefusal(
    () => calibrate(spoilt("y", [-1, 2]), { range: [0, Infinity] }),
    "y, row 4",
    "range",
  );
  expectRefusal(() => calibrate(ramp(9)).predict({ predictions: [[0]] }), "2 columns");
  expectRefusal(() => calibrate(ramp(9)).predict({ predictions: zeros(1), series: [1] }), "series");
  const twoModels = [{ ds: 2, cutoff: 1, y: 1, AutoETS: 1, Naive: 2 }];
  expectRefusal(() => calibrate(twoModels), "column named", "yhat");
  expectRefusal(() => calibrate({ predictions: [], y: [] }), "predictions");
});
