// `predict` from the saved file alone, in this process, so that a short file can be cut into pieces.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Flags } from "../../../command/options/flags";
import { predictSets } from "../../../command/predict/sets";
import { Writer } from "../../../command/predict/writer";
import { compareMethods } from "../../../workbench/study/compare";
import { readCalibration } from "../../../workbench/study/recipe";
import { TableStream } from "../../../workbench/table/stream";
import {
  asCsv,
  asLines,
  customers,
  dayAfter,
  forecasts,
  parseCsv,
  sales,
} from "../../browser/files.js";
import { downloaded, folderWith, pagePlan } from "../../support/command.js";
import { FILES, ROWS } from "../../support/kinds-of-file.js";
import { sourceOf } from "../../support/playground.js";

async function predicted(saved, text, sizes, values = {}) {
  const written = [];
  const writer = new Writer({ write: (part) => written.push(part) }, false);
  const path = join(folderWith({ new: text }).path, "new");
  await predictSets(readCalibration(saved), path, new Flags(values, []), writer, sizes);
  return written.join("");
}

/** However the new rows are cut, each method gives the page's file. */
async function expectPageSets(plan, text, cuts, only) {
  const { methods } = await compareMethods(plan);
  for (const { name: method } of methods.filter(({ name }) => !only || name === only)) {
    const request = { plan, method, newRows: sourceOf(text) };
    const [saved, sets] = [
      await downloaded(request, "calibration"),
      await downloaded(request, "sets"),
    ];
    for (const sizes of [{}, ...cuts])
      expect(await predicted(saved, text, sizes), method).toBe(sets);
  }
}

test.each(Object.keys(FILES))("every method for dated %s", async (task) => {
  const [record, guessable] = FILES[task];
  const lines = ROWS.slice(0, 260).map((row, k) =>
    JSON.stringify({ date: dayAfter(k >> 1), ...record(row, k) }),
  );
  const plan = await pagePlan(lines.slice(0, 220).join("\n"), guessable ? undefined : task);
  const text = lines.slice(220).toSpliced(20, 0, "", "{broken").join("\n");
  await expectPageSets(plan, text, [{ headBytes: text.length >> 2, pieceBytes: text.length >> 3 }]);
});

const CUTS = [1, 37, 900].map((pieceBytes) => ({ headBytes: 200, pieceBytes }));

test("quoted line breaks, Windows line ends, wide characters and gaps survive any cut", async () => {
  const rows = sales(60, 2).map(({ forecast }, k) => ({
    note: ["plain", 'two\nlines, "quoted"', "größer 😀", "=1+1"][k % 4],
    forecast: k === 31 ? "soon" : forecast,
  }));
  const text = `Title\n${asCsv(rows.slice(0, 40))}\n\n\n${asCsv(rows.slice(40)).replace(/.*\n/, "")}\n\n`;
  await expectPageSets(
    await pagePlan(asCsv(sales(80))),
    text.replaceAll("\n", "\r\n"),
    CUTS,
    "Split",
  );
});

test("groups in several columns, in any spelling", async () => {
  const plan = await pagePlan(asCsv(customers(600)));
  plan.mapping.columns.group = ["region", "age"];
  const rows = customers(50, 3).map((row, k) =>
    k > 25 ? { ...row, region: row.region.toUpperCase() } : row,
  );
  await expectPageSets(plan, asCsv(rows), CUTS, "Split");
});

describe("a tracker", () => {
  const all = forecasts(6200, 2).map((row, k) => ({ ...row, date: dayAfter(Math.floor(k / 3)) }));
  const without = (rows, from, to = Infinity) =>
    asCsv(rows.map((row, k) => (k >= from && k < to ? { ...row, actual: "" } : row)));

  test.each([
    ["outcomes that stop", without(all.slice(900, 1000), 40), CUTS],
    ["a gap in the outcomes", without(all.slice(900, 1000), 20, 70), CUTS],
    [
      "a gap longer than its replay",
      without(all.slice(900), 30, 5200),
      [{ headBytes: 400, pieceBytes: 9000 }],
    ],
    ["the newest row first", asCsv(all.slice(900, 1000).reverse()), CUTS],
  ])("with %s", async (_, text, cuts) => {
    await expectPageSets(await pagePlan(asCsv(all.slice(0, 900))), text, cuts, "Tracker");
  });

  test("refuses a long file that leaves date order late", async () => {
    const plan = await pagePlan(asCsv(all.slice(0, 900)));
    const saved = await downloaded({ plan, method: "Tracker" }, "calibration");
    await expect(
      predicted(saved, asCsv([...all.slice(900, 960), all[900]]), CUTS[1]),
    ).rejects.toThrow("Row 62 is earlier than a row above it");
  });
});

describe("a decimal mark", () => {
  const wholes = "a;4000\n".repeat(40);
  const lowers = async (text, sizes, flags) => {
    const plan = await pagePlan(asCsv(sales(80).map((row) => ({ ...row, actual: row.forecast }))));
    const saved = await downloaded({ plan, method: "Split" }, "calibration");
    const rows = parseCsv(await predicted(saved, `id;forecast\n${text}`, sizes, flags));
    return rows.slice(-2).map(({ set_lower }) => set_lower);
  };

  test.each(CUTS)("holds from the row that shows it, in pieces of $pieceBytes", async (sizes) => {
    expect(await lowers(`a;0,5\n${wholes}a;1,234\na;1.234\n`, sizes)).toEqual(["1,234", "1234"]);
    expect(await lowers(`${wholes}a;0,5\n${wholes}a;1,234\na;1.234\n`, sizes)).toEqual([
      "1,234",
      "1234",
    ]);
    const open = `${wholes}a;1,234\na;0,5\n`;
    await expect(lowers(open, sizes)).rejects.toThrow("In row 42, “forecast” is “1,234”");
    expect(await lowers(open, sizes, { "decimal-mark": ["comma"] })).toEqual(["1,234", "0,5"]);
  });
});

test("how the bytes arrive does not move a cut", async () => {
  const bytes = Buffer.from(asLines(sales(50)));
  const cutsWith = async (size) => {
    async function* source() {
      for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
    }
    const stream = new TableStream(source(), { headBytes: 300, pieceBytes: 200 });
    const pieces = [await stream.next()];
    while (pieces.at(-1).more) pieces.push(await stream.next());
    return pieces.map(({ table }) => table.rowNumbers);
  };
  const cuts = await cutsWith(bytes.length);
  expect(cuts.flat()).toHaveLength(50);
  expect(cuts.length).toBeGreaterThan(5);
  expect(await cutsWith(1)).toEqual(cuts);
});
