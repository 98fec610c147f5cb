import { CQR, memoryUsage, SplitConformal } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";
import { seeded, times } from "../../support/random.js";

const random = seeded(3);
const numbers = (count) => Float64Array.from(times(count, random.normal));
const sevens = (count) => ({
  lower: new Float64Array(count).fill(7),
  upper: new Float64Array(count).fill(7),
});
const split = SplitConformal.calibrate({ predictions: numbers(99), y: numbers(99) });

test.each([0, 1, 7, 70_001])("%d rows fill the caller's arrays as they would new ones", (rows) => {
  const cqr = CQR.calibrate({ lower: numbers(99), upper: numbers(99), y: numbers(99) });
  for (const [model, data] of [
    [split, { predictions: numbers(rows) }],
    [cqr, { lower: numbers(rows), upper: numbers(rows) }],
  ]) {
    const out = sevens(rows);
    const filled = model.predict(data, { alpha: 0.5, out });
    const made = model.predict(data, { alpha: 0.5 });
    expect(filled.lower).toBe(out.lower);
    expect(filled.upper).toBe(out.upper);
    expect(filled.alpha).toBe(0.5);
    for (const part of ["lower", "upper", "empty"])
      expect(filled[part].findIndex((value, row) => value !== made[part][row])).toBe(-1);
  }
});

test("neighbouring parts of one buffer may hold the input and both bounds", () => {
  const all = Float64Array.of(5, 0, 0, 9);
  const model = SplitConformal.calibrate({ predictions: [0], y: [2] }, { alpha: 0.5 });
  const out = { lower: all.subarray(1, 2), upper: all.subarray(2, 3) };
  model.predict({ predictions: all.subarray(0, 1) }, { out });
  expect([...all]).toEqual([5, 3, 7, 9]);
});

test("arrays of another kind or length, or that share memory, are refused", () => {
  const predictions = numbers(4);
  const { lower, upper } = sevens(4);
  const five = new Float64Array(5);
  const refused = (out, message, data = { predictions }) =>
    expectRefusal(() => split.predict(data, { out }), message);
  refused(null, "out: must be an object");
  refused({ lower }, "out.upper: must be a Float64Array, got undefined");
  refused({ lower, uper: upper }, "Did you mean upper?");
  refused({ lower: new Float32Array(4), upper }, "out.lower: must be a Float64Array");
  refused({ lower, upper: [0, 0, 0, 0] }, "out.upper: must be a Float64Array");
  refused({ lower, upper: five }, "out.upper: must have length 4, to match predictions, got 5");
  refused({ lower: predictions, upper }, "out.lower: must not share memory with predictions");
  refused({ lower, upper }, "out.upper: must not share memory with predictions", {
    predictions: { data: upper, dims: [4] },
  });
  class Tensor {
    dims = [4];
    get data() {
      return upper;
    }
  }
  class Batch {
    get predictions() {
      return new Tensor();
    }
  }
  refused({ lower, upper }, "out.upper: must not share memory with predictions", new Batch());
  refused(
    { lower: five.subarray(1), upper: five.subarray(0, 4) },
    "out.upper: must not share memory with out.lower",
  );
  expect({ lower, upper }).toEqual(sevens(4));
});

test("a bad last row leaves the arrays as they were", () => {
  const predictions = numbers(70_000).fill(NaN, -1);
  const out = sevens(predictions.length);
  const { inUse } = memoryUsage();
  expectRefusal(() => split.predict({ predictions }, { out }), "predictions, row 69999");
  expect(new Set([...out.lower, ...out.upper])).toEqual(new Set([7]));
  expect(memoryUsage().inUse).toBe(inUse);
});
