// Splits the WebAssembly module into pieces that share one memory and one table, so that an app ships
// only the code and data that its units reach. Binaryen's own wasm-split leaves all data in the first
// piece, and sends calls between the others through the table.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { RUNTIME } from "./generate.mjs";
import { groupByUsers, need, readMap, usersByLinker, usersOf } from "./reach.mjs";
import { stop } from "./shell.mjs";
import { assemble, dataForms, disassemble, initialMemory, nameIn, slotsOf } from "./wasm-text.mjs";

/**
 * @typedef {import("./reach.mjs").Part} Part
 * @typedef {Part & { name: string, form: string, slots: number[] }} Code
 * @typedef {Part & { name: string, start: number, end: number }} Data
 */

/** About how many bytes an instruction takes. */
const BYTES_A_LINE = 1.7;

/** @param {string} built @param {string[]} units @param {string[][]} apps @param {import("./wasm-text.mjs").Forms} forms @param {string} binaryen */
function findParts(built, units, apps, forms, binaryen) {
  const everyone = usersOf(apps, RUNTIME);
  const linked = usersByLinker(built, units, apps);
  /** @type {Map<string, Code>} */
  const code = new Map();
  for (const form of forms("func")) {
    const [name, bytes] = [nameIn(form), BYTES_A_LINE * form.split("(").length];
    code.set(name, { name, form, bytes, users: 0n, callees: [], slots: [] });
  }
  const namedIn = (/** @type {string} */ text, /** @type {RegExp} */ pattern) =>
    Array.from(text.matchAll(pattern)).flatMap(([, name = ""]) => code.get(name) ?? []);
  for (const part of code.values()) part.callees = namedIn(part.form, /\(call (\$[^\s()]+)/g);
  for (const part of namedIn(forms("export").join(), /\(func (\$[^\s()]+)/g)) need(part, everyone);

  // The optimiser merges and renames functions, but leaves each slot of the table where it was.
  const symbols = slotsOf(disassemble(join(built, "named.wasm"), binaryen));
  const slots = slotsOf(forms);
  if (slots.length !== symbols.length) stop("The optimiser changed the table.");
  slots.forEach((name, index) => {
    const part = code.get(name) ?? stop(`The table holds the import ${name}.`);
    // Binaryen adds a number to the second function of one name.
    const symbol = symbols[index]?.slice(1) ?? "";
    need(part, linked.get(symbol) ?? linked.get(symbol.replace(/_\d+$/, "")) ?? everyone);
    part.slots.push(index + 1);
  });

  const chunks = readMap(built, "core").chunks.filter(({ name }) => !name.includes(":(.bss"));
  /** @type {Data[]} */
  const data = chunks.map(({ name, address, size }, index) => ({
    users: linked.get(name) ?? everyone,
    bytes: size,
    callees: [],
    name,
    start: address,
    // With its padding, so that neighbours join into one segment.
    end: chunks[index + 1]?.address ?? address + size,
  }));
  return { code: [...code.values()].filter(({ users }) => users !== 0n), data };
}

/**
 * Blanks the text that nothing reads at run time: the names of types and parameters, and Embind's
 * signatures.
 * @param {string} memory @param {Data[]} data
 */
function withoutUnreadText(memory, data) {
  const bytes = Buffer.from(memory, "latin1");
  for (const { name, start, end } of data) {
    const [, called] = /^(\w+)\([\w, ]+\)\0+$/.exec(memory.slice(start, end)) ?? [];
    if (called) bytes.fill(0, start + called.length, end);
    if (/libembind[^/]*:\(\.rodata\.\.L\.str|getGenericSignature|\._ZTS/.test(name))
      bytes.fill(0, start, end);
  }
  return bytes.toString("latin1");
}

/** Joins neighbours into runs. @template Item @param {Item[]} items @param {(a: Item, b: Item) => boolean} adjoin */
function runsOf(items, adjoin) {
  /** @type {Item[][]} */
  const runs = [];
  items.forEach((item, index) => {
    if (index > 0 && adjoin(/** @type {Item} */ (items[index - 1]), item)) runs.at(-1)?.push(item);
    else runs.push([item]);
  });
  return runs;
}

/** The segments that put a piece's functions in the table and its data in memory. @param {Code[]} code @param {Data[]} data @param {string} memory */
function segmentsOf(code, data, memory) {
  const slots = code.flatMap(({ name, slots }) => slots.map((slot) => ({ name, slot })));
  slots.sort((a, b) => a.slot - b.slot);
  return [
    ...runsOf(slots, (a, b) => a.slot + 1 === b.slot).map(
      (run) => `(elem (i32.const ${run[0]?.slot}) ${run.map(({ name }) => name).join(" ")})`,
    ),
    ...runsOf(data, (a, b) => a.end === b.start).flatMap((run) =>
      dataForms(memory, run[0]?.start ?? 0, run.at(-1)?.end ?? 0),
    ),
  ];
}

/** Control characters, which compress well among small numbers and which Emscripten never uses. @param {number} index */
const linkName = (index) =>
  Array.from(
    index.toString(32),
    (digit) => `\\${Number.parseInt(digit, 32).toString(16).padStart(2, "0")}`,
  ).join("");

/** As bindings/js/base/module.ts names a piece. @param {number} index */
const pieceName = (index) =>
  Buffer.from(String.fromCharCode(index)).toString("hex").replace(/../g, "\\$&");

/** How a piece would import each thing that the module declares. @param {import("./wasm-text.mjs").Forms} forms */
function declarationsOf(forms) {
  const declarations = [
    ...forms("import").map((form) => form.slice(form.indexOf("(", 1), -1)),
    ...forms("func").map((form) => `${form.slice(0, form.indexOf("\n"))})`),
    ...forms("global").map((form) => form.replace(/ \(\w+\.const [^)]*\)/, "")),
    ...forms("tag"),
  ];
  return new Map(declarations.map((form) => [nameIn(form), form]));
}

/**
 * The first module is the runtime, which Emscripten's loader starts.
 * @param {string} built @param {string[]} units @param {string[][]} apps @param {{ binaryen: string }} toolchain
 */
export function splitModule(built, units, apps, { binaryen }) {
  const forms = disassemble(join(built, "core.wasm"), binaryen);
  const { code, data } = findParts(built, units, apps, forms, binaryen);
  const memory = withoutUnreadText(initialMemory(forms, data.at(-1)?.end ?? 0), data);
  const declarations = declarationsOf(forms);
  const shared = [...forms("memory"), ...forms("table")];

  const groups = groupByUsers([...code, ...data]);
  const homes = new Map(
    code.map(({ name, users }) => [name, groups.findIndex((group) => group.users === users)]),
  );
  /** For each piece, what others import from it. An import names the piece and its place in this list. */
  const offered = groups.map(() => /** @type {string[]} */ ([]));
  const linkTo = (/** @type {string} */ declaration) => {
    const [kind, name = ""] = declaration.replace(/[()]/g, "").split(" ", 2);
    const home = (kind === "func" && homes.get(name)) || 0;
    const list = offered[home] ?? [];
    if (!list.includes(`${kind} ${name}`)) list.push(`${kind} ${name}`);
    const place = list.indexOf(`${kind} ${name}`);
    return {
      home,
      place,
      form: `(import "${pieceName(home)}" "${linkName(place)}" ${declaration})`,
    };
  };
  const pieces = groups.map(({ users }, index) => {
    const own = code.filter((part) => part.users === users);
    const bodies = own.map(({ form }) => form);
    const names = new Set(own.map(({ name }) => name));
    const uses = /\((?:call|global\.[gs]et|throw|catch) (\$[^\s()]+)/g;
    const foreign = new Set(Array.from(bodies.join().matchAll(uses), ([, name = ""]) => name));
    const needed = [...declarations].flatMap(([name, declaration]) =>
      foreign.has(name) && !names.has(name) ? declaration : [],
    );
    const head =
      index === 0
        ? [...forms("import"), ...shared, ...forms("global"), ...forms("tag"), ...forms("export")]
        : [...shared, ...needed]
            .map(linkTo)
            .sort((a, b) => a.home - b.home || a.place - b.place)
            .map(({ form }) => form);
    const ownData = data.filter((part) => part.users === users);
    return {
      users,
      forms: [...forms("type"), ...head, ...segmentsOf(own, ownData, memory), ...bodies],
    };
  });
  offered.forEach((list, home) => {
    pieces[home]?.forms.push(...list.map((key, place) => `(export "${linkName(place)}" (${key}))`));
  });

  const folder = join(built, "pieces");
  mkdirSync(folder, { recursive: true });
  return {
    modules: pieces.map((piece, index) =>
      assemble(piece.forms, join(folder, `${index}.wasm`), binaryen),
    ),
    // Those that every app with this unit has, which is closed under calls.
    piecesOf: (/** @type {string} */ unit) => {
      const own = usersOf(apps, unit);
      return pieces.flatMap(({ users }, index) =>
        index > 0 && (users & own) === own ? [index] : [],
      );
    },
  };
}
