// Which code may use which.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { importsOf, SOURCE } from "./imports.mjs";

// An area uses only the layers before its own. Files outside any area, such as index.ts, come last.
const LIBRARY = [
  ["base"],
  ["calibration"],
  ["sets"],
  ["regression", "classification", "risk", "distributions", "learners"],
  ["joint", "llm", "streams", "anomalies", "diagnostics", "tables"],
  ["fit", "forecasts", "causal"],
];
const WORKBENCH = [["base"], ["table"], ["study"]];
const COMMAND = [
  ["terminal"],
  ["options"],
  ["files"],
  ["adopt"],
  ["calibrate", "predict", "check", "playground"],
];
const PLAYGROUND = [
  ["styles"],
  ["samples", "state", "charts"],
  ["demos"],
  ["worker"],
  ["ui"],
  ["scenes"],
];

/**
 * `uses` is all else that a tree may name. TypeScript reaches Embind through generated files.
 * @type {{ folder: string, layers: string[][], uses: string[] }[]}
 */
const TREES = [
  { folder: "cpp/", layers: LIBRARY, uses: [] },
  { folder: "bindings/embind/", layers: LIBRARY, uses: ["cpp/"] },
  { folder: "bindings/js/", layers: LIBRARY, uses: [] },
  { folder: "workbench/", layers: WORKBENCH, uses: ["coverset"] },
  { folder: "command/", layers: COMMAND, uses: ["coverset", "workbench/"] },
  {
    folder: "web/src/",
    layers: PLAYGROUND,
    uses: ["coverset", "workbench/", "examples/", "node_modules/"],
  },
];
const GENERATED = "bindings/js/generated/";

/** The area is "" outside any, and the layer is -1 if the area is unknown. @param {string} path */
function placeOf(path) {
  const tree = TREES.find(({ folder }) => path.startsWith(folder));
  if (!tree) return undefined;
  const generated = path.startsWith(GENERATED);
  const parts = path.slice((generated ? GENERATED : tree.folder).length).split("/");
  const area = parts.length > 1 ? parts[0] : "";
  const layer = tree.layers.findIndex((areas) => areas.includes(area));
  if (generated && layer < 0) return { tree, area: "base", layer: 0 };
  return { tree, area, layer: area ? layer : Infinity };
}

/** What is wrong with one file's using another, if anything. @param {string} file @param {string} used */
function faultOf(file, used) {
  const from = placeOf(file);
  const to = placeOf(used);
  if (!from) return undefined;
  const { folder, uses } = from.tree;
  const allows = (/** @type {string} */ name) =>
    name.endsWith("/") ? used.startsWith(name) : used === name;
  if (![folder, ...uses].some(allows)) {
    return `${folder} may use only ${["itself", ...uses].join(", ")}`;
  }
  if (!to || to.tree.layers !== from.tree.layers || to.area === from.area) return undefined;
  if (to.layer < 0) return `"${to.area}" is in no layer`;
  // An unknown folder is reported once, not for each of its arrows.
  if (from.layer < 0 || to.layer < from.layer) return undefined;
  if (to.layer === from.layer) return `${from.area} and ${to.area} are in the same layer`;
  return `${to.area || "the entry point"} is in a later layer than ${from.area}`;
}

/** A .cpp and its header count as one file. @param {string} path */
const nodeOf = (path) => path.replace(/\.(cpp|h)$/, "");

/** @param {Map<string, string[]>} graph @param {string} start */
function shortestCycle(graph, start) {
  const paths = new Map([[start, [start]]]);
  for (const [node, path] of paths) {
    for (const next of graph.get(node) ?? []) {
      if (next === start) return [...path, start];
      if (!paths.has(next)) paths.set(next, [...path, next]);
    }
  }
  return undefined;
}

/** Enough cycles to name every file that is on one. @param {Map<string, string[]>} imports */
function cyclesIn(imports) {
  /** @type {Map<string, string[]>} */
  const graph = new Map();
  for (const [file, used] of imports) {
    const node = nodeOf(file);
    const others = used.map(nodeOf).filter((other) => other !== node);
    graph.set(node, [...(graph.get(node) ?? []), ...others]);
  }
  /** @type {string[][]} */
  const cycles = [];
  for (const node of graph.keys()) {
    if (cycles.some((cycle) => cycle.includes(node))) continue;
    const cycle = shortestCycle(graph, node);
    if (cycle) cycles.push(cycle);
  }
  return cycles;
}

/** Leaves out generated files, so that the verdict is the same before a build. @param {string} root */
function filesIn(root) {
  return TREES.filter(({ folder }) => existsSync(join(root, folder)))
    .flatMap(({ folder }) =>
      readdirSync(join(root, folder), { recursive: true }).map((name) => folder + name),
    )
    .filter((file) => SOURCE.test(file) && !file.startsWith(GENERATED))
    .sort();
}

/** One line for each problem of a checkout. @param {string} root */
export function checkLayers(root) {
  const imports = new Map(filesIn(root).map((file) => [file, importsOf(root, file)]));
  /** @type {Set<string>} */
  const problems = new Set();
  for (const [file, used] of imports) {
    const place = placeOf(file);
    if (place?.layer === -1) problems.add(`Unknown area: ${place.tree.folder}${place.area}/`);
    for (const other of used) {
      const fault = faultOf(file, other);
      if (fault) problems.add(`${file} uses ${other}: ${fault}`);
    }
  }
  return [...problems, ...cyclesIn(imports).map((cycle) => `Cycle: ${cycle.join(" -> ")}`)];
}
