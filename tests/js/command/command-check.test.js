import { SplitConformal } from "coverset";
import { describe, expect, test } from "vitest";
import { pooledPValue, pValueOf } from "../../../command/check/evidence";
import { tryCones, trySets } from "../../../command/check/trial";
import { judge } from "../../../command/check/verdict";
import { compareMethods } from "../../../workbench/study/compare";
import { readCalibration } from "../../../workbench/study/recipe";
import { readTable } from "../../../workbench/table/read";
import {
  asCsv,
  asLines,
  backtests,
  customers,
  dayAfter,
  forecasts,
  sales,
} from "../../browser/files.js";
import { downloaded, folderWith, pagePlan } from "../../support/command.js";
import { FILES, ROWS } from "../../support/kinds-of-file.js";
import { mean, seeded, times } from "../../support/random.js";

describe("exact p-values", () => {
  test("with 9 cases, one new miss has chance 1/10, and two of two have 2/(10 · 11)", () => {
    expect(pValueOf({ count: 1, misses: 1, calibrated: 9 }, 0.1)).toBeCloseTo(1 / 10, 12);
    expect(pValueOf({ count: 2, misses: 2, calibrated: 9 }, 0.1)).toBeCloseTo(2 / 110, 12);
    // 18 cases cover 18/19 on average, but promise no more than 9 do.
    expect(pValueOf({ count: 1, misses: 1, calibrated: 18 }, 0.1)).toBeCloseTo(1 / 10, 12);
    expect(pValueOf({ count: 2, misses: 2, calibrated: 19 }, 0.1)).toBeCloseTo(6 / 420, 12);
  });

  test("a limit on the rate has the binomial tail", () => {
    expect(pValueOf({ count: 3, misses: 3 }, 0.1)).toBeCloseTo(0.001, 12);
    expect(pValueOf({ count: 3, misses: 2 }, 0.1)).toBeCloseTo(0.028, 12);
    expect(pValueOf({ count: 3, misses: 1 }, 0.1)).toBeCloseTo(0.271, 12);
  });

  test("groups that were calibrated apart miss apart", () => {
    const one = (misses) => ({ count: 1, misses, calibrated: 9 });
    expect(pooledPValue([one(1), one(1)], 0.1)).toBeCloseTo(0.01, 12);
    expect(pooledPValue([one(1), one(0)], 0.1)).toBeCloseTo(0.19, 12);
  });
});

describe("the false-alarm rate", () => {
  const TRIALS = 3000;
  const margin = 3 * Math.sqrt((0.05 * 0.95) / TRIALS);

  /** The share of honest calibrations that fail at 5%, with this many cases in each group. */
  function alarmRate(sizes, tests, calibrated = (size) => size, spread = 1) {
    const random = seeded(11);
    const draw = (count, scale) => ({
      predictions: new Float64Array(count),
      y: times(count, () => scale * random.uniform()),
    });
    const alarms = times(TRIALS, () => {
      const hits = sizes.flatMap((size) => {
        const { predictions, y } = draw(tests, spread);
        return [...SplitConformal.calibrate(draw(size, 1)).predict({ predictions }).contains(y)];
      });
      const parts = sizes.map((size, k) => ({
        name: String(k),
        cases: times(tests, (at) => k * tests + at),
        calibrated: calibrated(size),
      }));
      const cases = {
        hits,
        calibrated: calibrated(sizes[0]),
        parts: sizes.length > 1 ? parts : [],
      };
      return Number(!judge(cases, 0.1, 0.05).holds);
    });
    return mean(alarms);
  }

  test("is met, and nearly used up, where a test that forgets the calibration set is far off", () => {
    const rate = alarmRate([49], 400);
    expect(rate).toBeLessThan(0.05 + margin);
    expect(rate).toBeGreaterThan(0.05 - margin);
    expect(alarmRate([49], 400, () => undefined)).toBeGreaterThan(0.2);
  });

  test("is met over groups of unlike size", () => {
    expect(alarmRate([9, 29, 99], 40)).toBeLessThan(0.05);
  });

  test("is met by a gate whose error is at its limit", () => {
    const random = seeded(12);
    const alarms = times(TRIALS, () => {
      const hits = times(400, () => Number(random.uniform() >= 0.1));
      return Number(!judge({ hits, parts: [] }, 0.1, 0.05).holds);
    });
    expect(mean(alarms)).toBeLessThan(0.05 + margin);
    expect(mean(alarms)).toBeGreaterThan(0.05 - margin);
  });
});

async function verdictOn(saved, text, falseAlarm = 0.01) {
  const opened = readCalibration(saved);
  const run = opened.recipe.gives === "cones" ? tryCones : trySets;
  return judge(run(opened, await readTable(new Blob([text])), {}), 0.1, falseAlarm);
}

