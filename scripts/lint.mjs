// Lints all code. --fix rewrites what it can; paths narrow the run to those files.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { condaPrefix, installNodeModules, pythonLinters } from "./lib/install.mjs";
import { configureWasm } from "./lib/package.mjs";
import { npmProgram, outputOf, root, run, stop } from "./lib/shell.mjs";
import { configure, findToolchain } from "./lib/toolchain.mjs";

const fix = process.argv.includes("--fix");
const paths = process.argv.slice(2).filter((argument) => argument !== "--fix");
const files = outputOf("git", ["ls-files", "--cached", "--others", "--exclude-standard", ...paths])
  .split("\n")
  .filter((file) => existsSync(join(root, file)));
const matching = (/** @type {RegExp} */ pattern) => files.filter((file) => pattern.test(file));

/** @param {string} program @param {string[]} sources */
async function tidy(program, sources) {
  const toolchain = findToolchain();
  const wasm = configureWasm(toolchain);
  const native = configure("tidy", ["-DCOVERSET_TESTS=ON"], toolchain);
  // Nothing is built here, so nothing else would notice new files.
  for (const folder of [wasm, native])
    run("cmake", [folder], { env: toolchain.env, stdio: [0, "ignore", 2] });
  // em++ adds its target and headers itself, so the compile commands lack them.
  const sysroot = join(
    outputOf(join(toolchain.prefix, "bin/em-config"), ["CACHE"]).trim(),
    "sysroot",
  );
  const wasmFlags = [
    "--target=wasm32-unknown-emscripten",
    `--sysroot=${sysroot}`,
    `-isystem${sysroot}/include/compat`,
  ];
  const wasmArgs = ["-p", wasm, ...wasmFlags.map((flag) => `--extra-arg=${flag}`)];
  const queue = [...sources];
  const work = async () => {
    for (let file = queue.pop(); file; file = queue.pop()) {
      const args = /^(bindings|tests\/bench)\//.test(file) ? wasmArgs : ["-p", native];
      await promisify(execFile)(program, ["--quiet", ...args, file], { cwd: root }).catch(
        (error) => {
          console.error(error.stdout || error.message);
          process.exitCode = 1;
        },
      );
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (process.exitCode) stop("clang-tidy found problems.");
}

installNodeModules();
const biome = [
  "check",
  "--error-on-warnings",
  "--no-errors-on-unmatched",
  ...(fix ? ["--write"] : []),
];
run(npmProgram("biome"), [...biome, ...paths]);
// A cycle has no one file, so this always reads them all.
if (!fix) run(process.execPath, ["scripts/layers.mjs"]);

const python = matching(/\.py$/);
if (python.length > 0) {
  const ruff = join(pythonLinters(), "ruff");
  run(ruff, ["format", ...(fix ? [] : ["--check"]), ...python]);
  run(ruff, ["check", ...(fix ? ["--fix"] : []), ...python]);
}

const cpp = matching(/\.(cpp|h)$/);
if (cpp.length > 0) {
  const clang = join(condaPrefix("lint", ["clang-tools=21", "clang=21"]), "bin");
  run(join(clang, "clang-format"), [...(fix ? ["-i"] : ["--dry-run", "--Werror"]), ...cpp]);
  if (!fix) await tidy(join(clang, "clang-tidy"), matching(/\.cpp$/));
}
