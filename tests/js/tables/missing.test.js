import { isMissing } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";

test("gaps are missing, whatever their case and outer spaces", () => {
  const texts = ["", "  ", "NA", " n/a ", "#N/A", "NaN", "NULL", "?", "-"];
  const gaps = [null, undefined, NaN, new Date(NaN), ...texts];
  expect(gaps.filter((cell) => !isMissing(cell))).toEqual([]);
});

test("values and other words are not", () => {
  const cells = [0, Infinity, 0n, false, "false", "0", "-1", new Date(0), "none", "–", "nah"];
  expect(cells.filter(isMissing)).toEqual([]);
});

test("what is no cell is refused", () => {
  expect(expectRefusal(() => isMissing({})).code).toBe("invalid-input");
});
