// Spoils every argument of every public entry point, one part at a time.
import { execFileSync } from "node:child_process";
import * as api from "coverset";
import { describe, expect, test } from "vitest";
import { detached, HOLE, partAt, pathsOf, replaced } from "../support/damage.js";
import { expectRefusal } from "../support/expect.js";
import { runSpecimen, specimens } from "../support/specimens.js";

const NEVER_NUMBERS = [NaN, null, "0.5x", [[{}]], {}, Symbol("s"), () => 1];
const ODD_VALUES = [
  HOLE,
  true,
  "",
  "__proto__",
  0,
  -1,
  0.5,
  1e9,
  1e308,
  5e-324,
  Infinity,
  -Infinity,
  2n,
  [],
  Object.create(null),
];

function spoilings(part) {
  const values = [...NEVER_NUMBERS, ...ODD_VALUES];
  if (Array.isArray(part) || ArrayBuffer.isView(part)) {
    values.push(
      part.slice(1),
      [...part, part[0]],
      [part],
      detached(part.length),
      new BigInt64Array(part.length),
      new DataView(new ArrayBuffer(8)),
      new Array(part.length),
      new Array(2 ** 32 - 1),
    );
  }
  if (typeof part === "function") {
    values.push(
      () => JSON.parse("{"),
      () => NaN,
      () => null,
      () => [1],
      async () => 1,
    );
  }
  return values;
}

/** Calls `check(changed arguments, path, old part)` for each part of either argument list. */
function forEachPart(specimen, check) {
  for (const list of ["makeArgs", "useArgs"]) {
    for (const path of pathsOf(specimen[list])) {
      const change = (value) => ({ [list]: replaced(specimen[list], path, value) });
      check(change, `${list}.${path.join(".")}`, partAt(specimen[list], path));
    }
  }
}

// In a table, a missing or text cell is ordinary; a label may be any string.
const TAKES_TEXT_OR_GAPS = /features|groups?\b|classes|treat|folds|clusters/;

describe.each(specimens)("$name", (specimen) => {
  test("gives a result without NaN or a CoversetError, and is left unharmed", () => {
    const expected = runSpecimen(api, specimen);
    const { inUse } = api.memoryUsage();
    const faults = [];
    forEachPart(specimen, (change, where, part) => {
      for (const [index, value] of spoilings(part).entries()) {
        try {
          const text = JSON.stringify(runSpecimen(api, specimen, change(value)));
          const mustRefuse =
            typeof part === "number" &&
            index < NEVER_NUMBERS.length &&
            !(TAKES_TEXT_OR_GAPS.test(where) && index < 3) &&
            !specimen.lenient?.test(where);
          if (mustRefuse) faults.push(`${where} #${index} was accepted`);
          if (text?.includes("number NaN")) faults.push(`${where} #${index} gave NaN`);
        } catch (error) {
          const clear = error instanceof api.CoversetError && error.code !== "internal";
          if (!clear) faults.push(`${where} #${index} threw ${error}`);
        }
      }
    });
    expect(faults).toEqual([]);
    expect(runSpecimen(api, specimen)).toEqual(expected);
    expect(api.memoryUsage().inUse).toBe(inUse);
  });

  if (
    pathsOf([specimen.makeArgs, specimen.useArgs]).some(
      (path) => typeof partAt([specimen.makeArgs, specimen.useArgs], path) === "function",
    )
  ) {
    test("lets a callback call back into the library", () => {
      const expected = runSpecimen(api, specimen);
      forEachPart(specimen, (change, _, callback) => {
        if (typeof callback !== "function") return;
        const reentrant = (...args) => {
          runSpecimen(api, specimen);
          expectRefusal(() => api.ScoreConformal.calibrate({ scores: [NaN] }));
          return callback(...args);
        };
        expect(runSpecimen(api, specimen, change(reentrant))).toEqual(expected);
      });
    });
  }

  const made = specimen.make?.(api, ...specimen.makeArgs);
  made?.dispose?.();
  if (made?.dispose && !specimen.outlivesDispose) {
    test("is refused after dispose, which may be repeated", () => {
      expect(expectRefusal(() => runSpecimen(api, specimen, { object: made })).code).toBe(
        "disposed",
      );
    });
  }
});

test("running out of WebAssembly memory is an error that leaves the module working", () => {
  const program = `
    import { ScoreConformal, memoryUsage } from "coverset";
    const small = () => ScoreConformal.calibrate({ scores: [1, 2, 3] }, { alpha: 0.5 }).threshold();
    const before = [small(), memoryUsage().inUse];
    const codes = [3e6, 9e6].map((rows) => {
      try { ScoreConformal.calibrate({ scores: new Float64Array(rows) }).threshold(); } catch (error) { return error.code; }
    });
    console.log(JSON.stringify([codes, before, [small(), memoryUsage().inUse]]));`;
  const flags = ["--wasm-max-mem-pages=640", "--input-type=module"];
  const [codes, before, after] = JSON.parse(execFileSync("node", flags, { input: program }));
  expect(codes).toEqual(["out-of-memory", "out-of-memory"]);
  expect(after).toEqual(before);
});
