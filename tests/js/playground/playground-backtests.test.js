import { ForecastConformal } from "coverset";
import { expect, test } from "vitest";
import { checkForecast, previewCone } from "../../../workbench/study/forecast/report";
import { asCsv, backtests, dayAfter, forecasts, parseCsv } from "../../browser/files.js";
import { runSnippet } from "../../browser/snippet.js";
import { exported, planFor, sourceOf } from "../../support/playground.js";
import { seeded, times } from "../../support/random.js";

const ROWS = backtests({ series: 30, windows: 4, horizon: 5 });
const asRecords = (rows) => rows.map((row) => ({ ...row, forecast: row.Naive }));
const MODEL = ForecastConformal.calibrate(asRecords(ROWS));
const savedFrom = async (text) => exported({ plan: await planFor(text) }, "calibration");
const dayFirst = (date) => date.split("-").reverse().join("/");
const mapTimes = (spell) =>
  ROWS.map((row) => ({ ...row, ds: spell(row.ds), cutoff: spell(row.cutoff) }));

const NEW = ["H2", "H1"].flatMap((unique_id) =>
  times(5, (step) => ({ unique_id, ds: dayAfter(21 + step), Naive: 100 + step })),
);
const boundsOf = (lines) => lines.map((line) => [Number(line.set_lower), Number(line.set_upper)]);
const NEW_BOUNDS = [...MODEL.predict(asRecords(NEW))].flatMap(({ lower, upper }) =>
  lower.map((low, step) => [low, upper[step]]),
);

test.each([
  ["as statsforecast writes them", asCsv(ROWS.map((row, k) => ({ "": k, ...row })))],
  ["with semicolons and decimal commas", asCsv(ROWS, ";").replaceAll(".", ",")],
  ["under a title", `Backtests\n\n${asCsv(ROWS)}\n\n`],
  ["with the day first", asCsv(mapTimes(dayFirst))],
  ["with dates such as 20200131", asCsv(mapTimes((date) => date.replaceAll("-", "")))],
  ["with numbered steps", asCsv(mapTimes((date) => Number(date.slice(8))))],
  ["in no order, with copies", asCsv(seeded(1).shuffled([...ROWS, ...ROWS.slice(7, 40)]))],
  [
    "with forecasts that await their outcomes",
    asCsv([...ROWS, ...NEW.map((row) => ({ ...row, cutoff: dayAfter(20) }))]),
  ],
  [
    "under other names",
    asCsv(
      ROWS.map((row) => ({
        Product: row.unique_id,
        "Forecast Origin": row.cutoff,
        "Target Date": row.ds,
        Forecast: row.Naive,
        Actual: row.y,
      })),
    ),
  ],
])("backtests %s give the package's calibration", async (_, text) => {
  const data = { predictions: [[1, 2, 3, 4, 5]], series: ["H7"] };
  const restored = ForecastConformal.restore(JSON.parse(await savedFrom(text)));
  expect(restored.predict(data).at(0)).toEqual(MODEL.predict(data).at(0));
});

test.each([
  ["a threshold called cutoff", (row) => ({ ...row, cutoff: 50 })],
  ["a deadline called cutoff", (row, k) => ({ ...row, cutoff: dayAfter(k + 30 - (k % 7)) })],
  ["a threshold among numbered days", (row, k) => ({ ...row, date: k + 1, cutoff: 50 })],
  ["the day of an invoice", (row, k) => ({ ...row, issued: dayAfter(k - 30) })],
])("predictions beside %s are no backtests", async (_, extend) => {
  expect((await planFor(asCsv(forecasts(200, 1).map(extend)))).mapping.task).toBe("predictions");
});

test("the latest backtests are judged by the outcomes known before them", async () => {
  const rows = backtests({ series: 20, windows: 8, horizon: 5, stride: 2 });
  const now = dayAfter(8);
  const model = ForecastConformal.calibrate(asRecords(rows.filter(({ ds }) => ds <= now)));
  const steps = model.evaluate(asRecords(rows.filter(({ cutoff }) => cutoff >= now)));
  const { check } = await checkForecast(await planFor(asCsv(rows)));
  expect(check.steps.map(({ count }) => count)).toEqual([80, 80, 80, 80, 80]);
  for (const [k, { coverage, meanWidth }] of steps.entries()) {
    expect(check.steps[k].coverage).toBeCloseTo(coverage, 12);
    expect(check.steps[k].meanWidth).toBeCloseTo(meanWidth, 9);
  }
});

test("with one cutoff, as statsforecast has by default, some series are held out", async () => {
  const plan = await planFor(asCsv(backtests({ series: 600, windows: 1, horizon: 4 })));
  const { check, method } = await checkForecast(plan);
  expect(method).toContain("300 random series");
  expect(Math.abs(check.coverage - 0.9)).toBeLessThan(0.05);
  expect(check.unbounded).toBe(0);
});

