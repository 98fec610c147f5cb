// The library alone as a tarball, so that a reader of the site can install it without a compiler.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { npmProgram, root } from "../../../scripts/lib/shell.mjs";

const FILES = ["dist/index.js", "LICENSE", "NOTICE.md"];

/** Only those that the entry point reaches, which are about half. @param {string} entry */
function declarationsOf(entry) {
  const flags = ["--ignoreConfig", "--listFilesOnly", "--module", "preserve", entry];
  return execFileSync(npmProgram("tsc"), flags, { cwd: root, encoding: "utf8" })
    .split("\n")
    .map((path) => relative(root, path))
    .filter((path) => path.startsWith("dist/"));
}

/** @param {string} target */
export function packLibrary(target) {
  const { name, version, description, license, type, engines, types } = JSON.parse(
    readFileSync(join(root, "package.json"), "utf8"),
  );
  const exports = { ".": { types, default: "./dist/index.js" } };
  const manifest = { name, version, description, license, type, engines, types, exports };
  const folder = mkdtempSync(join(root, "build", "library-"));
  try {
    for (const file of [...FILES, ...declarationsOf(types)])
      cpSync(join(root, file), join(folder, file));
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
    // The npm that runs us may have been told to pack elsewhere, to dry-run or to work globally.
    const flags = ["--pack-destination=.", "--no-dry-run", "--no-global"];
    execFileSync("npm", ["pack", ...flags], { cwd: folder, stdio: "pipe" });
    renameSync(join(folder, `${name}-${version}.tgz`), target);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
