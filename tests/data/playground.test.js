import { expect, test } from "vitest";
import { compareMethods } from "../../web/src/study/compare";
import { asCsv, coverageOf, parseCsv } from "../browser/files.js";
import { exported, planFor, sourceOf } from "../support/playground.js";
import { hasData, readCsv } from "../support/real-data.js";

test.runIf(hasData).each([
  [
    "with the day before's price as a forecast",
    (day, before) => ({ date: day.date, forecast: before.price, actual: day.price }),
  ],
  ["with no model", (day) => ({ date: day.date, actual: day.price })],
])("oil prices to 2007, %s, show the coverage that the next two years get", async (_, record) => {
  const days = readCsv("wti_daily.csv");
  const rows = days.slice(1).map((day, before) => record(day, days[before]));
  const later = rows.filter(({ date }) => date >= "2008" && date < "2010");
  const plan = {
    ...(await planFor(asCsv(rows.filter(({ date }) => date < "2008")))),
    heldOut: 0.25,
  };
  const { advised, methods } = await compareMethods(plan);
  expect(advised).toBe("Tracker");
  expect(Math.abs(methods.at(-1).summary.coverage - 0.9)).toBeLessThan(0.02);
  const sets = parseCsv(
    await exported({ plan, method: advised, newRows: sourceOf(asCsv(later)) }, "sets"),
  );
  expect(
    Math.abs(
      coverageOf(
        sets,
        later.map(({ actual }) => actual),
      ) - 0.9,
    ),
  ).toBeLessThan(0.03);
});
