// The API reference: a page for each area of the package, and one that lists them.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../../scripts/lib/shell.mjs";
import { fileOf, REFERENCE } from "./contents.mjs";
import { escapeHtml, renderInline } from "./markdown.mjs";

/** @type {Record<string, string>} */
const TITLES = {
  fit: "Fits from a table",
  regression: "Intervals",
  distributions: "Distributions",
  joint: "Several targets",
  classification: "Labels and probabilities",
  risk: "Risk and thresholds",
  anomalies: "Anomalies",
  llm: "Language models",
  forecasts: "Forecasts",
  streams: "Streams",
  causal: "Shift and treatment",
  diagnostics: "Diagnostics",
  sets: "Results",
  calibration: "Calibrations",
  tables: "Tables",
  learners: "Linear models",
  restore: "Saves",
  base: "Inputs and errors",
};

/** @returns {import("./typedoc.mjs").Api} */
function readApi() {
  mkdirSync(join(root, "build"), { recursive: true });
  const paths = ["web/manual/generator/typedoc.mjs", "dist/types", "build/tsconfig.reference.json"];
  const program = paths.map((path) => join(root, path));
  return JSON.parse(
    execFileSync(process.execPath, program, { encoding: "utf8", maxBuffer: 2 ** 26 }),
  );
}

/** @returns {import("./pages.mjs").Page[]} */
export function referencePages() {
  const api = readApi();
  const areas = [...new Set([...Object.keys(TITLES), ...Object.keys(api)])]
    .filter((area) => area in api)
    .map((area) => ({
      name: `${REFERENCE}-${area}`,
      title: TITLES[area] ?? area,
      entries: api[area],
    }));
  const addresses = new Map(
    areas.flatMap(({ name, entries }) =>
      entries.map((entry) => [entry.name, `${fileOf(name)}#${entry.name}`]),
    ),
  );
  const link = (/** @type {string} */ name) => `<a href="${addresses.get(name)}">${name}</a>`;

  /** @param {import("./typedoc.mjs").Line[]} lines @param {string[]} local The names that get no link. */
  const list = (lines, local) =>
    lines
      .map(({ code, about }) => {
        const linked = escapeHtml(code.replaceAll("<ArrayBufferLike>", ""))
          .replace(/\b[A-Z]\w+/g, (word) =>
            !local.includes(word) && addresses.has(word) ? link(word) : word,
          )
          .replace(/^((?:static|class|interface|type|const|new) )?(\w+)/, "$1<b>$2</b>");
        return `<li><code>${linked}</code>${about && `<p>${renderInline(about)}</p>`}</li>`;
      })
      .join("\n");

  const pages = areas.map(({ name, title, entries }) => {
    const parts = entries.map(
      ({ name, generics, lines, members }) =>
        `<h2 id="${name}">${name}</h2>\n<ul class="api">${list([...lines, ...members], [name, ...generics])}</ul>`,
    );
    const sections = entries.map(({ name, lines, members }) => {
      const names = members.map(({ code }) => /^(?:static )?(\w*)/.exec(code)?.[1]);
      return {
        id: name,
        level: 2,
        heading: name,
        text: [lines[0].about, ...new Set(names)].join(" "),
      };
    });
    const heading = `API: ${title}`;
    return {
      name,
      parent: REFERENCE,
      title: heading,
      html: `<h1>${heading}</h1>\n${parts.join("\n")}`,
      sections,
    };
  });

  /** @param {import("./typedoc.mjs").Entry} entry */
  const listed = ({ name, lines }) =>
    /^(type|interface) /.test(lines[0].code) ? link(name) : `<b>${link(name)}</b>`;
  const overview = areas.map(
    ({ name, title, entries }) =>
      `<h2 id="${name}"><a href="${fileOf(name)}">${title}</a></h2>\n<p class="names">${entries.map(listed).join(" ")}</p>`,
  );
  const title = "API reference";
  const text =
    "Everything that the package exports. Functions and classes are in bold, and the rest are types.";
  const html = `<h1 id="api-reference">${title}</h1>\n<p>${text}</p>\n${overview.join("\n")}`;
  const sections = [{ id: "api-reference", level: 1, heading: title, text }];
  return [{ name: REFERENCE, title, html, sections }, ...pages];
}
