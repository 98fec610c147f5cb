// Renders the pages as GitHub does, so that the same links and anchors work in both places.
import { existsSync, statSync } from "node:fs";
import { extname, join, posix } from "node:path";
import Slugger from "github-slugger";
import MarkdownIt from "markdown-it";
import Prism from "prismjs";
import loadLanguages from "prismjs/components/index.js";
import { root } from "../../../scripts/lib/shell.mjs";
import { fileOf } from "./contents.mjs";

loadLanguages(["bash", "cmake", "cpp", "json", "python", "typescript", "yaml"]);

/** @typedef {import("markdown-it/lib/token.mjs").default} Token */
/** @typedef {{ id: string, level: number, heading: string, text: string }} Section */

export const { escapeHtml } = MarkdownIt().utils;

const DOWNLOADS = /^(?!source\/.*\.txt$).*\.(json|jsonl|csv|onnx|tgz|js|mjs)$/;

/** Few kinds of token have a colour, and marking the others would only add bytes. @type {Record<string, string>} */
const TAGS = {
  comment: "i",
  keyword: "b",
  boolean: "b",
  tag: "b",
  string: "span",
  "template-string": "span",
};

/** @param {import("prismjs").TokenStream} stream @returns {string} */
function markUp(stream) {
  if (typeof stream === "string") return escapeHtml(stream);
  if (Array.isArray(stream)) return stream.map(markUp).join("");
  const tag = TAGS[stream.type];
  return tag ? `<${tag}>${markUp(stream.content)}</${tag}>` : markUp(stream.content);
}

/** A fence may name its file after its language, as in "js file=main.js". @param {Token} fence */
function codeBlock({ info, content }) {
  const grammar = Prism.languages[info.split(" ")[0]];
  const code = markUp(grammar ? Prism.tokenize(content, grammar) : content);
  const file = /\bfile=(\S+)/.exec(info)?.[1];
  const caption = file ? `<p class="file">${escapeHtml(file)}</p>` : "";
  return `<div class="code">${caption}<pre tabindex="0"><code>${code}</code></pre></div>\n`;
}

/** @param {Token} inline @returns {string} */
const textOf = ({ children }) =>
  (children ?? []).map((part) => (part.type === "softbreak" ? " " : part.content)).join("");

/**
 * Where a link of docs/ leads on the site. A file that it needs is added to `files`.
 * @param {string} link @param {Map<string, string>} files
 */
function addressOf(link, files) {
  if (/^(\w+:|#)/.test(link)) return link;
  const [path, anchor] = link.split("#");
  const inRepository = posix.join("docs", path);
  const page = /^docs\/([^/]+)\.md$/.exec(inRepository)?.[1];
  if (page) return fileOf(page) + (anchor ? `#${anchor}` : "");
  const source = join(root, inRepository);
  if (!existsSync(source)) return link;
  if (statSync(source).isDirectory()) return undefined;
  // Browsers show text files, where they would download or run source code.
  const address = inRepository.startsWith("docs/")
    ? inRepository.slice("docs/".length)
    : `source/${inRepository.replace(/(^|\/)\./g, "$1")}${extname(path) === ".json" ? "" : ".txt"}`;
  files.set(address, source);
  return address;
}

/** @param {Token} token @param {Map<string, string>} files */
function relink(token, files) {
  const name = { link_open: "href", image: "src" }[token.type];
  if (!name) return;
  const address = addressOf(token.attrGet(name) ?? "", files);
  if (address === undefined) token.attrs = [];
  else token.attrSet(name, address);
  if (address && !/^\w+:/.test(address) && DOWNLOADS.test(address)) token.attrSet("download", "");
}

const markdown = new MarkdownIt();
Object.assign(markdown.renderer.rules, {
  fence: (/** @type {Token[]} */ tokens, /** @type {number} */ at) => codeBlock(tokens[at]),
  table_open: () => '<div class="table" tabindex="0"><table>',
  table_close: () => "</table></div>\n",
});

/** @param {string} text */
export const renderInline = (text) => markdown.renderInline(text);

/**
 * A page's HTML, its prose by section, and the files that it links to by their addresses.
 * @param {string} source
 */
export function renderPage(source) {
  const tokens = markdown.parse(source.replace(/^<!--.*?-->$/gms, ""), {});
  const slugger = new Slugger();
  /** @type {Section[]} */
  const sections = [];
  /** @type {Map<string, string>} */
  const files = new Map();
  tokens.forEach((token, at) => {
    // A strict Content Security Policy forbids the style that aligns a cell.
    const align = token.attrGet("style")?.replace("text-align:", "");
    if (align) token.attrs = [["class", align]];
    if (token.type === "th_open" && !tokens[at + 1].content) token.tag = tokens[at + 2].tag = "td";
    if (token.type !== "inline") return;
    for (const part of token.children ?? []) relink(part, files);
    const opening = tokens[at - 1];
    if (opening.type === "heading_open") {
      const heading = textOf(token);
      const id = slugger.slug(heading);
      opening.attrSet("id", id);
      sections.push({ id, level: Number(opening.tag[1]), heading, text: "" });
    } else if (sections.length > 0) {
      sections[sections.length - 1].text += `${textOf(token)} `;
    }
  });
  return { html: markdown.renderer.render(tokens, markdown.options, {}), sections, files };
}
