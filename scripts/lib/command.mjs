// Bundles the command with the readers that it needs. The library stays outside, and is imported.
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { root } from "./shell.mjs";

const folder = join(root, "dist/command");

/** @param {string} path A package's folder. */
const manifestOf = (path) => JSON.parse(readFileSync(join(path, "package.json"), "utf8"));

/** A package's own build may hold its dependencies. @param {string[]} paths */
function withDependencies(paths) {
  const all = new Set(paths.map((path) => realpathSync(path)));
  for (const path of all) {
    for (const name of Object.keys(manifestOf(path).dependencies ?? {})) {
      const found = [path, root].map((from) => join(from, "node_modules", name)).find(existsSync);
      if (found) all.add(realpathSync(found));
    }
  }
  return [...all].sort();
}

/** @param {string} path */
function licenceOf(path) {
  const { name, version, license } = manifestOf(path);
  const file = readdirSync(path).find((own) => /^licen[cs]e/i.test(own));
  if (!file) throw new Error(`The command bundles ${name}, which has no licence file to ship.`);
  return `${name} ${version} (${license})\n\n${readFileSync(join(path, file), "utf8").trim()}\n`;
}

export async function buildCommand() {
  const { build } = await import("esbuild");
  rmSync(folder, { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: { coverset: "command/main.ts" },
    outdir: folder,
    bundle: true,
    splitting: true,
    format: "esm",
    // The readers' builds for browsers need nothing of Node, and are the ones that the page runs.
    platform: "browser",
    external: ["coverset", "node:*"],
    target: "node20",
    minifySyntax: true,
    minifyWhitespace: true,
    legalComments: "none",
    metafile: true,
  });
  const entry = join(folder, "coverset.js");
  writeFileSync(entry, `#!/usr/bin/env node\n${readFileSync(entry, "utf8")}`);
  chmodSync(entry, 0o755);

  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  const packages = new Set(
    bundled.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  const licences = withDependencies([...packages].map((path) => join(root, path))).map(licenceOf);
  writeFileSync(join(folder, "licences.txt"), licences.join(`\n${"-".repeat(80)}\n\n`));
}
