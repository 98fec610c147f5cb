import { ForecastConformal, fitForecast } from "coverset";
import { expect, test } from "vitest";
import { columnsOf, times } from "../support/random.js";
import { asCsv, backtests, customers, dayAfter, shopSales } from "./files.js";
import { settled } from "./site.js";
import { runSnippet } from "./snippet.js";
import {
  asPercent,
  card,
  choose,
  download,
  downloadSets,
  expectAccessible,
  give,
  press,
  select,
  stat,
  useSite,
} from "./support.js";

const open = useSite();

const PHONE = { viewport: { width: 360, height: 740 } };
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

const runShipped = async (page) =>
  runSnippet(
    await card(page, "5. Ship it").locator("code").textContent(),
    await download(page, "Download calibration.json"),
  );

test("a dated file is offered a forecast, whose download and snippet give the package's cone", async () => {
  const name = "Shop 4 <img src=x onerror=alert(1)>";
  const rows = shopSales(4, 150).map((row) => ({ ...row, shop: row.shop.replace("Shop 4", name) }));
  const page = await open("#/data");
  await give(page, "your table", asCsv(rows));
  expect(await card(page, "3. Choose a method").count()).toBe(1);
  await press(page, "Forecast “sales”");
  const steps = page.getByRole("spinbutton", { name: "Steps ahead" });
  expect(await steps.inputValue()).toBe("14");
  await steps.fill("5");
  await steps.press("Enter");
  await settled(page);
  await choose(page, "The whole path");
  await select(page, "Series on show", name);

  const { date, shop, sales } = columnsOf(rows);
  const model = fitForecast({ time: date, series: shop, y: sales }, { horizon: 5, joint: true });
  const cone = model.predict().at(3);
  expect((await downloadSets(page)).slice(15)).toEqual(
    times(5, (step) => ({
      shop: name,
      time: dayAfter(150 + step),
      step: String(step + 1),
      forecast: String(cone.center[step]),
      set_lower: String(cone.lower[step]),
      set_upper: String(cone.upper[step]),
      set_status: "ok",
    })),
  );
  expect(await runShipped(page)).toEqual(cone);
  expect(await card(page, "5. Ship it").textContent()).toContain(
    "a cone holds its whole path at least 90% of the time",
  );
  expect(await page.getByRole("img", { name: /^Coverage at each of 5 steps/ }).count()).toBe(1);
  expect(await page.locator("main img").count()).toBe(0);
  await expectAccessible(page);
  expect(new URL(page.url()).hash).toBe("#/data");
});

test("the page asks about a repeated date, and goes on once it is told", async () => {
  const rows = shopSales(1, 100).map(({ date, sales }) => ({ date, sales }));
  const page = await open("#/data", PHONE);
  await give(page, "your table", asCsv([...rows, { date: rows[0].date, sales: 1 }]));
  await press(page, "Forecast “sales”");
  expect(await page.getByRole("alert").textContent()).toContain("Rows 2 and 102 give “sales”");
  await choose(page, "Add up");
  expect(await page.getByRole("alert").count()).toBe(0);
  expect(await downloadSets(page)).toHaveLength(14);
  expect(await overflow(page)).toBe(0);
});

test("the sample series opens as a forecast", async () => {
  const page = await open("#/data");
  await press(page, "A series to forecast");
  expect(await card(page, "3. The forecast and its cone").textContent()).toContain("2016-01-14");
  expect(Number.parseFloat(await stat(page, "Outcomes covered"))).toBeGreaterThan(85);
});

test("backtests are recognised and judged by step, and new forecasts get their bounds", async () => {
  const rows = backtests({ series: 30, windows: 4, horizon: 5 });
  const records = rows.map((row) => ({ ...row, forecast: row.Naive }));
  const page = await open("#/data", PHONE);
  await give(page, "your table", asCsv(rows));
  const isLatest = ({ cutoff }) => cutoff === dayAfter(15);
  const steps = ForecastConformal.calibrate(records.filter((row) => !isLatest(row))).evaluate(
    records.filter(isLatest),
  );
  expect(await stat(page, "Outcomes covered")).toBe(
    asPercent(steps.reduce((sum, { coverage }) => sum + coverage, 0) / 5),
  );

  const next = times(5, (step) => ({ unique_id: "H3", ds: dayAfter(21 + step), Naive: 300 }));
  await give(page, "new forecasts", asCsv(next));
  const cone = ForecastConformal.calibrate(records)
    .predict({ predictions: [times(5, () => 300)], series: ["H3"] })
    .at(0);
  expect((await downloadSets(page)).map(({ set_upper }) => Number(set_upper))).toEqual(cone.upper);
  expect(await runShipped(page)).toEqual(cone);
  expect(await overflow(page)).toBe(0);
  await expectAccessible(page);
});

test("several columns get the promise at once, and each group's coverage is shown", async () => {
  const page = await open("#/data");
  await give(page, "your table", asCsv(customers(4000)));
  await press(page, "Promise for each “region”");
  for (const column of ["device", "age"]) {
    await page.getByLabel("And for each").last().selectOption(column);
    await settled(page);
  }
  const groups = card(page, "Coverage in each group");
  expect(await groups.locator("tbody th").allTextContents()).toEqual(
    expect.arrayContaining([
      "region = south",
      "device = phone",
      expect.stringMatching(/^age >= 6\d$/),
    ]),
  );
  expect(await groups.locator(".gauge.short").count()).toBe(0);
  expect(await card(page, "5. Ship it").textContent()).toContain(
    "within each group of “region”, “device” and “age”",
  );
  expect(await runShipped(page)).toHaveLength(3);
  await expectAccessible(page);

  await select(page, "Promise for each", "");
  expect(await groups.locator("tbody th").count()).toBe(6);
});
