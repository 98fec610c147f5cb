import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { findApps } from "./apps.mjs";
import { generate, generated, unitsOf } from "./generate.mjs";
import { installNodeModules } from "./install.mjs";
import { npmProgram, root, run } from "./shell.mjs";
import { splitModule } from "./split.mjs";
import { compile, configure, findToolchain } from "./toolchain.mjs";

const source = join(root, "bindings/js");
const dist = join(root, "dist");
/** Links faster, keeps function names for profiles, and leaves the module in one piece. */
const quick = !!process.env.COVERSET_QUICK;
const NOTICE = "/*! Coverset, MIT licence. Includes Eigen (MPL-2.0); see NOTICE.md. */";

/** Configures the WebAssembly build, whose compile commands the linter also reads. */
export function configureWasm(toolchain = findToolchain()) {
  const level = quick ? "-O1;--profiling-funcs" : toolchain.linkLevel;
  const settings = ["-DCMAKE_BUILD_TYPE=Release", `-DCOVERSET_LINK_LEVEL=${level}`];
  return configure("wasm", settings, toolchain, ["emcmake"]);
}

/** @param {import("esbuild").BuildOptions} options */
export async function buildScripts(options) {
  const { build } = await import("esbuild");
  await build({ format: "esm", target: "es2022", minify: !quick, ...options });
}

/** Cloudflare Workers compile only modules that are imported, never bytes. @type {import("esbuild").Plugin} */
const importedPieces = {
  name: "imported-pieces",
  setup(bundler) {
    bundler.onLoad({ filter: /generated.pieces.\d+\.js$/ }, ({ path }) => {
      const piece = basename(path, ".js");
      const contents = `import compiled from "./wasm/${piece}.wasm"; export default [${piece}, () => compiled];`;
      return { contents };
    });
  },
};

export async function buildPackage() {
  const toolchain = findToolchain();
  installNodeModules();
  const built = configureWasm(toolchain);
  compile(built, toolchain, quick ? ["core"] : ["core", "maps"]);
  const split = quick
    ? { modules: [readFileSync(join(built, "core.wasm"))], piecesOf: () => [] }
    : splitModule(built, unitsOf(built), await findApps(), toolchain);
  generate(built, split);

  rmSync(dist, { recursive: true, force: true });
  mkdirSync(join(dist, "wasm"), { recursive: true });
  split.modules.forEach((bytes, piece) => {
    writeFileSync(join(dist, "wasm", `${piece}.wasm`), bytes);
  });
  const whole = {
    entryPoints: [join(source, "index.ts")],
    bundle: true,
    banner: { js: NOTICE },
    // Node prints the line that threw an uncaught error.
    lineLimit: quick ? 0 : 300,
  };
  await buildScripts({ ...whole, outfile: join(dist, "index.js") });
  await buildScripts({
    ...whole,
    outfile: join(dist, "workerd.js"),
    external: ["*.wasm"],
    plugins: [importedPieces],
  });
  // For bundlers, which leave out the files that an app does not use.
  const files = readdirSync(source, { recursive: true, encoding: "utf8" });
  await buildScripts({
    entryPoints: files
      .filter((file) => /(?<!\.d)\.[jt]s$/.test(file))
      .map((file) => join(source, file)),
    outdir: join(dist, "modules"),
  });
  const loader = join(dist, "modules/generated/runtime.js");
  writeFileSync(loader, `${NOTICE}\n${readFileSync(loader, "utf8")}`);

  run(npmProgram("tsc"), ["-p", "bindings/js"]);
  const filter = (/** @type {string} */ path) => !/\.js$|(pieces|texts)$/.test(path);
  cpSync(generated, join(dist, "types/generated"), { recursive: true, filter });
}
