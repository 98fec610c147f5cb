import { readdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { findToolchain } from "../../scripts/lib/toolchain.mjs";
import { scratch } from "./support/project.js";

const PRINTED = "threshold 90\nrefused alpha\n";

async function buildAndRun(project, ...settings) {
  await project.run("cmake", "-S", ".", "-B", "build", ...settings);
  await project.run("cmake", "--build", "build", "--parallel", String(availableParallelism()));
  return project.run("./build/consumer");
}

// One test, so that the library is compiled once.
test("a CMake project uses the library by add_subdirectory, then by find_package", async () => {
  const withSource = scratch("cmake");
  const eigen = `-DEigen3_ROOT=${findToolchain().prefix}`;
  const settings = [eigen, `-DCOVERSET_SOURCE=${root}`, "-DCOVERSET_INSTALL=ON"];
  expect(await buildAndRun(withSource, ...settings)).toBe(PRINTED);

  const installed = scratch("cmake");
  const prefix = join(installed.folder, "prefix");
  await withSource.run("cmake", "--install", "build", "--prefix", prefix);
  expect(await buildAndRun(installed, `-DCMAKE_PREFIX_PATH=${prefix}`)).toBe(PRINTED);

  // The installed headers compile together, without Eigen.
  const include = join(prefix, "include");
  const headers = readdirSync(include, { recursive: true }).filter((name) => name.endsWith(".h"));
  expect(headers).toContain("coverset/learners/ridge.h");
  const source = headers.map((name) => `#include <${name}>\n`).join("");
  writeFileSync(join(installed.folder, "headers.cpp"), source);
  await installed.run("c++", "-std=c++20", "-fsyntax-only", "-I", include, "headers.cpp");
});
