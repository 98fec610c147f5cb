import { expect, test } from "vitest";
import { draw, population, settings } from "../../web/src/demos/split/data";
import { settled } from "./site.js";
import {
  asPercent,
  card,
  choose,
  press,
  runShownCode,
  setupOf,
  slide,
  stat,
  useSite,
} from "./support.js";

const open = useSite();

async function expectNumbers(page, query) {
  const setup = setupOf(settings, query);
  const { calibration, heldOut } = draw(population(setup), setup, setup.draws);
  const variables = { ...calibration, newPredictions: heldOut.predictions, newY: heldOut.y };
  const [coverage, width] = await runShownCode(page, variables, "[coverage, meanSize]");
  expect(await stat(page, "Held-out coverage")).toBe(asPercent(coverage));
  expect(await stat(page, "Band")).toContain(`± ${(width / 2).toPrecision(3)}`);
}

test("opens on credited real data, and follows its controls", async () => {
  const page = await open("");
  expect(await page.locator(".credit").textContent()).toContain("NOAA");
  expect(await stat(page, "Threshold's rank")).toBe("181 of 200");
  await expectNumbers(page, "");

  await slide(page, "Miss rate α", 0.25);
  expect(await stat(page, "Threshold's rank")).toBe("151 of 200");
  await expectNumbers(page, "alpha=0.25");
  await choose(page, "Simulated");
  await choose(page, "Poor");
  await press(page, "Draw one");
  await expectNumbers(page, "alpha=0.25&data=simulated&model=poor&draws=2");
  await expect
    .poll(() => page.url())
    .toContain("#/split?alpha=0.25&data=simulated&model=poor&draws=2");
});

test("the threshold moves by pointer and by keyboard", async () => {
  const page = await open("#/split");
  const handle = page.getByRole("slider", { name: "Threshold" });
  await handle.press("ArrowRight");
  await expect.poll(() => stat(page, "Promised coverage")).toBe("91%");
  const { x, y } = await handle.boundingBox();
  await page.mouse.move(x + 8, y + 8);
  await page.mouse.down();
  await page.mouse.move(x - 300, y, { steps: 4 });
  await page.mouse.up();
  await expect.poll(() => stat(page, "Promised coverage")).toBe("50%");
});

test("eight points give the infinite band, and nine do not", async () => {
  const page = await open("#/split?n=8");
  expect(await stat(page, "Band")).toBe("± ∞ °C");
  expect(await stat(page, "Held-out coverage")).toBe("100.0%");
  expect(await card(page, "Draw the band").textContent()).toContain("needs at least 9");
  expect(await page.locator("path.unbounded").count()).toBe(1);
  await page.getByLabel("Calibration points").press("ArrowRight");
  await expect.poll(() => stat(page, "Threshold's rank")).toBe("9 of 9");
  expect(await page.locator("path.unbounded").count()).toBe(0);
});

test("a thousand draws in the worker agree with the Beta law", async () => {
  const page = await open("#/split?n=19");
  await press(page, "Draw 1,000");
  expect(await card(page, "Do it again").textContent()).toContain("1,000 draws");
  expect(page.workers()).toHaveLength(1);
  expect(await card(page, "Do it again").textContent()).toContain("Beta(18, 2)");
  expect(await stat(page, "Mean of the law")).toBe("90.00%");
  // Beta(18, 2) has an sd of 6.5 points, so a rank that is off by one moves the mean by 24 errors.
  expect(Math.abs(Number.parseFloat(await stat(page, "Mean of the draws")) - 90)).toBeLessThan(0.7);
});

test("a finger scrolls past the chart without moving the threshold, and drags it sideways", async () => {
  const page = await open("#/split", {
    viewport: { width: 360, height: 740 },
    hasTouch: true,
    isMobile: true,
  });
  const devtools = await page.context().newCDPSession(page);
  const chart = page.locator(".chart.drag");
  async function swipe(across, down) {
    await chart.evaluate((element) => element.scrollIntoView({ block: "center" }));
    const { x, y } = await chart.boundingBox();
    const touch = (type, touchPoints) =>
      devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    const at = (share) => [{ x: x + 220 + share * across, y: y + 200 + share * down }];
    const before = await page.evaluate(() => scrollY);
    await touch("touchStart", at(0));
    for (let step = 1; step <= 20; step++) await touch("touchMove", at(step / 20));
    await touch("touchEnd", []);
    await settled(page);
    return (await page.evaluate(() => scrollY)) - before;
  }
  expect(await swipe(-150, 5)).toBe(0);
  expect(await stat(page, "Promised coverage")).toBe("50%");
  await slide(page, "Miss rate α", 0.1);
  expect(await swipe(-25, -150)).toBeGreaterThan(50);
  expect(await stat(page, "Promised coverage")).toBe("90%");
});
