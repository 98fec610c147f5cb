import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Runs predict.mjs unchanged, in a project that has the package, and returns what it prints. */
function run(files, ...options) {
  const folder = mkdtempSync(join(tmpdir(), "coverset-snippet-"));
  try {
    mkdirSync(join(folder, "node_modules"));
    symlinkSync(
      fileURLToPath(new URL("../..", import.meta.url)),
      join(folder, "node_modules/coverset"),
      "junction",
    );
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    return String(execFileSync(process.execPath, [...options, "predict.mjs"], { cwd: folder }));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const runModule = (code) => run({ "predict.mjs": code });

/** The value that a snippet logs, beside this calibration. */
export function runSnippet(snippet, calibration) {
  const files = {
    "predict.mjs": snippet,
    "calibration.json": calibration,
    "json.cjs": "console.log = (value) => process.stdout.write(JSON.stringify(value));",
  };
  return JSON.parse(run(files, "-r", "./json.cjs"));
}
