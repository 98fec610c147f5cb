import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import * as coverset from "coverset";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { fromQuery } from "../../web/src/state/settings";
import { parseCsv } from "./files.js";
import { settled, startSite } from "./site.js";

/** Gives a test file `open(hash)`. Each test fails on a console error or a request to elsewhere. */
export function useSite({ alsoConnectTo } = {}) {
  let site;
  const opened = [];
  beforeAll(async () => {
    site = await startSite(alsoConnectTo);
  });
  afterAll(() => site?.stop());
  afterEach(async () => {
    for (const { page, problems, requests } of opened.splice(0)) {
      await page.context().close();
      expect(problems).toEqual([]);
      const allowed = [site.url, `blob:${new URL(site.url).origin}`, alsoConnectTo ?? site.url];
      expect(requests.filter((url) => !allowed.some((start) => url.startsWith(start)))).toEqual([]);
    }
  });
  return async (hash, options) => {
    const visit = await site.open(hash, options);
    opened.push(visit);
    await settled(visit.page);
    return Object.assign(visit.page, { visit });
  };
}

/** A scene's settings, as a query leaves them. */
export const setupOf = (settings, query = "") => fromQuery(settings, query).values;

export const card = (page, title) => page.getByRole("region", { name: title, exact: true });

export const stat = (within, label) => within.locator(`[data-stat="${label}"]`).textContent();

export const asPercent = (share) => `${(100 * share).toFixed(1)}%`;

export async function slide(page, label, value) {
  await page.getByLabel(label, { exact: true }).fill(String(value));
  await settled(page);
}

export async function choose(within, name) {
  const radio = within.getByRole("radio", { name, exact: true });
  await radio.check();
  await settled(radio.page());
}

export async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).click();
  await settled(page);
}

/** Gives the page a file, as "your table" or as "new rows". */
export async function give(page, label, content, name = "private-name.csv") {
  await page
    .getByLabel(`File of ${label}`)
    .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(content) });
  await settled(page);
}

export async function select(page, label, value) {
  await page.getByLabel(label, { exact: true }).selectOption(value);
  await settled(page);
}

export async function download(page, name) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name }).click(),
  ]);
  return readFileSync(await file.path(), "utf8");
}

export const downloadSets = async (page) => parseCsv(await download(page, /^Download .* as CSV$/));

/** What a scene's Copy button puts on the clipboard. */
export async function copyCode(page) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await card(page, "In code").getByRole("button").first().click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Runs the code that a scene shows, on this data, and returns the expression `result`. */
export async function runShownCode(page, data, result) {
  const code = await card(page, "In code").locator("code").textContent();
  const body = code.replace(/^import (\{[^}]*\}) from "coverset";/, "const $1 = coverset;");
  const run = new Function("coverset", "data", "console", `${body}\nreturn ${result};`);
  return run(coverset, () => data, { log() {} });
}

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page })
    .options({ resultTypes: ["violations"] })
    .setLegacyMode()
    .analyze();
  const found = violations.map(
    ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
  );
  expect(found).toEqual([]);
}
