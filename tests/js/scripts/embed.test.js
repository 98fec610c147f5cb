import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { embed } from "../../../scripts/lib/embed.mjs";
import { times } from "../../support/random.js";

const built = fileURLToPath(new URL("../../../build/wasm", import.meta.url));
const leb = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...leb(n >> 7)]);
const sized = (bytes) => [...leb(bytes.length), ...bytes];

/** A module whose `f(i)` leaves 140 nested blocks by the i-th label, and returns that label. */
function jumpTable(labels) {
  const [BLOCK, END, LOCAL, TABLE, CONSTANT, RETURN] = [2, 11, 32, 14, 65, 15];
  const body = [
    [0],
    ...times(140, () => [BLOCK, 64]),
    [LOCAL, 0, TABLE, labels.length - 1, ...labels.flatMap(leb)],
    ...times(140, (label) => [END, CONSTANT, (label & 127) | 128, label >> 7, RETURN]),
    [END],
  ];
  const sections = [
    [0, 97, 115, 109, 1, 0, 0, 0],
    [1, ...sized([1, 96, 1, 127, 1, 127])],
    [3, ...sized([1, 0])],
    [7, ...sized([1, 1, 102, 0, 0])],
    [10, ...sized([1, ...sized(body.flat())])],
  ];
  return Buffer.from(sections.flat());
}

test("jump tables with labels of two bytes survive packing", () => {
  const tables = [
    [1, 2, 3],
    [130, 131, 2],
    [130, 131, 132, 32, 1],
  ];
  const modules = tables.map(jumpTable);
  const { decoder, texts } = embed(modules, built);
  const compile = new Function(`${decoder.replace("export ", "")}; return compile;`)();
  tables.forEach((labels, index) => {
    const { f } = new WebAssembly.Instance(compile(modules[index].length, ...texts[index])).exports;
    expect(labels.map((_, i) => f(i))).toEqual(labels);
  });
});
