import { AdaptiveConformal, ForecastConformal, fitForecast } from "coverset";
import { expect, test } from "vitest";
import { plainForecasts, SAMPLES } from "../../web/src/demos/forecasts/data";
import { sum } from "../support/random.js";
import { asPercent, card, choose, select, slide, stat, useSite } from "./support.js";

const open = useSite();
const coverage = async (page, name) => Number.parseFloat(await stat(card(page, name), "Coverage"));

test("the samples are in place, with their gaps", () => {
  const { jobs, carbon } = SAMPLES;
  expect(jobs.y.map((values) => values.length)).toEqual(new Array(14).fill(122));
  expect([jobs.timeAt(0), jobs.timeAt(121), jobs.y[0][0]]).toEqual(["Jan 2000", "Feb 2010", 2.1]);
  expect(carbon.y[0].slice(0, 4)).toEqual([315.7, 317.46, 317.51, null]);
  // Nothing that calibration sees lies at or after the first origin.
  const { past, later } = plainForecasts(jobs, 50, 6);
  expect(past.y.at(-1)).toEqual(jobs.y[13].slice(42, 48));
  expect(later.predictions[0]).toEqual(jobs.y[0].slice(36, 42));
  expect(later.y[0]).toEqual(jobs.y[0].slice(48, 54));
});

test("the cone and the coverage by step are the package's own", async () => {
  const page = await open("#/forecasts?horizon=6&from=50");
  await slide(page, "Miss rate α", 0.2);
  await select(page, "Series", "Finance");
  const { jobs } = SAMPLES;
  const options = { alpha: 0.2, range: [0, 100] };
  const y = jobs.y.map((values) => values.slice(0, 85));
  const { lower, upper } = fitForecast({ y }, { ...options, horizon: 6 })
    .predict()
    .at(7);
  expect(await stat(page, "Next step")).toBe(`${lower[0].toFixed(1)} to ${upper[0].toFixed(1)}`);
  const inside = jobs.y[7].slice(85, 91).filter((y, i) => lower[i] <= y && y <= upper[i]);
  expect(await stat(page, "Inside the cone")).toBe(`${inside.length} of 6`);
  expect(await stat(page, "Judged")).toContain("from Jan 2004 to Feb 2007");
  expect(await page.locator(".fan .band").count()).toBe(2);

  const { past, later } = plainForecasts(jobs, 85, 6);
  const steps = ForecastConformal.calibrate(past, options).evaluate(later);
  expect(await stat(card(page, "Calibrated once"), "Coverage")).toBe(
    asPercent(sum(steps.map((step) => step.coverage)) / 6),
  );
  const tracker = new AdaptiveConformal(options).warmStart(past);
  tracker.replay(later);
  expect(await stat(card(page, "Tracked"), "Coverage")).toBe(asPercent(tracker.status.coverage));
  const bars = await card(page, "Tracked").locator(".fill-set").getAttribute("d");
  expect(bars.match(/M/g)).toHaveLength(6);
  await expect.poll(() => page.url()).toContain("#/forecasts?alpha=0.2&series=7&horizon=6&from=50");
});

test("captions agree with the numbers beside them", async () => {
  const page = await open("#/forecasts");
  const calm = await coverage(page, "Built-in forecasts");
  expect(calm).toBeGreaterThan(88);
  await slide(page, "Forecast from", 90);
  expect(await coverage(page, "Built-in forecasts")).toBeLessThan(calm - 8);

  await choose(page, "CO₂");
  expect(await page.locator(".credit").textContent()).toMatch(/Scripps.*CC BY 4\.0/);
  expect(await coverage(page, "Tracked")).toBeGreaterThan(
    10 + (await coverage(page, "Calibrated once")),
  );

  await choose(page, "New York");
  // The caption is about all the years.
  await slide(page, "Forecast from", 100);
  for (const name of ["Built-in forecasts", "Calibrated once", "Tracked"])
    expect(Math.abs((await coverage(page, name)) - 90)).toBeLessThan(5);
  const paths = async () =>
    Number.parseFloat(await stat(card(page, "Calibrated once"), "Whole paths"));
  expect(await paths()).toBeLessThan(70);
  await choose(page, "Whole path");
  expect(await paths()).toBeGreaterThan(82);
});

test("dates under the cone stay apart on a phone, and it can look past the data", async () => {
  const page = await open("#/forecasts?data=weather&from=100&horizon=1", {
    viewport: { width: 320, height: 740 },
  });
  expect(await stat(page, "Inside the cone")).toBe("–");
  const boxes = await card(page, "One forecast")
    .locator(".axes text", { hasText: /^20\d\d-/ })
    .evaluateAll((texts) => texts.map((text) => text.getBoundingClientRect().toJSON()));
  expect(boxes.length).toBeGreaterThan(1);
  expect(boxes.filter((box, i) => box.left < boxes[i - 1]?.right)).toEqual([]);
});
