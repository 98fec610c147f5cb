// Runs each page's `js` blocks, joined into one module, against the built package.
// A line `expression; // => value` is checked. A number there need only match to its last digit.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { sampleFiles } from "../samples/files.js";
import { exampleProgram } from "../support/examples.js";
import { anchorsOf, linksOf } from "../support/markdown.js";

const pages = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith(".md"),
);

// These pages' examples need a browser, so the browser tests run them.
const RUN_IN_BROWSER = /^docs\/(tutorial-.+|charts)\.md$/;
// The site's build puts this file beside the pages.
const BUILT = "coverset.tgz";

function isBroken(page, link) {
  if (link === BUILT) return false;
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(target)) return true;
  if (anchor === undefined || !target.endsWith(".md")) return false;
  return !anchorsOf(readFileSync(target, "utf8")).includes(anchor);
}

for (const page of pages) {
  const text = readFileSync(page, "utf8");
  const program = exampleProgram(text);
  if (program && !RUN_IN_BROWSER.test(page)) {
    test(`the examples in ${page} run and give what they say`, () => {
      // From the page's folder, so that it finds the sample data where its links do.
      const options = { input: program, stdio: "pipe", cwd: dirname(page) };
      expect(() => execFileSync("node", ["--input-type=module"], options)).not.toThrow();
    });
  }
  test(`the links in ${page} lead to files and headings`, () => {
    expect(linksOf(text).filter((link) => isBroken(page, link))).toEqual([]);
  });
}

test("the sample data is what its simulations make", async () => {
  const files = await sampleFiles();
  expect(readdirSync("docs/data").sort()).toEqual(Object.keys(files).sort());
  const isStale = (name) => readFileSync(`docs/data/${name}`, "utf8") !== files[name];
  expect(Object.keys(files).filter(isStale)).toEqual([]);
});

test("the API reference names every export", async () => {
  const reference = readFileSync("docs/api.md", "utf8");
  const names = Object.keys(await import("coverset"));
  expect(names.filter((name) => !new RegExp(`\`${name}\\b`).test(reference))).toEqual([]);
});
