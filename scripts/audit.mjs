// Runs the full validity audit. With --mutants, shows instead that the quick one catches each of
// the classic mistakes, by building a copy of the library that makes it.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensurePackage } from "./lib/outputs.mjs";
import { root, run, stop } from "./lib/shell.mjs";

const RANK = "static_cast<std::size_t>(count - mostAbove(count, level))";
/** What is wrong, the file in cpp/, the right code and the wrong code. */
const MUTANTS = [
  [
    "the rank is one too low",
    "calibration/rank.cpp",
    RANK,
    `std::max<std::size_t>(${RANK}, 2) - 1`,
  ],
  ["the rank is one too high", "calibration/rank.cpp", RANK, `${RANK} + 1`],
  ["<= is < in intervals", "sets/summary.cpp", "y[i] <= upper[i]", "y[i] < upper[i]"],
  [
    "<= is < in label sets",
    "classification/class_sets.cpp",
    "(p, above) <= threshold",
    "(p, above) < threshold",
  ],
  [
    "the test weight is dropped",
    "calibration/ranked_cell.h",
    "testWeight / ranked.unit",
    "0 * testWeight",
  ],
];

function auditMutants() {
  const copy = join(root, "build", "mutant");
  for (const part of [
    "cpp",
    "bindings",
    "scripts",
    "tests",
    "CMakeLists.txt",
    "environment.yml",
    "package.json",
  ]) {
    cpSync(join(root, part), join(copy, part), { recursive: true });
  }
  if (!existsSync(join(copy, "node_modules")))
    symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
  for (const [mistake, file, right, wrong] of MUTANTS) {
    const path = join(copy, "cpp", file);
    const source = readFileSync(path, "utf8");
    if (!source.includes(right)) stop(`${file} no longer has "${right}".`);
    writeFileSync(path, source.replace(right, wrong));
    run("node", ["scripts/build.mjs"], {
      cwd: copy,
      env: { ...process.env, COVERSET_QUICK: "1" },
      stdio: "ignore",
    });
    const { stderr } = spawnSync("node", ["tests/audit/run.js", "--quick"], {
      cwd: copy,
      encoding: "utf8",
    });
    if (!stderr.startsWith("Fault:")) stop(`The audit missed it when ${mistake}. ${stderr}`);
    console.log(`Caught when ${mistake}. ${stderr.trim()}`);
    writeFileSync(path, source);
  }
}

await ensurePackage();
if (process.argv.includes("--mutants")) auditMutants();
else run("node", ["tests/audit/run.js"], { stdio: "inherit" });
