import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { embed } from "./lib/embed.mjs";
import { adaptLoader } from "./lib/generate.mjs";
import { installChromium, pythonPrograms } from "./lib/install.mjs";
import { ensurePackage, ensureSite } from "./lib/outputs.mjs";
import { buildScripts, configureWasm } from "./lib/package.mjs";
import { root, run } from "./lib/shell.mjs";
import { findToolchain } from "./lib/toolchain.mjs";

const PEERS = [
  "mapie==1.6.0",
  "crepes==0.9.1",
  "torchcp==1.2.1",
  "scipy",
  "scikit-learn",
  "contourpy",
  "venn-abers==1.5.4",
  "cvxpy==1.10.0",
];
// It needs an older pandas than the others have.
const FORECAST_PEERS = ["statsforecast==2.1.1"];

/** The floor for start-up time: a module with nothing in it, packaged as ours is. */
async function buildEmptyModule() {
  const built = configureWasm();
  run("cmake", ["--build", built, "--target", "empty"], { env: findToolchain().env });
  const bytes = readFileSync(join(built, "empty.wasm"));
  const { decoder, texts } = embed([bytes], built);
  const loader = adaptLoader(readFileSync(join(built, "empty.mjs"), "utf8"));
  const module = `const compileCore = () => compile(${bytes.length}, ...${JSON.stringify(texts[0])});`;
  writeFileSync(join(built, "empty-loader.js"), [decoder, module, loader].join("\n"));
  await buildScripts({
    entryPoints: [join(root, "tests/bench/empty.js")],
    outfile: join(built, "empty.js"),
    bundle: true,
    alias: { "empty-loader": join(built, "empty-loader.js") },
  });
}

await ensurePackage();
const options = process.argv.slice(2);
const env = { ...process.env };
if (options.includes("--all")) {
  await buildEmptyModule();
  await ensureSite();
  env.CHROMIUM_PATH = await installChromium();
}
env.COVERSET_PYTHON_FORECASTS = join(pythonPrograms("forecast-peers", FORECAST_PEERS), "python");
const python = join(pythonPrograms("peers", PEERS), "python");
run("node", ["tests/bench/run.js", "--python", python, ...options], { env, stdio: "inherit" });
