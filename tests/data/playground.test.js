// Checks the oil prices' table in docs/files.md.
import { describe, expect, test } from "vitest";
import { compareMethods } from "../../workbench/study/compare";
import { asCsv, coverageOf, parseCsv } from "../browser/files.js";
import { exported, planFor, sourceOf } from "../support/playground.js";
import { hasData, readCsv } from "../support/real-data.js";

/** The page's verdicts on the prices to 2007, and a way to measure a method on the next two years. */
async function studyOil(record) {
  const days = readCsv("wti_daily.csv");
  const rows = days.slice(1).map((day, before) => record(day, days[before]));
  const later = rows.filter(({ date }) => date >= "2008" && date < "2010");
  const plan = {
    ...(await planFor(asCsv(rows.filter(({ date }) => date < "2008")))),
    heldOut: 0.25,
  };
  const { advised, methods } = await compareMethods(plan);
  const shown = (method) => methods.find(({ name }) => name === method).summary.coverage;
  const outcomes = later.map(({ actual }) => actual);
  const covered = async (method, given = later) =>
    coverageOf(
      parseCsv(await exported({ plan, method, newRows: sourceOf(asCsv(given)) }, "sets")),
      outcomes,
    );
  return { advised, shown, covered, withoutOutcomes: later.map(({ actual, ...row }) => row) };
}

describe.runIf(hasData)(
  "oil prices to 2007 get a tracker, whose coverage the next two years get too",
  () => {
    test("with the day before's price as the forecast", async () => {
      const { advised, shown, covered, withoutOutcomes } = await studyOil((day, before) => ({
        date: day.date,
        forecast: before.price,
        actual: day.price,
      }));
      expect(advised).toBe("Tracker");
      const figures = [
        shown("Split"),
        await covered("Split"),
        shown("Tracker"),
        await covered("Tracker"),
        await covered("Tracker", withoutOutcomes),
      ];
      expect(figures.map((share) => (100 * share).toFixed(1))).toEqual([
        "59.0",
        "30.3",
        "89.8",
        "91.3",
        "89.3",
      ]);
    });

    test("with no model", async () => {
      const { advised, shown, covered } = await studyOil((day) => ({
        date: day.date,
        actual: day.price,
      }));
      expect(advised).toBe("Tracker");
      expect(Math.abs(shown("Tracker") - 0.9)).toBeLessThan(0.02);
      expect(Math.abs((await covered("Tracker")) - 0.9)).toBeLessThan(0.03);
    });
  },
);
