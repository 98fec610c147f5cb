import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { condaPrefix, findConda } from "./install.mjs";
import { onPath, outputOf, root, run } from "./shell.mjs";

/** @param {string} text */
const firstNumber = (text) => Number(/\d+/.exec(text)?.[0] ?? 0);

/** The prefix of an Emscripten 4+ on PATH, or else of the pinned one. */
function emscriptenFolder() {
  const emcc = onPath("emcc");
  if (emcc && firstNumber(outputOf(emcc, ["-dumpversion"])) >= 4) return dirname(emcc);
  const pins = readFileSync(join(root, "environment.yml"), "utf8").match(/\S+=\S+/g) ?? [];
  return join(condaPrefix("toolchain-4.0.9", pins), "bin");
}

/** @returns {{ env: NodeJS.ProcessEnv, prefix: string, linkLevel: string, binaryen: string }} */
export function findToolchain() {
  const programs = emscriptenFolder();
  const prefix = dirname(programs);
  /** @type {NodeJS.ProcessEnv} */
  const env = { ...process.env, PATH: programs + delimiter + process.env.PATH };
  // conda-forge pairs Emscripten 4 with a Binaryen that is too old to link at -O2 or -O3.
  const bundled = join(programs, "wasm-opt");
  const tooOld = existsSync(bundled) && firstNumber(outputOf(bundled, ["--version"])) < 121;
  if (tooOld && !env.EM_BINARYEN_ROOT && findConda()) {
    env.EM_BINARYEN_ROOT = condaPrefix("binaryen-121", ["binaryen=121"]);
  }
  const full = !tooOld || !!env.EM_BINARYEN_ROOT;
  if (!full)
    console.error("Binaryen is older than 121, so the package will be larger than a release.");
  const binaryen =
    env.EM_BINARYEN_ROOT ?? outputOf(join(programs, "em-config"), ["BINARYEN_ROOT"]).trim();
  return { env, prefix, linkLevel: full ? "-O3" : "-O1", binaryen: join(binaryen, "bin") };
}

/**
 * Configures build/<name> and returns its path.
 * @param {string} name @param {string[]} settings @param {ReturnType<typeof findToolchain>} toolchain
 * @param {string[]} [launcher]
 */
export function configure(name, settings, { env, prefix }, launcher = []) {
  const folder = join(root, "build", name);
  const ninja = existsSync(join(prefix, "bin", "ninja")) || onPath("ninja");
  const [command = "", ...args] = [
    ...launcher,
    ...["cmake", "-S", root, "-B", folder, "--log-level=WARNING", ...(ninja ? ["-GNinja"] : [])],
    ...[`-DCMAKE_PREFIX_PATH=${prefix}`, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", ...settings],
  ];
  // Once configured, the build configures itself again when it needs to.
  const stamp = join(folder, "configured.txt");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === args.join(" ")) return folder;
  run(command, args, { env, stdio: [0, "ignore", 2] });
  writeFileSync(stamp, args.join(" "));
  return folder;
}

/** @param {string} folder @param {ReturnType<typeof findToolchain>} toolchain @param {string[]} [targets] */
export function compile(folder, { env }, targets = ["all"]) {
  const parallel = ["--parallel", String(availableParallelism())];
  run("cmake", ["--build", folder, ...parallel, "--target", ...targets], { env });
}
