import { join } from "node:path";
import { root } from "./shell.mjs";

export const viteConfig = join(root, "web/vite.config.ts");

/** Builds the playground and the manual into web/dist, from the package in dist/. It prints only warnings. */
export async function buildSite() {
  // Imported late, because a fresh clone installs them as it builds the package.
  const { build } = await import("vite");
  const { buildManual } = await import("../../web/manual/generator/manual.mjs");
  await build({ configFile: viteConfig, logLevel: "warn" });
  await buildManual(join(root, "web/dist/manual"));
}
