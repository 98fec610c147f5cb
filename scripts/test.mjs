// Runs the named suites in order, after installing and building what each needs.
import { join } from "node:path";
import { installChromium } from "./lib/install.mjs";
import { ensurePackage, ensureSite } from "./lib/outputs.mjs";
import { npmProgram, root, run, stop } from "./lib/shell.mjs";
import { compile, configure, findToolchain } from "./lib/toolchain.mjs";

/** @param {string} name @param {string[]} settings */
function testCpp(name, settings) {
  const toolchain = findToolchain();
  const flags = ["-DCOVERSET_TESTS=ON", "-DCMAKE_CXX_FLAGS=-O1", ...settings];
  const folder = configure(name, flags, toolchain);
  compile(folder, toolchain);
  const options = ["--test-dir", folder, "--output-on-failure", "--no-tests=error", "-j2"];
  run("ctest", options, { env: toolchain.env, stdio: "inherit" });
}

/** @param {string} project @param {{ browser?: boolean }} [needs] */
async function testJs(project, { browser = false } = {}) {
  await ensurePackage();
  if (browser) await ensureSite();
  const env = { ...process.env };
  if (browser) env.CHROMIUM_PATH = await installChromium();
  run(npmProgram("vitest"), ["run", "--project", project], { env, stdio: "inherit" });
}

/**
 * A project with dependencies of its own, which are too heavy for everyone to install.
 * @param {string} folder
 */
async function testProject(folder) {
  await ensurePackage();
  const cwd = join(root, folder);
  run("npm", ["install", "--no-audit"], { cwd });
  run("npm", ["test"], { cwd, stdio: "inherit" });
}

/** @type {Record<string, () => void | Promise<void>>} */
const suites = {
  cpp: () => testCpp("native", []),
  sanitize: () => testCpp("sanitize", ["-DCOVERSET_SANITIZE=ON"]),
  js: () => testJs("js"),
  data: () => testJs("data"),
  browser: () => testJs("browser", { browser: true }),
  example: async () => {
    await testProject("examples/transformers-js");
    await testProject("examples/ai-sdk-cascade");
  },
  sdks: () => testProject("tests/sdks"),
  installs: () => testJs("installs", { browser: true }),
};

for (const name of process.argv.slice(2)) {
  await (suites[name] ?? stop(`No suite "${name}". Choose from ${Object.keys(suites)}.`))();
}
