// Writes bindings/js/generated: Emscripten's loader and types, the module's pieces, and for each
// unit of bindings/embind a module that loads its pieces.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { embed } from "./embed.mjs";
import { root, stop } from "./shell.mjs";

export const generated = join(root, "bindings/js/generated");
export const RUNTIME = "base/runtime";

/** The units of a configured build, in the order that C++ lists them. @param {string} built */
export const unitsOf = (built) => readFileSync(join(built, "units.txt"), "utf8").trim().split(";");

/** @param {string} path @param {string} text */
function write(path, text) {
  mkdirSync(dirname(join(generated, path)), { recursive: true });
  writeFileSync(join(generated, path), text);
}

/**
 * Makes Emscripten's loader call `compileCore()` where it would compile bytes: its own hook for that,
 * instantiateWasm, fails in a synchronous build. Also drops its unused path to the .wasm file,
 * which would send bundlers looking for it.
 * @param {string} source
 */
export function adaptLoader(source) {
  const compiling = /new WebAssembly\.Module\(\w+\)/;
  if (!compiling.test(source)) stop("This Emscripten's loader is not one that we can adapt.");
  return source
    .replace(compiling, "compileCore()")
    .replace(/new URL\([^()]*import\.meta\.url\)\.href/g, '""')
    .replaceAll("import.meta.url", '""');
}

/** Embind's declarations, with what lean.js changes. @param {string} source */
function adaptTypes(source) {
  const embind = source.slice(source.indexOf("export interface ClassHandle"));
  const types = embind
    .slice(0, embind.indexOf("export type MainModule"))
    .replace(/\{[^}]*\}/, "{\n  delete(): void;\n}")
    .replace("interface EmbindModule", "export interface Registered")
    .replaceAll("bigint", "number")
    .replace(/([\w-]+)(?=: \w+Value<)/g, '"$1"');
  return `import type { Block } from "../base/frame.js";
export type QueryBlock = number & { readonly query: true };
${types}`;
}

/** The names that a unit registers, so that TypeScript cannot call a unit that it did not import. @param {string} unit @param {string} types */
function namesIn(unit, types) {
  const registered = types.slice(types.indexOf("export interface Registered"));
  const source = readFileSync(join(root, "bindings/embind", `${unit}.cpp`), "utf8");
  const named = source.matchAll(/\b(?:expose\w*<|Class<|constant\()[^"]*"(\w+)/g);
  const names = Array.from(named, ([, name]) => name);
  return names.filter((name) => new RegExp(`^  ${name}\\b`, "m").test(registered));
}

/**
 * Each text has a file of its own, so that a bundler can put it in the chunk that needs it. All are
 * imported through one list, whose order a bundle keeps: gzip does 7% better with like streams together.
 * @param {Buffer[]} modules @param {string} built
 */
function writePieces(modules, built) {
  const { decoder, texts } = embed(modules, built);
  write("compile.js", decoder);
  /** @type {string[][]} */
  const byStream = [];
  texts.forEach((streams, piece) => {
    const names = streams.map((text, stream) => {
      const name = `text${piece}_${stream}`;
      write(`texts/${name}.js`, `export const ${name} = ${JSON.stringify(text)};`);
      byStream[stream] = [
        ...(byStream[stream] ?? []),
        `export { ${name} } from "./texts/${name}.js";`,
      ];
      return name;
    });
    write(
      `pieces/${piece}.js`,
      `import { compile } from "../compile.js";
import { ${names} } from "../texts.js";
export default [${piece}, () => compile(${modules[piece]?.length}, ${names})];`,
    );
  });
  write("texts.js", byStream.flat().join("\n"));
}

/**
 * @param {string} built
 * @param {{ modules: Buffer[], piecesOf: (unit: string) => number[] }} split The first module is the runtime's.
 */
export function generate(built, { modules, piecesOf }) {
  rmSync(generated, { recursive: true, force: true });
  const types = adaptTypes(readFileSync(join(built, "core.d.ts"), "utf8"));
  const pick = (/** @type {string[]} */ names) =>
    `Pick<Registered, ${names.map((name) => `"${name}"`).join(" | ") || "never"}>`;
  write("types.d.ts", types);

  writePieces(modules, built);

  const loader = adaptLoader(readFileSync(join(built, "core.mjs"), "utf8"));
  write(
    "runtime.js",
    `import piece from "./pieces/0.js";\nconst compileCore = piece[1];\n${loader}`,
  );
  write(
    "runtime.d.ts",
    `import type { Registered } from "./types.js";
export type Runtime = ${pick([...namesIn(RUNTIME, types), "bindUnit"])};
/** Emscripten's factory. It fills the object before it returns. */
export default function load(module: object): unknown;`,
  );

  unitsOf(built).forEach((unit, index) => {
    if (unit === RUNTIME) return;
    const pieces = piecesOf(unit);
    write(
      `${unit}.js`,
      `import { unit } from "../../base/module.js";
${pieces.map((piece) => `import piece${piece} from "../pieces/${piece}.js";`).join("\n")}
export default /* @__PURE__ */ unit(${index}, [${pieces.map((piece) => `piece${piece}`)}]);`,
    );
    write(
      `${unit}.d.ts`,
      `import type { Registered } from "../types.js";
export default function core(): ${pick(namesIn(unit, types))};`,
    );
  });
}
