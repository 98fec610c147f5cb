import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as coverset from "coverset";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { CONTENTS, fileOf, REFERENCE } from "../../web/manual/generator/contents.mjs";
import { SCENES } from "../../web/src/state/scene-names";
import { built } from "./site.js";
import { expectAccessible, useSite } from "./support.js";

const open = useSite();

const folder = join(built, "manual");
const written = readdirSync("docs")
  .filter((file) => file.endsWith(".md"))
  .map((file) => file.slice(0, -".md".length));

let parsed;
/** Each built page's document, by its file. */
function documents() {
  parsed ??= new Map(
    readdirSync(folder)
      .filter((file) => file.endsWith(".html"))
      .map((file) => [file, parseHTML(readFileSync(join(folder, file), "utf8")).document]),
  );
  return parsed;
}
const attributes = (document, selector, name) =>
  [...document.querySelectorAll(selector)].map((element) => element.getAttribute(name));

test("the sidebar lists every page once, and no other", () => {
  const pages = [...written, REFERENCE];
  expect(Object.values(CONTENTS).flat().sort()).toEqual(pages.sort());
  const links = attributes(documents().get("install.html"), "#contents a", "href");
  expect(links.sort()).toEqual(pages.map(fileOf).sort());
});

test("every link, anchor and image leads somewhere, by a relative address", () => {
  const leads = (from, link) => {
    const [path, anchor] = link.split("#");
    if (path === "../index.html") return !anchor || anchor.slice(1) in SCENES;
    if (path.startsWith("/") || !existsSync(join(folder, path))) return false;
    return (
      !anchor ||
      !!documents()
        .get(path || from)
        ?.getElementById(decodeURIComponent(anchor))
    );
  };
  const broken = [...documents()].flatMap(([file, document]) =>
    [
      ...attributes(document, "a[href]", "href").filter((link) => !link.startsWith("https://")),
      ...attributes(document, "link", "href"),
      ...attributes(document, "[src]", "src"),
    ]
      .filter((link) => !leads(file, link))
      .map((link) => `${file}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test("the API reference has every export with its members, and nothing internal", () => {
  const names = [...documents().get("reference.html").querySelectorAll(".names a")].map(
    (link) => link.textContent,
  );
  expect(Object.keys(coverset).filter((name) => !names.includes(name))).toEqual([]);
  const intervals = documents().get("reference-sets.html").querySelector("#Intervals + ul");
  expect(intervals.textContent).toContain("toRows(): IntervalRow[]A flat object for each interval");
  expect(intervals.textContent).not.toMatch(/new Intervals|item\(|#private/);
});

test("each page of a scene links to it", () => {
  for (const [id, { pages }] of Object.entries(SCENES)) {
    for (const name of pages) {
      const document = documents().get(fileOf(name));
      expect(document && attributes(document, ".scene", "href"), name).toEqual([
        `../index.html#/${id}`,
      ]);
    }
  }
});

test("each scene leads to its page and back, and the headers lead to each other", async () => {
  const page = await open("manual/");
  await page.getByRole("banner").getByRole("link", { name: "Playground" }).click();
  for (const [id, { name, pages }] of Object.entries(SCENES)) {
    await page.locator(`.tab-${id}`).click();
    await page.locator(`a[href="manual/${pages[0]}.html"]`).click();
    await page.getByRole("link", { name: `Try it in the playground: ${name}` }).click();
    await page.locator(`.tab-${id}[aria-current]`).waitFor();
  }
  await page.getByRole("link", { name: "Manual", exact: true }).click();
  await page.waitForURL("**/manual/index.html");
});

test("search finds a page by the keyboard, despite a typo, and a member of the API", async () => {
  const page = await open("manual/install.html");
  expect(page.visit.requests.filter((url) => url.includes("search"))).toEqual([]);
  const results = page.locator("dialog li a");
  await page.keyboard.press("/");
  await page.keyboard.insertText("drift alarn");
  await results.first().waitFor();
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await page.waitForURL(/drift-alarm\.html/);

  await page.getByRole("button", { name: "Search" }).click();
  await page.getByRole("searchbox").fill("<zzzqq>");
  await page.getByText("Nothing matches “<zzzqq>”.").waitFor();
  await page.getByRole("searchbox").fill("logSizes");
  await results.filter({ hasText: "API: Several targets › Ellipsoids" }).click();
  await page.waitForURL("**/reference-joint.html#Ellipsoids");
});

test("search knows a newcomer's words, and takes none of them for a typo", async () => {
  const page = await open("manual/install.html");
  await page.keyboard.press("/");
  const first = () => page.locator("dialog li a").first().getAttribute("href");
  for (const [words, address] of Object.entries({
    uncertainty: "index.html",
    react: "install.html#where-it-runs",
    glossary: "index.html#terms",
    outlier: "anomalies.html",
    hallucination: "tokens-and-claims.html",
  })) {
    await page.getByRole("searchbox").fill(words);
    await expect.poll(first, { timeout: 10_000 }).toBe(address);
  }
});

test("a copied command downloads from wherever the manual is served", async () => {
  const page = await open("manual/tutorial-onnx.html", {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await page.getByRole("button", { name: "Copy" }).first().click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const commands = await page.evaluate(() => navigator.clipboard.readText());
  expect(commands).toContain(`curl -fO ${new URL("coverset.tgz", page.url())}\n`);
  expect(commands).not.toContain("localhost:4173");
});

test.each(["", "charts.html", "reference.html", "reference-forecasts.html"])(
  "manual/%s is accessible on a desktop",
  async (file) => {
    await expectAccessible(await open(`manual/${file}`));
  },
);

test("on a phone in the dark, the contents open and every page fits", async () => {
  const page = await open("manual/", {
    viewport: { width: 320, height: 740 },
    colorScheme: "dark",
  });
  const link = page.locator('#contents [href="tutorial-llm.html"]');
  expect(await link.isVisible()).toBe(false);
  await page.getByRole("button", { name: "Contents" }).click();
  await link.click();
  await page.waitForURL("**/tutorial-llm.html");
  await expectAccessible(page);
  for (const file of documents().keys()) {
    await page.goto(new URL(file, page.url()).href);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), file).toBe(320);
  }
});
