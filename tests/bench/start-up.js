// What apps ship, and the first call beside the start of an empty module built the same way.
import { execFileSync } from "node:child_process";
import { BUDGETS, bundleOf } from "../support/bundles.js";

const built = (path) => new URL(`../../${path}`, import.meta.url);

function inFreshProcess(path, call) {
  const program = `
    const start = performance.now();
    const api = await import("${built(path)}");
    const imported = performance.now();
    ${call};
    console.log(JSON.stringify([imported - start, performance.now() - imported]));`;
  return JSON.parse(execFileSync("node", ["--input-type=module"], { input: program }));
}

async function sizeRow([names, budget]) {
  const imported = names === "*" ? "Everything" : `\`${names}\``;
  return `| ${imported} | ${(await bundleOf(names)).kilobytes.toFixed(1)} | ${budget} |`;
}

export async function reportStartUp() {
  const firstCall =
    "api.SplitConformal.calibrate({ predictions: [0], y: [1] }, { alpha: 0.5 }).predict({ predictions: [0] })";
  const runs = Array.from({ length: 21 }, () => [
    ...inFreshProcess("dist/index.js", firstCall),
    ...inFreshProcess("build/wasm/empty.js", "api.start()"),
  ]);
  const median = (i) => runs.map((run) => run[i]).sort((a, b) => a - b)[10];
  const [load, call, emptyLoad, emptyCall] = [0, 1, 2, 3].map(median);
  const row = (name, ours, empty) =>
    `| ${name} | ${ours.toFixed(1)} | ${empty.toFixed(1)} | ${(ours / empty).toFixed(1)} |`;
  return [
    "\n## Size and start-up\n",
    "A size is of a bundle that esbuild has minified, with the WebAssembly inside. `npm test` enforces the budgets.\n",
    "| An app imports | KB gzipped | Budget |",
    "|---|--:|--:|",
    ...(await Promise.all(BUDGETS.map(sizeRow))),
    "\nThe first call calibrates and predicts one row with `dist/index.js`, the file that has every method.",
    "The empty module has one function, and is compiled and packed in the same way.\n",
    "| Fresh Node process, ms | Coverset | Empty module | Ratio |",
    "|---|--:|--:|--:|",
    row("Import", load, emptyLoad),
    row("First call", call, emptyCall),
    row("Both", load + call, emptyLoad + emptyCall),
  ].join("\n");
}
