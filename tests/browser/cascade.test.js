import { Cascade } from "coverset";
import { expect, test } from "vitest";
import { asExamples, divideCities } from "../../web/src/demos/answers/cascade";
import { settings } from "../../web/src/demos/answers/data";
import { runModule } from "./snippet.js";
import {
  asPercent,
  card,
  copyCode,
  expectAccessible,
  press,
  setupOf,
  slide,
  stat,
  useSite,
} from "./support.js";

const open = useSite();

test("the scene opens on the cascade, and routes each city as the package does", async () => {
  const { known, heldOut } = divideCities(setupOf(settings));
  const page = await open("#/answers");
  await press(page, `Show all ${heldOut.length}`);
  for (const largeCost of [10, 25]) {
    await slide(page, "Cost of a call", largeCost);
    const cascade = Cascade.calibrate(asExamples(known), { costs: [0, largeCost], deferCost: 40 });
    const decisions = heldOut.map(({ stages }) => cascade.decide(stages));
    const verdicts = decisions.map(({ action, answer }, row) =>
      action === "defer" ? "Defer" : answer === heldOut[row].truth ? "Answer" : "× Wrong answer",
    );
    expect(await page.locator(".questions .verdict").allTextContents()).toEqual(verdicts);
    const early = decisions.filter(({ stage }) => stage === 0).length;
    expect(early).toBeGreaterThan(20);
    expect(await page.getByText("not asked").count()).toBe(early);
    expect(await stat(page, "Large model asked")).toBe(asPercent(1 - early / heldOut.length));
    expect(await stat(page, "SmolLM2-360M")).toBe(`${heldOut.length - early} asked`);
    expect(await card(page, "Where the questions go").textContent()).toContain(cascade.promise);
  }
});

test("its code runs as copied, and prints the page's numbers", async () => {
  const page = await open("#/answers?maxError=0.2&deferCost=60&seed=2");
  expect(runModule(await copyCode(page)).split("\n")).toEqual(
    expect.arrayContaining([
      `Answered: ${await stat(page, "Answered")}`,
      `Mean cost: ${await stat(page, "Mean cost")}`,
    ]),
  );
});

test.each(["labelled=20", "show=wrong&maxError=0.4"])("it fits a phone at %s", async (query) => {
  const viewport = { width: 320, height: 740 };
  const page = await open(`#/answers?${query}`, { viewport, colorScheme: "dark" });
  const text = await page.locator("main").innerHTML();
  expect(text).not.toMatch(/NaN|undefined|The link/);
  expect(text.includes("always defers")).toBe(query === "labelled=20");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await expectAccessible(page);
});
