import { restore } from "coverset";
import { describe, expect, test } from "vitest";
import { asCsv, backtests, forecasts, sales, shopSales, workbookOf } from "../../browser/files.js";
import { downloaded, expectAsOnPage, folderWith, pagePlan } from "../../support/command.js";
import { FILES, ROWS } from "../../support/kinds-of-file.js";
import { seriesPlanFor, sourceOf } from "../../support/playground.js";
import { seeded, times } from "../../support/random.js";

const SALES = sales(120);
const asked = (text) => ({ status: 2, stdout: "", stderr: expect.stringContaining(text) });

test("a file with a total and a bad row gives the page's figures and files", async () => {
  const total = ["forecast", "actual"].map((key) => SALES.reduce((sum, row) => sum + row[key], 0));
  const text = `${asCsv(SALES, ";")}\n${total.join(";")}\n4000;soon`;
  const { folder, found } = await expectAsOnPage(text, "forecast\n4000\n\nlater\n5000,5\n");
  expect(found.unusable.count).toBe(2);
  expect(restore(folder.read("calibration.json")).size).toBe(90);
  const report = folder.ok("calibrate - --alpha 0.2 --method equal-tailed", { input: text });
  expect(report).toMatch(/Prediction +forecast +--prediction/);
  expect(report).toMatch(/\* +Equal-tailed +\d+\.\d%/);
  expect(report).toContain("holds the truth at least 80% of the time");
});

test("a file that drifts gives the page's tracker", async () => {
  const rows = forecasts(700, 9);
  const later = rows.slice(600).map(({ actual, ...row }) => row);
  const { found, stderr } = await expectAsOnPage(asCsv(rows.slice(0, 600)), asCsv(later));
  expect(found).toMatchObject({ method: "Tracker", drifts: true });
  expect(stderr).toContain("The last 100 rows have no outcomes");
});

test("a tracker's file holds no row, and its recipe does not grow with them", () => {
  const rows = forecasts(4000, 9).map((row, k) => ({
    ...row,
    forecast: row.forecast + Math.sin(k) / 7,
    actual: row.actual + Math.cos(k) / 7,
  }));
  const folder = folderWith({ rows: asCsv(rows) });
  folder.ok("calibrate rows --method tracker");
  const text = folder.read("calibration.json");
  const written = new Set(text.match(/[\d.]+/g).map(Number));
  const cells = rows.flatMap(({ forecast, actual }) => [forecast, actual]);
  expect(cells.filter((cell) => written.has(cell))).toEqual([]);
  expect(JSON.stringify(JSON.parse(text).recipe).length).toBeLessThan(2000);
});

test("probabilities near 0 and 1 are not taken for totals of each other", () => {
  const random = seeded(1);
  const rows = times(6000, () => {
    const top = random.below(4);
    const rest = times(4, () => 10 ** (-3 - 12 * random.uniform()));
    const shares = rest.map((share, k) => (k === top ? 1 - rest[(k + 1) % 4] : share));
    const columns = shares.map((share, k) => [`p_${"ABCD"[k]}`, Number(share.toPrecision(10))]);
    return { label: "ABCD"[top], ...Object.fromEntries(columns) };
  });
  expect(folderWith({ rows: asCsv(rows) }).json("calibrate rows").unusable.first).toEqual([]);
});

test("backtests and series give the page's cones", async () => {
  const rows = backtests({ series: 3, windows: 13, horizon: 3 });
  const last = rows.at(-1).cutoff;
  const [past, next] = [false, true].map((is) =>
    asCsv(rows.filter(({ cutoff }) => (cutoff === last) === is)),
  );
  const shops = asCsv(shopSales(2, 60));
  const folder = folderWith({ past, next, shops });
  expect(folder.json("calibrate past")).toMatchObject({ kind: "backtests", horizon: 3 });
  folder.ok("predict calibration.json next -o cones.csv");
  const request = { plan: await pagePlan(past), newRows: sourceOf(next) };
  expect(folder.read("cones.csv")).toBe(await downloaded(request, "sets"));

  folder.ok("calibrate shops --kind series --horizon 5 --joint");
  folder.ok("predict calibration.json -o forecast.csv");
  const plan = await seriesPlanFor(shops, { horizon: 5, joint: true });
  expect(folder.read("forecast.csv")).toBe(await downloaded({ plan }, "sets"));
});

