import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "../../../scripts/lib/shell.mjs";
import { renderPage } from "./markdown.mjs";

/**
 * @typedef {object} Page
 * @property {string} name
 * @property {string} title
 * @property {string} html
 * @property {import("./markdown.mjs").Section[]} sections
 * @property {Map<string, string>} [files] Where each file that it links to comes from, by address.
 * @property {string} [parent] The page that stands for it in the sidebar.
 */

/** @returns {Page[]} */
export function writtenPages() {
  const folder = join(root, "docs");
  return readdirSync(folder)
    .filter((file) => file.endsWith(".md"))
    .map((file) => {
      const page = renderPage(readFileSync(join(folder, file), "utf8"));
      if (page.sections[0]?.level !== 1) throw new Error(`docs/${file} must open with its title.`);
      return { name: basename(file, ".md"), title: page.sections[0].heading, ...page };
    });
}
