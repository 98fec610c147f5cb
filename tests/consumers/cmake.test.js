import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { AnswerGate, ConformalClassifier, SplitConformal } from "coverset";
import { expect, test } from "vitest";
import { root } from "../../scripts/lib/shell.mjs";
import { findToolchain } from "../../scripts/lib/toolchain.mjs";
import { scratch } from "./support/project.js";

const PRINTED = "threshold 90\nrefused alpha\n";

const manual = readFileSync(join(root, "docs/cpp.md"), "utf8");
const blockOf = (language) => new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``).exec(manual)[1];

const oneTo99 = Array.from({ length: 99 }, (_, i) => i + 1);
const candidates = (p) => [
  { answer: "yes", probability: p },
  { answer: "no", probability: 1 - p },
];

/** The calibrations of methods.cpp, and what it prints of each. */
const METHODS = [
  {
    Class: SplitConformal,
    data: {
      predictions: new Float64Array(198),
      y: oneTo99.flatMap((error) => [error, 2 * error]),
      groups: oneTo99.flatMap(() => ["north", "süd 🌴"]),
    },
    use(model) {
      const { lower, upper } = model.predict({ predictions: [10], groups: ["süd 🌴"] }).at(0);
      return `${lower} to ${upper}`;
    },
    printed: "-170 to 190",
  },
  {
    Class: ConformalClassifier,
    data: {
      probabilities: oneTo99.map((i) => [i / 100, 1 - i / 100, 0]),
      y: Array(99).fill("cat"),
    },
    options: { classes: ["cat", "dog", "fox"] },
    use: (model) =>
      `${model
        .predict({ probabilities: [[0.25, 0.7, 0.05]] })
        .at(0)
        .join(";")};`,
    printed: "dog;cat;",
  },
  {
    Class: AnswerGate,
    data: Array(29).fill({ candidates: candidates(0.75), truth: "yes" }),
    options: { maxError: 0.1 },
    use: (gate) => [0.8, 0.7].map((p) => `${gate.decide(candidates(p)).action};`).join(""),
    printed: "answer;defer;",
  },
];

async function expectToSwapSaves(project) {
  const saves = join(project.folder, "saves");
  mkdirSync(saves);
  const ours = METHODS.map(({ Class, data, options }) => Class.calibrate(data, options));
  for (const model of ours) {
    writeFileSync(join(saves, `${model.toJSON().kind}.js.json`), JSON.stringify(model));
  }
  const twice = METHODS.map(({ printed }) => `${printed}\n${printed}\n`);
  expect(await project.run("./build/methods")).toBe(twice.join(""));
  METHODS.forEach(({ Class, use, printed }, i) => {
    const theirs = readFileSync(join(saves, `${ours[i].toJSON().kind}.cpp.json`), "utf8");
    expect(use(Class.restore(theirs))).toBe(printed);
    expect(JSON.parse(theirs)).toEqual(ours[i].toJSON());
  });
}

async function buildAndRun(project, ...settings) {
  writeFileSync(join(project.folder, "manual.cpp"), blockOf("cpp"));
  await project.run("cmake", "-S", ".", "-B", "build", ...settings);
  await project.run("cmake", "--build", "build", "--parallel", String(availableParallelism()));
  return project.run("./build/consumer");
}

// One test, so that the library is compiled once.
test("a CMake project uses the library by add_subdirectory, then by find_package", async () => {
  const withSource = scratch("cmake");
  const { prefix: toolchain } = findToolchain();
  const libraries = [`-DEigen3_ROOT=${toolchain}`, `-Dnlohmann_json_ROOT=${toolchain}`];
  const settings = [...libraries, `-DCOVERSET_SOURCE=${root}`, "-DCOVERSET_INSTALL=ON"];
  expect(await buildAndRun(withSource, ...settings)).toBe(PRINTED);

  const installed = scratch("cmake");
  const prefix = join(installed.folder, "prefix");
  await withSource.run("cmake", "--install", "build", "--prefix", prefix);
  expect(await buildAndRun(installed, `-DCMAKE_PREFIX_PATH=${prefix}`)).toBe(PRINTED);
  await expectToSwapSaves(installed);
  expect(await installed.run("./build/manual")).toBe(blockOf("text"));

  // The installed headers compile together, without Eigen or nlohmann/json.
  const include = join(prefix, "include");
  const headers = readdirSync(include, { recursive: true }).filter((name) => name.endsWith(".h"));
  expect(headers).toContain("coverset/learners/ridge.h");
  const source = headers.map((name) => `#include <${name}>\n`).join("");
  writeFileSync(join(installed.folder, "headers.cpp"), source);
  await installed.run("c++", "-std=c++20", "-fsyntax-only", "-I", include, "headers.cpp");
});
