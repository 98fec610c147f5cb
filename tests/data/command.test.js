// Awkward files, and real data as spreadsheets save it, through the command and on the page.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compareMethods } from "../../workbench/study/compare";
import { asCsv, asLines, workbookOf } from "../browser/files.js";
import { expectAsOnPage, folderWith, pagePlan } from "../support/command.js";
import { dataFolder, hasData, readCsv } from "../support/real-data.js";

const cases = join(dataFolder, "../cases/files");
const names = existsSync(cases) ? readdirSync(cases) : [];
const read = (name) => readFileSync(join(cases, name));

/** The file that each file of new rows follows. */
const earlier = (name) =>
  name === "new-rows-commas.csv"
    ? "amounts-summe.csv"
    : name.replace(/^new-rows.*/, "amounts.csv").replace("-new", "");

test.runIf(names.length > 0).each(names)("%s gives what it gives on the page", async (name) => {
  const first = read(earlier(name));
  const asked = await compareMethods(await pagePlan(first)).catch((error) => error);
  if (asked.question) {
    const { status, stderr } = folderWith({ first }).run("calibrate first");
    expect([status, stderr]).toEqual([2, expect.stringContaining(`${asked.message}\nPass --`)]);
  }
  await expectAsOnPage(first, read(name), asked.question && ",");
});

describe.runIf(hasData)("oil prices, as spreadsheets save them", () => {
  const spelled = (rows, spell) =>
    rows.map(({ forecast, actual }) => ({ forecast: spell(forecast), actual: spell(actual) }));
  const inLocale = (locale, options) => (value) => value.toLocaleString(locale, options);
  const VARIANTS = {
    "a byte order mark and Windows line ends": (rows) =>
      `\uFEFF${asCsv(rows).replaceAll("\n", "\r\n")}\r\n`,
    "semicolons and decimal commas": (rows) => asCsv(spelled(rows, inLocale("de")), ";"),
    "tabs, a title and empty rows": (rows) => `Oil prices\n\n${asCsv(rows, "\t")}\n\t\n`,
    "a currency": (rows) =>
      asCsv(spelled(rows, inLocale("en", { style: "currency", currency: "USD" }))),
    JSON: (rows) => JSON.stringify(rows),
    "JSON Lines": asLines,
    "a workbook": (rows) =>
      workbookOf({ Oil: [["forecast", "actual"], ...rows.map(Object.values)] }),
  };

  test.each(Object.keys(VARIANTS))("%s", async (variant) => {
    const days = readCsv("wti_daily.csv").slice(0, 501);
    const rows = days.slice(1).map((day, k) => ({ forecast: days[k].price, actual: day.price }));
    const write = VARIANTS[variant];
    const { folder, found } = await expectAsOnPage(
      write(rows.slice(0, 400)),
      write(rows.slice(400)),
    );
    folder.write("clean.csv", asCsv(rows.slice(0, 400)));
    expect(found.methods).toEqual(folder.json("calibrate clean.csv").methods);
  });
});
