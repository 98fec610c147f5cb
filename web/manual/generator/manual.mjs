// Builds the manual from docs/ and the package's declarations.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Eleventy from "@11ty/eleventy";
import { build } from "esbuild";
import { root } from "../../../scripts/lib/shell.mjs";
import { fileOf } from "./contents.mjs";
import { layoutFor } from "./layout.mjs";
import { packLibrary } from "./library.mjs";
import { writtenPages } from "./pages.mjs";
import { referencePages } from "./reference.mjs";

/** @typedef {import("./pages.mjs").Page} Page */

const source = join(root, "web/manual");

/** `import sections from "manual:sections"` gives the text to search. @param {Page[]} pages @returns {import("esbuild").Plugin} */
function searchText(pages) {
  const sections = pages.flatMap(({ name, title, sections }) =>
    sections.map(({ id, level, heading, text }) => ({
      id: level === 1 ? fileOf(name) : `${fileOf(name)}#${id}`,
      page: title,
      heading,
      text: text.trim(),
    })),
  );
  return {
    name: "search-text",
    setup(bundler) {
      bundler.onResolve({ filter: /^manual:sections$/ }, ({ path }) => ({
        path,
        namespace: "manual",
      }));
      bundler.onLoad({ filter: /./, namespace: "manual" }, () => ({
        contents: JSON.stringify(sections),
        loader: "json",
      }));
    },
  };
}

/** @param {string} out */
export async function buildManual(out) {
  const pages = [...writtenPages(), ...referencePages()];
  const layout = layoutFor(pages);
  const eleventy = new Eleventy(join(source, "page"), out, {
    quietMode: true,
    configPath: false,
    config(config) {
      for (const page of pages) {
        config.addTemplate(
          `${page.name}.11ty.js`,
          { render: () => layout(page) },
          { permalink: fileOf(page.name) },
        );
      }
    },
  });
  eleventy.disableLogger();
  await eleventy.write();

  for (const [address, file] of new Map(pages.flatMap(({ files = [] }) => [...files])))
    cpSync(file, join(out, address));
  cpSync(join(root, "docs/data"), join(out, "data"), { recursive: true });
  packLibrary(join(out, "coverset.tgz"));
  const licence = readFileSync(join(root, "node_modules/minisearch/LICENSE.txt"), "utf8");
  await build({
    entryPoints: ["manual.ts", "manual.css"].map((file) => join(source, "page", file)),
    outdir: join(out, "assets"),
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    footer: { js: `/*! Search is by MiniSearch. ${licence}*/` },
    plugins: [searchText(pages)],
  });
}
