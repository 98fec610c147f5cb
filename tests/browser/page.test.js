import { describe, expect, test } from "vitest";
import { scenes } from "../../web/src/scenes/index";
import { settled } from "./site.js";
import { expectAccessible, press, stat, useSite } from "./support.js";

const open = useSite();

const EXTREMES = {
  split: "n=3&alpha=0.01&data=simulated&draws=3",
  conditional: "n=20&alpha=0.01&fan=0",
  shapes: "alpha=0.01&model=bold&cloud=lumps",
  classes: "alpha=0.01&skill=0.2&promise=class&score=saps",
  drift: "step=1&alpha=0.01&stream=level",
  forecasts: "alpha=0.01&horizon=24&from=100&promise=path&data=carbon&series=13",
  answers: "n=10&rule=set&show=wrong",
  anomalies: "faults=0&rule=fdr&level=0.01",
  data: "alpha=0.5",
};

describe.each(scenes.map(({ id }) => id))("%s", (id) => {
  test("is accessible on a desktop", async () => {
    await expectAccessible(await open(`#/${id}`));
  });

  test("fits a phone in the dark, at extreme settings", async () => {
    const page = await open(`#/${id}?${EXTREMES[id]}`, {
      viewport: { width: 320, height: 740 },
      colorScheme: "dark",
    });
    expect(await page.locator("main").innerHTML()).not.toMatch(/NaN|undefined|The link|stopped/);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    await expectAccessible(page);
  });
});

test("a bad address falls back with a note", async () => {
  const page = await open("#/split?alpha=2&n=1.5&data=<b>&colour=red&model=poor");
  const note = await page.getByRole("status").textContent();
  for (const part of [
    "alpha must be a number from 0.01 to 0.5",
    "n must be a whole",
    "weather, simulated",
    "it is unused",
  ]) {
    expect(note).toContain(part);
  }
  expect(await stat(page, "Promised coverage")).toBe("90%");
  expect(await page.getByRole("radio", { name: "Poor" }).isChecked()).toBe(true);
  await page.goto(page.url().replace(/#.*/, "#/%E0nowhere"));
  await page.getByText("The link names no scene").waitFor();
});

test("the keyboard reaches the scenes, and Back restores the settings", async () => {
  const page = await open("#/split?alpha=0.2");
  for (let tabs = 0; tabs < 3; tabs++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "not 90% for everyone" }).waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  await page.getByRole("heading", { name: "not 89.5% for everyone" }).waitFor();
  await page.goBack();
  await expect.poll(() => stat(page, "Promised coverage")).toBe("80%");
});

test("the triage table fits its card on a narrow phone", async () => {
  const page = await open("#/classes", { viewport: { width: 320, height: 740 } });
  const overflow = await page.locator(".triage").evaluate((table) => {
    const { paddingRight } = getComputedStyle(table.parentElement);
    const edge =
      table.parentElement.getBoundingClientRect().right - Number.parseFloat(paddingRight);
    return table.getBoundingClientRect().right - edge;
  });
  expect(overflow).toBeLessThanOrEqual(0);
});

test.each([
  ["one change", 1],
  ["a long drag", 40],
])("%s just before leaving a scene is there on the way back", async (_, moves) => {
  const page = await open("#/split");
  await page.getByLabel("Miss rate α").evaluate(async (slider, moves) => {
    for (let move = moves - 1; move >= 0; move--) {
      slider.value = 0.2 + 0.005 * move;
      slider.dispatchEvent(new Event("input"));
      await new Promise(requestAnimationFrame);
    }
    document.querySelector(".tab-classes").click();
  }, moves);
  await page.getByRole("heading", { name: "A shortlist" }).waitFor();
  await page.goBack();
  await expect.poll(() => stat(page, "Promised coverage")).toBe("80%");
});

test("a part of the page that fails to download is explained, and can be tried again", async () => {
  const page = await open("#/split");
  for (const [chunk, button, then] of [
    ["draws", "Try again", () => press(page, "Draw 1,000")],
    ["scene", "Reload", () => page.getByRole("link", { name: "Shapes" }).click()],
  ]) {
    await page.context().route(`**/${chunk}-*.js`, (route) => route.abort());
    await then();
    expect(await page.getByRole("alert").textContent()).toMatch(
      /^[\w ]+ could not be downloaded\. Check your connection\./,
    );
    await page.context().unrouteAll();
    await page.getByRole("button", { name: button }).click();
    await page
      .getByText(chunk === "draws" ? "1,000 draws" : "Two targets at once")
      .first()
      .waitFor();
    await settled(page);
    expect(await page.getByRole("alert").count()).toBe(0);
  }
  for (const problem of page.visit.problems.splice(0)) expect(problem).toContain("ERR_FAILED");
});