test("new forecasts get their bounds line by line, and the snippet gives the same", async () => {
  const lines = [...NEW, {}, { ...NEW[0], ds: dayAfter(26) }].map((row) =>
    row.unique_id ? { ...row, unique_id: row.unique_id.toLowerCase() } : row,
  );
  const request = { plan: await planFor(asCsv(ROWS)), newRows: sourceOf(asCsv(lines)) };
  const sets = parseCsv(await exported(request, "sets"));
  expect(boundsOf(sets.slice(0, 10))).toEqual(NEW_BOUNDS);
  expect(sets.map(({ set_step }) => set_step).join("")).toBe("1234512345");
  expect(sets.slice(10).map(({ set_status }) => set_status)).toEqual([
    "not used: The row is empty",
    "not used: The backtests reach only 5 steps",
  ]);
  const { snippet, bands } = await previewCone({ ...request, series: "H2" });
  expect(runSnippet(snippet, await exported(request, "calibration"))).toEqual(bands[0]);
});

test("an unreadable forecast never makes a later step pass for an earlier one", async () => {
  const lines = NEW.map((row, k) => (k === 0 || k === 7 ? { ...row, Naive: "error" } : row));
  const request = { plan: await planFor(asCsv(ROWS)), newRows: sourceOf(asCsv(lines)) };
  const sets = parseCsv(await exported(request, "sets"));
  expect(sets.map(({ set_step }) => set_step || "-").join("")).toBe("-----12-45");
  expect(sets[1].set_status).toContain("its step is unknown");
});

test("a shorter forecast gets the first steps' bounds", async () => {
  const request = { plan: await planFor(asCsv(ROWS)), newRows: sourceOf(asCsv(NEW.slice(0, 3))) };
  const { lower, upper } = MODEL.predict(asRecords(NEW.slice(0, 3))).at(0);
  expect(boundsOf(parseCsv(await exported(request, "sets")))).toEqual(
    times(3, (step) => [lower[step], upper[step]]),
  );
  expect((await previewCone(request)).center).toEqual([100, 101, 102]);
});

test("the file's own forecasts without outcomes are the ones to bound", async () => {
  const plan = await planFor(
    asCsv([...ROWS, ...NEW.map((row) => ({ ...row, cutoff: dayAfter(20) }))]),
  );
  expect((await previewCone({ plan })).origin).toBe("blank");
  expect(boundsOf(parseCsv(await exported({ plan }, "sets")))).toEqual(NEW_BOUNDS);
});

test("Prophet's backtests may lack dates, and its forecast starts with the history", async () => {
  const prophet = ({ ds, Naive }) => ({
    ds,
    yhat_lower: Naive - 1,
    yhat_upper: Naive + 1,
    yhat: Naive,
  });
  const rows = backtests({ series: 1, windows: 60, horizon: 5 })
    .filter((_, k) => k % 13 !== 4)
    .map((row) => ({ ...prophet(row), y: row.y, cutoff: row.cutoff }));
  const plan = await planFor(asCsv(rows));
  expect(plan.mapping).toEqual({
    task: "backtests",
    columns: { y: ["y"], predictions: ["yhat"], time: ["ds"], cutoff: ["cutoff"], series: [] },
  });
  expect((await checkForecast(plan)).check.outcomes).toBe(
    rows.filter(({ cutoff }) => cutoff >= dayAfter(150)).length,
  );
  const all = times(305, (day) => prophet({ ds: dayAfter(day + 1), Naive: 90 }));
  const sets = parseCsv(await exported({ plan, newRows: sourceOf(asCsv(all)) }, "sets"));
  const { lower, upper } = ForecastConformal.calibrate(rows).predict(all.slice(300)).at(0);
  expect(boundsOf(sets.slice(300))).toEqual(lower.map((low, step) => [low, upper[step]]));
  expect(sets[299].set_status).toBe("not used: It is no later than the backtests");
});

test("a week of working days is five steps, though it spans a weekend", async () => {
  const workingDay = (k) => dayAfter(5 + 7 * Math.floor(k / 5) + (k % 5));
  const rows = backtests({ series: 1, windows: 40, horizon: 5 }).map((row, k) => ({
    ...row,
    ds: workingDay(k + 2),
    cutoff: workingDay(k + 1 - (k % 5)),
  }));
  const week = times(5, (k) => ({ unique_id: "H1", ds: workingDay(202 + k), Naive: 100 }));
  const request = { plan: await planFor(asCsv(rows)), newRows: sourceOf(asCsv(week)) };
  const sets = parseCsv(await exported(request, "sets"));
  expect(sets.map(({ set_step }) => set_step).join("")).toBe("12345");
});

test("rows that contradict each other or their cutoff are named", async () => {
  await expect(savedFrom(asCsv([...ROWS, { ...ROWS[3], Naive: 1 }]))).rejects.toThrow(
    "Rows 5 and 602 differ, but have the same series, cutoff and time.",
  );
  const plan = await planFor(asCsv([...ROWS, { ...ROWS[3], ds: ROWS[3].cutoff }]));
  expect((await checkForecast(plan)).unusable.first).toEqual([
    { row: 602, reason: "“ds” is not after “cutoff”" },
  ]);
});
