import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vite";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/**
 * `import url from "./x.ts?chunk"` gives the address of x as an entry of this same build. Vite's
 * own workers are separate builds, which would make visitors download the package twice.
 */
const chunkUrls: Plugin = {
  name: "chunk-urls",
  load(id) {
    if (!id.endsWith("?chunk")) return;
    const reference = this.emitFile({ type: "chunk", id: id.slice(0, -"?chunk".length) });
    return `export default import.meta.ROLLUP_FILE_URL_${reference};`;
  },
};

/** Vite lists the licences of what it finds in node_modules, which leaves out our own package. */
const packageNotice: Plugin = {
  name: "package-notice",
  generateBundle() {
    const source = ["../LICENSE", "../NOTICE.md"]
      .map((path) => readFileSync(here(path), "utf8"))
      .join("\n");
    this.emitFile({ type: "asset", fileName: "notice.txt", source });
  },
};

export default defineConfig({
  root: here("."),
  base: "./",
  // A missing file is then a 404 under `npm start`, and not the playground.
  appType: "mpa",
  plugins: [chunkUrls, packageNotice],
  resolve: { alias: { coverset: here("../dist/modules/index.js") } },
  build: {
    target: "es2022",
    // Preloading touches `document`, which the worker that shares these chunks lacks.
    modulePreload: false,
    cssCodeSplit: false,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licences.txt" },
  },
});
