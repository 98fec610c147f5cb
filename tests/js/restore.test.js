import { readFileSync } from "node:fs";
import * as api from "coverset";
import { describe, expect, test } from "vitest";
import { expectRefusal } from "../support/expect.js";
import { runSpecimen, saveSpecimen, specimens } from "../support/specimens.js";

const classes = Object.entries(api).filter(([, exported]) => Object.hasOwn(exported, "kind"));
const saves = specimens
  .map((specimen) => ({ specimen, saved: saveSpecimen(api, specimen) }))
  .filter(({ saved }) => saved);

describe.each(classes)("%s.restore", (_, Class) => {
  test("opens its own saves, as text or as objects", () => {
    const own = saves.filter(({ saved }) => saved.kind === Class.kind);
    expect(own).not.toEqual([]);
    for (const { specimen, saved } of own) {
      const expected = runSpecimen(api, specimen);
      for (const object of [Class.restore(saved), Class.restore(JSON.stringify(saved))]) {
        expect(object).toBeInstanceOf(Class);
        expect(runSpecimen(api, specimen, { object })).toEqual(expected);
      }
    }
  });

  test("refuses every other kind, and names both", () => {
    for (const { saved } of saves.filter(({ saved }) => saved.kind !== Class.kind)) {
      const { code, message } = expectRefusal(() => Class.restore(saved));
      expect(code).toBe("corrupt-save");
      expect(message.match(/\w+/g)).toEqual(expect.arrayContaining([Class.kind, saved.kind]));
    }
  });
});

test("the type test has every class", () => {
  const types = readFileSync(new URL("../types/restore.ts", import.meta.url), "utf8");
  const names = classes.map(([name]) => name);
  expect(names.filter((name) => !types.includes(`api.${name}.restore(`))).toEqual([]);
});
