// What apps can differ in: for each file that has public exports, the units that it comes to import.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "./shell.mjs";

const source = join(root, "bindings/js");

/** Each distinct list of units. @returns {Promise<string[][]>} */
export async function findApps() {
  const { build } = await import("esbuild");
  const files = readdirSync(source, { recursive: true, encoding: "utf8" }).sort();
  const entryPoints = files
    .filter((file) => /^\w+\/index\.ts$/.test(file))
    .flatMap((index) => {
      const exported = readFileSync(join(source, index), "utf8").matchAll(
        /^export \{[^}]*\} from "(.*)\.js"/gm,
      );
      return Array.from(exported, ([, path]) => join(source, dirname(index), `${path}.ts`));
    });
  /** @type {import("esbuild").Plugin} */
  const notYetGenerated = {
    name: "not-yet-generated",
    setup(bundler) {
      bundler.onResolve({ filter: /\/generated\// }, ({ path }) => ({ path, external: true }));
    },
  };
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    format: "esm",
    outdir: "unwritten",
    write: false,
    metafile: true,
    plugins: [notYetGenerated],
  });
  const lists = Object.values(metafile.outputs).map(({ imports }) => {
    const units = imports.flatMap(({ path }) => /generated\/(\w+\/\w+)\.js$/.exec(path)?.[1] ?? []);
    return [...new Set(units)].sort().join();
  });
  return [...new Set(lists)]
    .filter(Boolean)
    .sort()
    .map((list) => list.split(","));
}
