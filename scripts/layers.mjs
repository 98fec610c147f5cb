// Fails on an import cycle, or an arrow against the layers. Give a folder to check another checkout.
import { installNodeModules } from "./lib/install.mjs";
import { root, stop } from "./lib/shell.mjs";

installNodeModules();
const { checkLayers } = await import("./lib/layers.mjs");
const problems = checkLayers(process.argv[2] ?? root);
if (problems.length > 0) {
  stop(`${problems.join("\n")}\n\nThe layers are listed in scripts/lib/layers.mjs.`);
}
