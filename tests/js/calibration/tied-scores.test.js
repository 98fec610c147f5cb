// In a file of its own, because reserved memory never shrinks.
import { limits, memoryUsage, ScoreConformal } from "coverset";
import { expect, test } from "vitest";

const ROWS = 3_999_999;
const RANK = 3_600_000;
const HEAP_LIMIT = 2 ** 31;

test("ties at the threshold leave room for the most rows that are allowed", () => {
  const groups = new Int32Array(ROWS);
  for (const [zeros, threshold] of [
    [RANK, 0],
    [RANK - 1, 1],
  ]) {
    const scores = new Float64Array(ROWS).fill(1, zeros);
    expect(ScoreConformal.calibrate({ scores }).threshold()).toBe(threshold);
    expect(ScoreConformal.calibrate({ scores, groups }).threshold({ group: 0 })).toBe(threshold);
  }
  expect(memoryUsage().reserved / ROWS).toBeLessThan(HEAP_LIMIT / limits.rows);
});