async function savedFrom(text, { task, group, method } = {}) {
  const plan = await pagePlan(text, task);
  if (group) plan.mapping.columns.group = group;
  const chosen = method ?? (await compareMethods(plan)).advised;
  return downloaded({ plan, method: chosen }, "calibration");
}

test.each(Object.keys(FILES))(
  "%s: like rows pass, and rows with others' outcomes fail",
  async (task) => {
    const [record, guessable] = FILES[task];
    const saved = await savedFrom(asLines(ROWS.slice(0, 800).map(record)), {
      task: guessable ? undefined : task,
    });
    const later = ROWS.slice(800);
    const changed = later.map((row, k) => ({ ...row, y: ROWS[k].y - 1, k: ROWS[k].k }));
    expect(await verdictOn(saved, asLines(later.map(record)))).toMatchObject({ holds: true });
    const verdict = await verdictOn(saved, asLines(changed.map(record)));
    // A gate that never answers keeps its promise.
    expect(verdict.holds).toBe(verdict.count === 0);
  },
);

test("one group that breaks is named, though the whole is covered", async () => {
  const changed = customers(1500, 2).map((row) => ({
    ...row,
    actual: row.forecast + (row.actual - row.forecast) * (row.region === "east" ? 2 : 0.5),
  }));
  for (const group of [["region"], ["region", "device"]]) {
    const saved = await savedFrom(asCsv(customers(1600)), { group });
    expect((await verdictOn(saved, asCsv(customers(1500, 2)))).holds).toBe(true);
    const { holds, misses, count, parts } = await verdictOn(saved, asCsv(changed));
    expect(misses / count).toBeLessThan(0.1);
    expect([holds, parts.filter((part) => !part.holds).map(({ name }) => name)]).toEqual([
      false,
      [expect.stringContaining("east")],
    ]);
  }
});

test("a patient's rows count once", async () => {
  const visits = (count, seed) =>
    asCsv(
      sales(count, seed).flatMap(({ forecast, actual }, k) =>
        times(5, (visit) => ({
          patient: `P${k}`,
          forecast: forecast + visit,
          actual: actual + visit,
        })),
      ),
    );
  const saved = await savedFrom(visits(200, 1));
  expect(await verdictOn(saved, visits(60, 2))).toMatchObject({ count: 60, calibrated: 150 });
});

test.each([
  ["probabilities", "label"],
  ["classification", "species"],
  ["choices", "answer"],
])("%s: a class that the calibration never saw is a miss", async (task, truth) => {
  const rows = ROWS.slice(0, 900).map(FILES[task][0]);
  const strays = rows.slice(800).map((row) => ({ ...row, [truth]: "owl" }));
  const saved = await savedFrom(asCsv(rows.slice(0, 800)), { task });
  const { holds, misses, count } = await verdictOn(saved, asCsv(strays));
  expect([holds, misses]).toEqual([false, count]);
});

test("a tracker keeps its promise through the drift that breaks a fixed calibration", async () => {
  const rows = forecasts(1200, 9);
  const [past, later] = [rows.slice(0, 800), rows.slice(800)].map((own) => asCsv(own));
  expect((await verdictOn(await savedFrom(past, { method: "Tracker" }), later)).holds).toBe(true);
  expect((await verdictOn(await savedFrom(past, { method: "Split" }), later)).holds).toBe(false);
});

test("backtests are judged once for each forecast that overlaps no other", async () => {
  const rows = backtests({ series: 8, windows: 60, horizon: 2, stride: 1 });
  const saved = await savedFrom(asCsv(rows.filter(({ cutoff }) => cutoff < dayAfter(39))), {
    method: "",
  });
  const later = rows.filter(({ cutoff }) => cutoff >= dayAfter(40));
  expect(await verdictOn(saved, asCsv(later))).toMatchObject({ holds: true, count: 80 });
  const worse = later.map((row) => ({ ...row, y: row.Naive + 4 * (row.y - row.Naive) }));
  expect((await verdictOn(saved, asCsv(worse))).holds).toBe(false);
});

test("a broken promise, bad rows and bad usage each have an exit code", async () => {
  const worse = sales(200, 7).map((row) => ({ ...row, actual: row.actual + 500 }));
  const folder = folderWith({ saved: await savedFrom(asCsv(sales(200))), worse: asCsv(worse) });
  expect(folder.run("check saved worse")).toMatchObject({
    status: 3,
    stdout: expect.stringContaining("Failed:"),
  });
  expect(folder.ok("check saved", { input: "forecast,actual\n1,9999\n" })).toContain("too few");
  expect(folder.run("check saved", { input: "forecast\n1\n" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no column “actual”"),
  });
  expect(folder.run("check saved worse --false-alarm 5").status).toBe(2);
});
