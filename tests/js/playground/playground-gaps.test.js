import { expect, test } from "vitest";
import { lacksLabel, lacksValue } from "../../../workbench/table/gaps";

test.each([
  ["", true, true],
  [" #N/A ", true, true],
  ["-", true, true],
  [" – ", true, true],
  [" None", true, false],
  ["–5", false, false],
  ["––", false, false],
  ["none left", false, false],
])("%j lacks a value: %s, and a label: %s", (cell, value, label) => {
  expect([lacksValue(cell), lacksLabel(cell)]).toEqual([value, label]);
});
