// The library alone as a tarball, so that a reader of the site can install it without a compiler.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../../scripts/lib/shell.mjs";

const FILES = ["dist/index.js", "dist/types", "LICENSE", "NOTICE.md"];

/** @param {string} target */
export function packLibrary(target) {
  const { name, version, description, license, type, engines, types } = JSON.parse(
    readFileSync(join(root, "package.json"), "utf8"),
  );
  const exports = { ".": { types, default: "./dist/index.js" } };
  const manifest = { name, version, description, license, type, engines, types, exports };
  const folder = mkdtempSync(join(root, "build", "library-"));
  try {
    for (const file of FILES) cpSync(join(root, file), join(folder, file), { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
    // The npm that runs us may have been told to pack elsewhere, to dry-run or to work globally.
    const flags = ["--pack-destination=.", "--no-dry-run", "--no-global"];
    execFileSync("npm", ["pack", ...flags], { cwd: folder, stdio: "pipe" });
    renameSync(join(folder, `${name}-${version}.tgz`), target);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
