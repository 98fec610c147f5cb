import { readFileSync } from "node:fs";
import * as api from "coverset";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HOLE, partAt, pathsOf, replaced } from "../support/damage.js";
import { runSpecimen, saveSpecimen, specimens } from "../support/specimens.js";

const [released, second, current] = [1, 2, 3].map((version) =>
  JSON.parse(readFileSync(new URL(`fixtures/format-${version}.json`, import.meta.url), "utf8")),
);
const saves = specimens
  .map((specimen) => ({ ...specimen, saved: saveSpecimen(api, specimen) }))
  .filter(({ saved }) => saved);

/** Where a set of format 1 was empty by a draw, it now has the most likely label. */
const GAINED_TOP = { fitClassification: (old) => ({ ...old, sets: old.sets.with(0, ["x"]) }) };

/** The tickets of format 1 had none. */
const withoutStamps = (result) =>
  JSON.parse(JSON.stringify(result), (key, value) => (key === "stamp" ? undefined : value));

/** The format's checksum, so that a damaged state reaches the checks behind it. */
function sealed(saved) {
  const add = (hash, value) => {
    if (typeof value === "object" && value !== null) {
      const parts = Array.isArray(value)
        ? value
        : Object.keys(value)
            .sort()
            .flatMap((key) => [key, value[key]]);
      return parts.reduce(add, hash + 1) >>> 0;
    }
    const codes = ((typeof value)[0] + value).split("").map((unit) => unit.charCodeAt(0));
    return codes.reduce((sum, code) => Math.imul(sum ^ code, 0x01000193), hash) >>> 0;
  };
  const { kind, state } = JSON.parse(JSON.stringify(saved));
  return { ...saved, state, checksum: add(0x811c9dc5, [kind, state]) };
}

function damagedBytes(base64, { at, bytes, cut }) {
  const buffer = Buffer.from(base64, "base64");
  if (cut) return buffer.subarray(0, (at % (buffer.length + 1)) & ~7).toString("base64");
  Buffer.from(bytes).copy(buffer, (at % (buffer.length + 1)) & ~3);
  return buffer.toString("base64");
}

const asBytes = (Kind, value) => [...new Uint8Array(Kind.of(value).buffer)];
const damage = fc.record({
  part: fc.nat(),
  value: fc.oneof(
    fc.constantFrom(HOLE, null, -1, 0, 1, 2, 1e9, 0.5, true, false, "", [], {}),
    fc.jsonValue({ maxDepth: 1 }),
  ),
  inBytes: fc.boolean(),
  at: fc.nat(),
  cut: fc.constantFrom(false, false, false, true),
  bytes: fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 8 }),
    fc
      .constantFrom(NaN, Infinity, -1, 0, 2, 1e9, 1e300)
      .map((value) => asBytes(Float64Array, value)),
    fc.constantFrom(-1, 0, 1, 7, 2 ** 31 - 1).map((value) => asBytes(Int32Array, value)),
  ),
});

describe.each(saves)("$name", (specimen) => {
  const { saved } = specimen;

  test("restores bit for bit, from today's save and from every format", () => {
    const restored = (save) => runSpecimen(api, specimen, { object: api.restore(save) });
    expect(restored(JSON.stringify(saved))).toEqual(runSpecimen(api, specimen));
    expect(restored(current[specimen.name].saved)).toEqual(current[specimen.name].result);
    // A specimen has no save in a format that is older than it.
    const before = second[specimen.name];
    if (before) expect(restored(before.saved)).toEqual(before.result);
    const kept = released[specimen.name];
    if (!kept) return;
    const gained = GAINED_TOP[specimen.name]?.(kept.result);
    expect(withoutStamps(restored(kept.saved))).toEqual(gained ?? kept.result);
  });

  test("a damaged state under a good checksum works or is refused, and leaks nothing", () => {
    expect(sealed(saved)).toEqual(saved);
    const paths = pathsOf(saved.state).map((path) => ["state", ...path]);
    const arrays = paths.filter(
      (path) => path.at(-1) === "data" && partAt(saved, path.slice(0, -1)).$type !== "number",
    );
    const expected = runSpecimen(api, specimen);
    const property = fc.property(damage, (change) => {
      const inBytes = change.inBytes && arrays.length > 0;
      const path = inBytes
        ? arrays[change.part % arrays.length]
        : paths[change.part % paths.length];
      const damaged = sealed(
        replaced(saved, path, inBytes ? damagedBytes(partAt(saved, path), change) : change.value),
      );
      try {
        runSpecimen(api, specimen, { object: api.restore(damaged) });
      } catch (error) {
        if (!(error instanceof api.CoversetError) || error.code === "internal") throw error;
      }
    });
    const { inUse } = api.memoryUsage();
    fc.assert(property, {
      seed: 1,
      numRuns: Number(process.env.FUZZ_RUNS ?? 300),
      endOnFailure: true,
    });
    expect(api.memoryUsage().inUse).toBe(inUse);
    expect(runSpecimen(api, specimen)).toEqual(expected);
  });
});

test("every save of an older format is still tried", () => {
  const names = saves.map(({ name }) => name);
  expect(Object.keys({ ...released, ...second }).filter((name) => !names.includes(name))).toEqual(
    [],
  );
});

test("every kind that restore knows has a fixture", () => {
  const kinds = Object.values(api).flatMap((exported) =>
    Object.hasOwn(exported, "kind") ? [exported.kind] : [],
  );
  const kept = Object.values(current).map(({ saved }) => saved.kind);
  expect(kinds.filter((kind) => !kept.includes(kind))).toEqual([]);
});
