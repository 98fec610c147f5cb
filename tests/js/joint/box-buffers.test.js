import { JointBoxes } from "coverset";
import { expect, test } from "vitest";
import { seeded, times } from "../../support/random.js";

const random = seeded(1);
const rowsOf = (count) => times(count, () => Float64Array.from({ length: 3 }, random.normal));
const sevens = (length) => ({
  lower: new Float64Array(length).fill(7),
  upper: new Float64Array(length).fill(7),
});
const model = JointBoxes.calibrate({ predictions: rowsOf(200), y: rowsOf(200) });
const predictions = rowsOf(9000);

test("boxes fill a caller's arrays with the usual bounds", () => {
  const out = sevens(27_000);
  const boxes = model.predict({ predictions }, { alpha: 0.2, out });
  const usual = model.predict({ predictions }, { alpha: 0.2 });
  expect(boxes.lower).toBe(out.lower);
  expect(out).toEqual({ lower: usual.lower, upper: usual.upper });
});

test("a refusal leaves the arrays as they were", () => {
  const out = sevens(27_003);
  const refused = (last, message) =>
    expect(() => model.predict({ predictions: [...predictions, last] }, { out })).toThrow(message);
  refused([0, NaN, 0], "predictions, row 9000, column 1");
  refused(out.upper.subarray(0, 3), "out.upper: must not share memory with predictions");
  expect(() => model.predict({ predictions }, { out })).toThrow("must have length 27000");
  expect(out).toEqual(sevens(27_003));
});
