// Reads which files a source file names. Paths are from the checkout's root, and the package
// keeps its name.
import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { parseSync, Visitor } from "vite";

export const SOURCE = /\.(cpp|h|[cm]?[jt]sx?)$/;

/** @param {string} root @param {string} file @param {string} text */
function includesOf(root, file, text) {
  const code = text.replace(/"(?:\\.|[^"\\\n])*"|\/\/.*|\/\*[\s\S]*?\*\//g, (found) =>
    found.startsWith('"') ? found : "",
  );
  const headers = [...code.matchAll(/^\s*#\s*include\s*["<](.+?)[">]/gm)].flatMap(([, name]) => {
    if (name.startsWith("coverset/")) return name.replace("coverset", "cpp");
    // Only the bindings may know of JavaScript, so Emscripten's headers count as theirs.
    if (/^emscripten[/.]/.test(name)) return "bindings/embind/base/<emscripten>";
    const places = [posix.dirname(file), "bindings/embind"].map((from) => posix.join(from, name));
    return places.find((path) => SOURCE.test(path) && existsSync(join(root, path))) ?? [];
  });
  const units = code.matchAll(/\bCOVERSET_USES\(\s*([a-z]+)_(\w+)\s*\)/g);
  return [
    ...headers,
    ...Array.from(units, ([, area, name]) => `bindings/embind/${area}/${name}.cpp`),
  ];
}

/** Imports of every form, those of types too. @param {string} file @param {string} text */
function specifiersIn(file, text) {
  const { program, errors } = parseSync(file, text);
  if (errors.length > 0) throw new Error(`Cannot parse ${file}: ${errors[0].message}`);
  /** @type {string[]} */
  const specifiers = [];
  /** @param {{ source: object | null }} node */
  const add = ({ source }) => {
    if (source && "value" in source && typeof source.value === "string") {
      specifiers.push(source.value);
    }
  };
  new Visitor({
    ImportDeclaration: add,
    ImportExpression: add,
    TSImportType: add,
    ExportAllDeclaration: add,
    ExportNamedDeclaration: add,
  }).visit(program);
  return specifiers;
}

/** @param {string} root @param {string} file @param {string} text */
function modulesOf(root, file, text) {
  return specifiersIn(file, text).flatMap((specifier) => {
    if (/^coverset(\/|$)/.test(specifier)) return specifier;
    if (!specifier.startsWith(".")) return [];
    const path = posix.join(posix.dirname(file), specifier.replace(/\?.*/, ""));
    const stem = path.replace(/\.js$/, "");
    const files = [".ts", ".tsx", "/index.ts", "/index.tsx"].map((ending) => stem + ending);
    return files.find((candidate) => existsSync(join(root, candidate))) ?? path;
  });
}

/** Without other people's packages and headers. @param {string} root @param {string} file */
export function importsOf(root, file) {
  const read = /\.(cpp|h)$/.test(file) ? includesOf : modulesOf;
  return [...new Set(read(root, file, readFileSync(join(root, file), "utf8")))];
}
