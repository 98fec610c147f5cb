// Builds the package and the site, unless they were built from the very same files.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { buildCommand } from "./command.mjs";
import { installNodeModules } from "./install.mjs";
import { buildPackage } from "./package.mjs";
import { root } from "./shell.mjs";
import { buildSite } from "./site.mjs";

const TOOLS = ["scripts/lib", "package.json", "package-lock.json"];
const NOT_SOURCE = /^(bindings\/js\/generated|web\/dist)$|(^|\/)node_modules$/;

/** @param {string} path @returns {string[]} */
function filesIn(path) {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .map((name) => join(path, name))
    .filter((inner) => !NOT_SOURCE.test(relative(root, inner)))
    .flatMap(filesIn);
}

/** @param {string[]} paths */
function digestOf(paths) {
  const hash = createHash("sha256").update(process.env.COVERSET_QUICK ? "quick" : "release");
  for (const file of paths.flatMap((path) => filesIn(join(root, path))))
    hash.update(`\0${relative(root, file)}\0`).update(readFileSync(file));
  return hash.digest("hex");
}

/**
 * The stamp covers the outputs too, so that one which was removed or changed is built again.
 * @param {string} name @param {string[]} sources @param {string[]} outputs @param {() => Promise<void>} build
 */
export async function buildIfStale(name, sources, outputs, build) {
  const stamp = join(root, "build", "stamps", name);
  const before = digestOf([...TOOLS, ...sources]);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === before + digestOf(outputs)) return;
  await build();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, before + digestOf(outputs));
}

const LIBRARY = ["dist/index.js", "dist/workerd.js", "dist/modules", "dist/types", "dist/wasm"];

/** The library and the command, in dist/. */
export async function ensurePackage() {
  installNodeModules();
  const sources = ["cpp", "bindings", "CMakeLists.txt", "environment.yml"];
  await buildIfStale("library", sources, [...LIBRARY, "bindings/js/generated"], buildPackage);
  await buildIfStale("command", ["command", "workbench"], ["dist/command"], buildCommand);
}

/** The playground and the manual, in web/dist. The package must be built. */
export function ensureSite() {
  const pages = ["docs", "README.md", "CHANGELOG.md", "LICENSE", "NOTICE.md"];
  const sources = ["web", "workbench", "examples", ...pages, ...LIBRARY];
  return buildIfStale("site", sources, ["web/dist"], buildSite);
}