test("flags name the columns that no guess finds", () => {
  const rows = SALES.map(({ forecast, actual }, k) => ({
    "was, then": actual,
    said: forecast,
    shop: k % 2 ? "x" : "y",
  }));
  const folder = folderWith({ odd: asCsv(rows) });
  expect(
    folder.json([
      "calibrate",
      "odd",
      "--truth",
      "was, then",
      "--prediction",
      "SAID",
      "--group",
      "sh*",
    ]),
  ).toMatchObject({
    kind: "predictions",
    columns: { y: ["was, then"], predictions: ["said"], group: ["shop"] },
    breakdowns: [{ by: "shop" }],
  });
  expect(folder.run("calibrate odd --truth sold")).toMatchObject(
    asked("It has “was, then”, “said”, “shop”"),
  );
});

test("a sheet is picked by name", () => {
  const sheet = (count) => [["forecast", "actual"], ...sales(count).map(Object.values)];
  const folder = folderWith({ book: workbookOf({ Large: sheet(60), Small: sheet(40) }) });
  expect(folder.json("calibrate book --sheet Small")).toMatchObject({ rows: 40, sheet: "Small" });
  expect(folder.run("calibrate book --sheet Other")).toMatchObject(asked("fits none of these"));
});

describe("where the page would ask, it stops, writes nothing and names the flag", () => {
  const thousands = (value) => value.toLocaleString("en");
  const day = (k) => `${(k % 9) + 1}/${(k % 7) + 1}/2024`;
  const classes = ROWS.slice(0, 80).map(({ k }) => ({
    label: 1 + (k % 2),
    p_a: 0.33,
    p_b: 0.33,
    p_c: 0.33,
  }));
  const repeated = shopSales(2, 40).map(({ shop, ...row }) => row);
  test.each([
    [
      "--decimal-mark comma",
      "",
      asCsv(
        SALES.map((row) => ({ forecast: thousands(row.forecast), actual: thousands(row.actual) })),
        "\t",
      ),
    ],
    ["--date-order day-first", "", asCsv(SALES.map((row, k) => ({ date: day(k), ...row })))],
    ["--count-from 0", "", asCsv(classes)],
    ["--repeats sum", "--kind series", asCsv(repeated)],
  ])("%s", (answer, flags, rows) => {
    const folder = folderWith({ rows });
    expect(folder.run(`calibrate rows ${flags}`)).toMatchObject(asked(answer));
    expect(folder.list()).toEqual(["rows"]);
    folder.ok(`calibrate rows ${flags} ${answer}`);
  });

  test("--truth, before a slow fit", () => {
    const rows = Array(7).fill(ROWS.map(FILES.classification[0])).flat();
    expect(folderWith({ rows: asCsv(rows) }).run("calibrate rows")).toMatchObject(
      asked('--truth "species"'),
    );
  });
});

test.each([
  ["", 2, "Usage:"],
  ["calibrat rows", 2, "is not a verb"],
  ["calibrate", 2, "FILE is missing"],
  ["calibrate rows --alfa 0.1", 2, "--alfa"],
  ["calibrate rows --alpha 10", 2, "--alpha must be above 0 and below 1"],
  ["calibrate rows --method lac", 2, "one of split, equal-tailed"],
  ["calibrate rows --horizon 3", 2, "does not apply"],
  ["calibrate rows --out ./rows", 2, "is also an input"],
  ["calibrate rows --sets nowhere/sets.csv", 1, "no such file or folder"],
  ["calibrate absent", 1, "Cannot read “absent”"],
  ["predict rows rows", 1, "It is not JSON"],
])("“coverset %s” exits with %i and changes nothing", (args, status, message) => {
  const folder = folderWith({ rows: asCsv(SALES) });
  expect(folder.run(args)).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
  expect([folder.list(), folder.read("rows")]).toEqual([["rows"], asCsv(SALES)]);
});
