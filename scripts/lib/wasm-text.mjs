// Reads and writes WebAssembly as Binaryen's text, in which every part has a name.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, stop } from "./shell.mjs";

const FEATURES = [
  "simd",
  "exception-handling",
  "bulk-memory",
  "mutable-globals",
  "sign-ext",
  "nontrapping-float-to-int",
  "multivalue",
  "reference-types",
];

/** @typedef {(keyword: string) => string[]} Forms A module's top-level forms, by their keyword. */

/** @param {string} path @param {string} binaryen @returns {Forms} */
export function disassemble(path, binaryen) {
  run(join(binaryen, "wasm-dis"), [path, "-o", `${path}.wat`]);
  const text = readFileSync(`${path}.wat`, "latin1").replace(/^ *;;.*\n/gm, "");
  const forms = text.slice(0, text.lastIndexOf(")")).split(/\n (?=\()/);
  return (keyword) => forms.filter((form) => form.startsWith(`(${keyword} `));
}

/**
 * Binaryen prints a delegate to the caller as a depth, which it does not always read back as the same
 * place. A delegate to a block around the whole body means the same.
 * @param {string} form
 */
function withNamedCaller(form) {
  const named = form.replace(/\(delegate \d+\)/g, "(delegate $caller)");
  if (named === form) return form;
  const [head = ""] = /^.*\n(?: +\(local \$.*\n)*/.exec(form) ?? [];
  const [result = ""] = /\(result [^)]*\)/.exec(head) ?? [];
  return `${head}(block $caller ${result}\n${named.slice(head.length)})`;
}

/**
 * Each clean-up first moves the stack pointer back to its own frame. That can wait for the guard
 * that ends the exception, because a pointer that is too deep harms nothing.
 * @param {string} form
 */
const withLazyUnwinding = (form) =>
  form.replace(/(?<=\(catch_all)\s+\(global\.set \$global\$0\s+\(local\.get \$\d+\)\s+\)/g, "");

/** @param {string[]} forms @param {string} path @param {string} binaryen */
export function assemble(forms, path, binaryen) {
  // Engines load a word at any multiple of 4 as fast, and one hint for each instruction compresses better.
  const text = forms
    .map(withNamedCaller)
    .map(withLazyUnwinding)
    .join("\n")
    .replace(/(\.(?:load|store)\w*(?: offset=\d+)?) align=[48]\b/g, "$1");
  writeFileSync(`${path}.wat`, `(module\n${text})`, "latin1");
  const passes = ["--low-memory-unused", "-O3", "--shrink-level=1"];
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  run(join(binaryen, "wasm-opt"), [`${path}.wat`, ...features, ...passes, "-o", path]);
  return readFileSync(path);
}

/** The first name in a form, which is that of what it declares. @param {string} form */
export const nameIn = (form) => /\$[^\s()]+/.exec(form)?.[0] ?? "";

/** The function in each slot of the table, from slot 1. @param {Forms} forms */
export function slotsOf(forms) {
  const [segment = "", ...others] = forms("elem");
  const [, names = ""] = /\(i32\.const 1\) (.*)\)/.exec(segment) ?? [];
  return others.length === 0 && names ? names.split(" ") : stop("Unexpected table layout.");
}

/** The memory as it starts, a character a byte. @param {Forms} forms @param {number} size */
export function initialMemory(forms, size) {
  const memory = Buffer.alloc(size);
  /** @type {Record<string, string>} */
  const named = { n: "\n", t: "\t", r: "\r" };
  for (const segment of forms("data")) {
    const [, address, text = ""] =
      /\(i32\.const (\d+)\) "(.*)"\)/s.exec(segment) ?? stop("Unexpected data segment.");
    const bytes = text.replace(/\\([0-9a-f]{2}|.)/g, (_, code) =>
      code.length === 2 ? String.fromCharCode(Number(`0x${code}`)) : (named[code] ?? code),
    );
    memory.write(bytes, Number(address), "latin1");
  }
  return memory.toString("latin1");
}

/** Segments that fill this range. Memory starts as zeros, so long runs of those are left out. @param {string} memory @param {number} start @param {number} end */
export function dataForms(memory, start, end) {
  const filled = memory.slice(start, end).matchAll(/[^\0](?:\0{0,32}[^\0])*/g);
  return Array.from(filled, ({ 0: text, index }) => {
    const escaped = Buffer.from(text, "latin1").toString("hex").replace(/../g, "\\$&");
    return `(data (i32.const ${start + index}) "${escaped}")`;
  });
}
