// Each function installs one thing if it is missing, and says where it is.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache, onPath, root, run, stop } from "./shell.mjs";

const INSTALL_MICROMAMBA = '"$SHELL" <(curl -L micro.mamba.pm/install.sh)';

export function installNodeModules() {
  const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const present = (/** @type {string} */ name) => existsSync(join(root, "node_modules", name));
  if (Object.keys(devDependencies).every(present)) return;
  // The npm that runs us may have been told to pack, to dry-run or to install globally.
  const flags = ["--ignore-scripts", "--include=dev", "--no-dry-run", "--no-global", "--no-audit"];
  run("npm", ["ci", ...flags]);
}

export function findConda() {
  // Their installers add a shell function and one of these variables, and may leave PATH alone.
  const named = [process.env.MAMBA_EXE, process.env.CONDA_EXE];
  return onPath("micromamba", "mamba", "conda") ?? named.find((path) => path && existsSync(path));
}

/**
 * Fills a folder of the cache once. The stamp is written last, so a broken install is redone.
 * @param {string} name @param {string} contents @param {(folder: string) => void} fill
 */
export function cached(name, contents, fill) {
  const folder = join(cache, name);
  const stamp = join(folder, ".installed");
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== contents) {
    console.error(`Needed: ${contents}, in ${folder}`);
    fill(folder);
    writeFileSync(stamp, contents);
  }
  return folder;
}

/** @param {string} name @param {string[]} packages */
export function condaPrefix(name, packages) {
  return cached(name, packages.join(" "), (folder) => {
    const conda =
      findConda() ??
      stop(`Install micromamba, then try again in a new shell:\n  ${INSTALL_MICROMAMBA}`);
    rmSync(folder, { recursive: true, force: true });
    const channel = ["--override-channels", "-c", "conda-forge"];
    run(conda, ["create", "-y", "-q", "-p", folder, ...channel, ...packages]);
  });
}

/** The bin folder of a Python environment. @param {string} name @param {string[]} packages */
export function pythonPrograms(name, packages) {
  const prefix = cached(name, packages.join(" "), (folder) => {
    run("python3", ["-m", "venv", folder]);
    run(join(folder, "bin", "pip"), ["install", "-q", ...packages]);
  });
  return join(prefix, "bin");
}

export function pythonLinters() {
  return pythonPrograms("python-lint", ["ruff==0.17.8", "mypy==2.5.0", "numpy"]);
}

/**
 * A browser from PATH, installed from the system's packages where we have the right to.
 * @param {string} debianPackage @param {string[]} names
 */
export function systemBrowser(debianPackage, names) {
  if (!onPath(...names) && process.getuid?.() === 0 && onPath("apt-get")) {
    run("apt-get", ["update", "-q"]);
    run("apt-get", ["install", "-y", "-q", debianPackage]);
  }
  return onPath(...names);
}

export async function installChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = process.env.CHROMIUM_PATH ?? systemBrowser("chromium", names);
  if (found) return found;
  const { chromium } = await import("playwright-core");
  if (!existsSync(chromium.executablePath()))
    run("npx", ["playwright-core", "install", "chromium"]);
  return chromium.executablePath();
}
