// What surrounds each page. It has no inline script or style, which a strict policy would refuse.
import { readFileSync } from "node:fs";
import { CONTENTS, FRONT_PAGE, fileOf } from "./contents.mjs";
import { escapeHtml } from "./markdown.mjs";

/** @typedef {import("./pages.mjs").Page} Page */

/** @type {Record<string, { name: string, pages: string[] }>} */
const SCENES = JSON.parse(
  readFileSync(new URL("../../src/state/scenes.json", import.meta.url), "utf8"),
);

/** @param {Page} page @param {string} [attributes] @param {string} [before] */
const linkTo = ({ name, title }, attributes = "", before = "") =>
  `<a href="${fileOf(name)}"${attributes}>${before}${escapeHtml(title)}</a>`;

/** @param {Page} page */
function sceneLink({ name }) {
  const found = Object.entries(SCENES).find(([, scene]) => scene.pages.includes(name));
  if (!found) return "";
  return `<a class="scene" href="../index.html#/${found[0]}">Try it in the playground: ${found[1].name} →</a>`;
}

/** @param {Page} page */
function outline({ sections }) {
  const parts = sections.filter(({ level }) => level === 2);
  if (parts.length < 2) return "";
  const links = parts.map(({ id, heading }) => `<a href="#${id}">${escapeHtml(heading)}</a>`);
  return `<nav class="outline" aria-label="On this page"><p>On this page</p>${links.join("")}</nav>`;
}

/** @param {Page[]} pages */
export function layoutFor(pages) {
  const groups = Object.entries(CONTENTS).map(([title, names]) => ({
    title,
    members: names.flatMap((name) => pages.filter((page) => page.name === name)),
  }));
  const order = groups.flatMap(({ members }) => members);

  /** @param {Page} page */
  function sidebar({ name, parent = name }) {
    const link = (/** @type {Page} */ page) =>
      linkTo(page, page.name === parent ? ' aria-current="page"' : "");
    return groups
      .map(({ title, members }) => `<p>${title}</p>${members.map(link).join("")}`)
      .join("\n");
  }

  /** @param {Page} page */
  function neighbours(page) {
    const at = order.indexOf(page);
    if (at < 0) return "";
    const link = (
      /** @type {Page | undefined} */ other,
      /** @type {string} */ rel,
      /** @type {string} */ word,
    ) => (other ? linkTo(other, ` rel="${rel}"`, `<small>${word}</small> `) : "");
    return `<p class="neighbours">${link(order[at - 1], "prev", "Previous")}${link(order[at + 1], "next", "Next")}</p>`;
  }

  return (/** @type {Page} */ page) => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<title>${escapeHtml(page.title)} · Coverset manual</title>
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="assets/manual.css">
<script type="module" src="assets/manual.js"></script>
</head>
<body>
<header class="masthead">
<a class="skip" href="#page">Skip to the page</a>
<a class="brand" href="${fileOf(FRONT_PAGE)}"><img src="../icon.svg" alt="" width="26" height="26">Coverset <small>manual</small></a>
<button class="menu" type="button" popovertarget="contents">Contents</button>
<button class="find" type="button">Search <kbd aria-hidden="true">/</kbd></button>
<a class="away" href="../index.html">Playground</a>
</header>
<div class="columns">
<nav id="contents" aria-label="Contents" popover>
${sidebar(page)}
</nav>
<main id="page">
${page.html.replace("</h1>", () => `</h1>${sceneLink(page)}`)}
${neighbours(page)}
</main>
${outline(page)}
</div>
<dialog aria-label="Search the manual">
<div class="query"><input type="search" aria-label="Search the manual" placeholder="Search the manual"><button type="button">Close</button></div>
<p role="status"></p>
<ol></ol>
</dialog>
</body>
</html>
`;
}
