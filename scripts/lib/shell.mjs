import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Where tools that outlive a checkout are kept. */
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "coverset");

/** @param {string} message @returns {never} */
export function stop(message) {
  console.error(message);
  process.exit(1);
}

// Every script loads this file. They start programs by POSIX paths, and CMake makes a symbolic link.
if (process.platform === "win32") {
  stop("Coverset's build scripts do not run on Windows. Run them in WSL: see docs/install.md.");
}

/**
 * Runs a command in the checkout, and ends the script if it fails. Its output goes to stderr,
 * because `npm pack` runs the build and callers read its stdout.
 * @param {string} command @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(command, args, options = {}) {
  const result = spawnSync(command, args, { cwd: root, stdio: [0, 2, 2], ...options });
  if (result.status !== 0) stop(`Failed: ${command} ${args.join(" ")} ${result.error ?? ""}`);
}

/** What a command prints, or "" if it cannot run. @param {string} command @param {string[]} args */
export function outputOf(command, args) {
  return spawnSync(command, args, { cwd: root, encoding: "utf8" }).stdout ?? "";
}

/** The first of these programs on PATH. @param {string[]} names */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The path of a program from the dev dependencies. @param {string} name */
export function npmProgram(name) {
  return join(root, "node_modules", ".bin", name);
}
