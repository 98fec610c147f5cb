import { parseDate } from "coverset";
import { expect, test } from "vitest";
import { compareMethods } from "../../../workbench/study/compare";
import { previewSets } from "../../../workbench/study/predict";
import { asCsv, coverageOf, dayAfter, forecasts, parseCsv } from "../../browser/files.js";
import { runSnippet } from "../../browser/snippet.js";
import { exported, planFor, sourceOf } from "../../support/playground.js";
import { mean, seeded, standardError, times } from "../../support/random.js";

test.each([
  ...["2024-03-01", "2024/3/1", "1.3.24", "01/03/2024", "1 March 2024", "Fri, Mar 1st, 2024"].map(
    (text) => [text, "2024-03-01"],
  ),
  ...["01-Mar-24", "1. März 2024", "mars 2024", "03.2024", "2024-03"].map((text) => [
    text,
    "2024-03-01",
  ]),
  ...["2024年3月1日", "2024. 3. 1.", "2024년 3월 1일"].map((text) => [text, "2024-03-01"]),
  ...[
    "Fri Mar 01 2024 11:00:00 GMT+0100 (Central European Standard Time)",
    "Fri Mar  1 10:00:00 2024",
    "Fri Mar  1 10:00:00 UTC 2024",
    "Fri Mar 1 11:00:00 2024 +0100",
    "2024-03-01 10:00:00 +0000 UTC",
    "2024-03-01 10:00:00 EST",
  ].map((text) => [text, "2024-03-01T10:00Z"]),
  ["2024-Q2", "2024-04-01"],
  ["2024-03-01T01:30:00+02:00", "2024-02-29T23:30Z"],
  ["01/03/2024 12:05 AM", "2024-03-01T00:05Z"],
  ...["2023-02-29", "1.5", "7.2015", "1.2.3", "Mark 2", "May", "2024", ""].map((text) => [
    text,
    "no date",
  ]),
])("the cell %j is %s", (cell, date) => {
  expect(parseDate(cell, "day-first")).toBe(Date.parse(date));
});

const DRIFTING = forecasts(800, 30);
const summariesOf = async (rows) =>
  (await compareMethods(await planFor(asCsv(rows)))).methods.map(({ summary }) => summary);
const respell = (spell) => DRIFTING.map((row) => ({ ...row, date: spell(...row.date.split("-")) }));

test.each([
  ["day first", respell((year, month, day) => `${day}/${month}/${year}`)],
  ["month first", respell((year, month, day) => `${+month}/${+day}/${year.slice(2)}`)],
  ["without separators", respell((...parts) => parts.join(""))],
  ["as Unix times", respell((...parts) => Date.parse(parts.join("-")) / 1000)],
  ["newest first", DRIFTING.toReversed()],
  ["in no order", seeded(1).shuffled(DRIFTING)],
])("dates %s give the clean file's result", async (_, rows) => {
  expect(await summariesOf(rows)).toEqual(await summariesOf(DRIFTING));
});

test("a tracker hears no outcome of the date that it is predicting", async () => {
  const random = seeded(2);
  const panel = (from, days, error) =>
    times(20 * days, (k) => ({
      date: dayAfter(from + Math.floor(k / 20)),
      forecast: 0,
      actual: error * random.normal(),
    }));
  const plan = await planFor(asCsv(panel(0, 41, 1)));
  expect((await compareMethods(plan)).heldOutRows % 20).toBe(0);
  const sets = parseCsv(
    await exported({ plan, method: "Tracker", newRows: sourceOf(asCsv(panel(41, 2, 50))) }, "sets"),
  );
  expect(Math.max(...sets.slice(0, 20).map((set) => set.set_upper))).toBeLessThan(3);
  expect(Number(sets[20].set_upper)).toBeGreaterThan(10);
});

test("each group has a tracker of its own", async () => {
  const rows = DRIFTING.flatMap((row) => [
    { ...row, group: "wild" },
    { ...row, actual: row.forecast + (row.actual - row.forecast) / 100, group: "calm" },
  ]);
  const request = {
    plan: await planFor(asCsv(rows)),
    method: "Tracker",
    newRows: sourceOf("forecast,group\n0,calm\n0,wild"),
  };
  const { first, snippet } = await previewSets(request);
  const [calm, wild] = first.map(({ shown }) => shown.pieces[0][1]);
  expect(wild / calm).toBeCloseTo(100, 0);
  expect(runSnippet(snippet, await exported(request, "calibration")).upper).toBe(calm);
});

test("rows that wait long for an outcome get intervals wide enough for the wait", async () => {
  const coverages = [];
  for (let seed = 0; seed < 30; seed++) {
    const rows = forecasts(1400, 100, seed);
    const later = rows.splice(1200);
    const newRows = sourceOf(asCsv(later.map(({ actual, ...row }) => row)));
    const request = { plan: await planFor(asCsv(rows)), method: "Tracker", newRows };
    expect((await previewSets(request)).remarks[0].message).toMatch(
      /200 rows have no outcomes.* widened/,
    );
    const outcomes = later.map(({ actual }) => actual);
    coverages.push(coverageOf(parseCsv(await exported(request, "sets")), outcomes));
  }
  expect(Math.abs(mean(coverages) - 0.9)).toBeLessThan(3 * standardError(coverages));
});

test("a calm file is seldom taken to drift", async () => {
  let drifting = 0;
  for (let seed = 0; seed < 60; seed++)
    drifting += (await compareMethods(await planFor(asCsv(forecasts(400, 1, seed))))).time.drifts;
  expect(drifting).toBeLessThanOrEqual(6);
});
