// Runs docs/charts.md with the real Observable Plot. To redraw its figures: node tests/support/recipes.js
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { exampleProgram } from "./examples.js";

const docs = new URL("../../docs/", import.meta.url);

const BEFORE = `import { parseHTML } from "linkedom";
const { document } = parseHTML("<html><body></body></html>");
globalThis.window = { document };`;
const AFTER =
  "console.log(JSON.stringify([...document.body.children].map((chart) => chart.outerHTML)));";

/** The SVG that each recipe draws, by the path of the figure that follows it. */
export function drawRecipes() {
  const page = readFileSync(new URL("charts.md", docs), "utf8");
  const input = [BEFORE, exampleProgram(page), AFTER].join("\n");
  const options = { input, cwd: docs, stdio: "pipe", encoding: "utf8" };
  const charts = JSON.parse(execFileSync("node", ["--input-type=module"], options));
  const figures = [...page.matchAll(/^!\[.*\]\((.+)\)$/gm)].map(([, path]) => path);
  return Object.fromEntries(charts.map((chart, i) => [figures[i], chart]));
}

/** On white, so that it can be read on a dark page, and without the style that a strict policy refuses. */
const asFile = (svg, title) =>
  svg
    .replace(
      /<style>.*<\/style>/s,
      `<title>${title}</title><rect width="100%" height="100%" fill="white"/>`,
    )
    .replace(/^<svg( xmlns="[^"]*")?/, '<svg xmlns="http://www.w3.org/2000/svg"')
    .replace(/(\.\d\d)\d+/g, "$1");

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, svg] of Object.entries(drawRecipes())) {
    writeFileSync(new URL(path, docs), `${asFile(svg, basename(path, ".svg"))}\n`);
  }
}
