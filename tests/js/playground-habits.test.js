// Files as people and their tools save them. Each must give the result of its clean twin.
import { expect, test } from "vitest";
import { compareMethods } from "../../web/src/study/compare";
import { asCsv, parseCsv, sales } from "../browser/files.js";
import { exported, planFor, sourceOf } from "../support/playground.js";
import { seeded, times } from "../support/random.js";

const SALES = sales(240);
const compare = async (text) => compareMethods(await planFor(text));
const summaryOf = async (text) => (await compare(text)).methods[0].summary;
const setsOf = async (text, newRows) =>
  parseCsv(
    await exported(
      { plan: await planFor(text), method: "Split", newRows: sourceOf(newRows) },
      "sets",
    ),
  );
const spelled = (spell, spellActual = spell) =>
  asCsv(
    SALES.map(({ forecast, actual }) => ({
      forecast: spell(forecast),
      actual: spellActual(actual),
    })),
  );
const inPercent = (value) => `${value / 100}%`;
const inPoints = (value) => value / 100;

test.each([
  ["bare new rows after percentages", spelled(inPercent), "forecast\n45\n", /% sign/],
  ["percentages after bare rows", spelled(inPoints), "forecast\n45%\n", /% sign/],
  ["a % sign on the outcome alone", spelled(inPoints, inPercent), "forecast\n45\n", /% sign/],
  ["bare new rows after thousands", spelled((value) => `${value}k`), "forecast\n45\n", /one unit/],
])("%s are refused", async (_, text, newRows, message) => {
  await expect(setsOf(text, newRows)).rejects.toThrow(message);
});

test("a share is the same number as its percentage", async () => {
  const [[share], [percent]] = [
    await setsOf(spelled(inPercent), "forecast\n0.45\n"),
    await setsOf(spelled(inPercent), "forecast\n45%\n"),
  ];
  expect(share.set_upper).toBe(percent.set_upper);
});

test("skewed counts that repeat by nature keep their weight", async () => {
  const random = seeded(11);
  const rows = times(5000, () => Math.exp(3 + 2 * random.normal())).map((size) => ({
    forecast: Math.round(size),
    actual: Math.round(size * Math.exp(0.3 * random.normal())),
  }));
  const { notes, methods } = await compare(asCsv(rows));
  expect(notes).toEqual([]);
  expect(Math.abs(methods[0].summary.coverage - 0.9)).toBeLessThan(0.025);
});
