import { memoryUsage, TokenSets } from "coverset";
import { expect, test } from "vitest";
import { expectRefusal, reopened } from "../../support/expect.js";
import { seeded, softmax, times } from "../../support/random.js";

const logs = (...weights) => Float32Array.from(weights, Math.log);
const row = logs(1, 8, 4, 2, 0, 5);
const stepsOf = (tokens, group) => tokens.map((token) => ({ logits: row, token, group }));
const nine = stepsOf([1, 1, 1, 1, 1, 1, 5, 2, 3]);

test("keeps the tokens at least as likely as the conformal rank's, ties included", () => {
  const sets = TokenSets.calibrate(nine);
  expect(sets.threshold()).toBeCloseTo(0.9, 6);
  for (const logits of [
    row,
    [...row],
    Float64Array.from(row),
    [row],
    { data: row, dims: [6] },
    { data: row, dims: [1, 1, 6] },
  ]) {
    expect(reopened(sets).predict({ logits }).at(0)).toEqual([1, 5, 2, 3]);
  }
  expect(sets.predict({ logits: row }, { alpha: 0.3 }).at(0)).toEqual([1, 5]);
  expect(sets.predict({ logits: row }, { alpha: 0.05 }).sizes[0]).toBe(6);
  expect([...sets.score(nine)]).toEqual([...sets.scores]);
});

test("agrees with a plain softmax on a large vocabulary", () => {
  const random = seeded(1);
  const draw = () => Float32Array.from({ length: 20_001 }, () => 3 * random.normal());
  const steps = times(19, draw).map((logits) => ({
    logits,
    token: random.pick(softmax([...logits])),
  }));
  const least = steps
    .map(({ logits, token }) => softmax([...logits])[token])
    .sort((a, b) => a - b)[1];
  const logits = draw();
  const expected = softmax([...logits]).flatMap((p, token) => (p >= least ? [token] : []));
  expect(
    TokenSets.calibrate(steps)
      .predict({ logits })
      .at(0)
      .sort((a, b) => a - b),
  ).toEqual(expected);
});

test("holds nothing of a step but its score", () => {
  const buffer = new Float32Array(150_000);
  const collector = TokenSets.collect();
  collector.add({ logits: buffer, token: 0n });
  const before = memoryUsage();
  for (let i = 1; i < 200; i++) {
    buffer[0] = i / 10;
    collector.add({ logits: buffer, token: 0 });
  }
  expect(memoryUsage()).toEqual(before);
  expect(new Set(collector.finish().scores).size).toBe(200);
  expect(JSON.stringify(collector.finish()).length).toBeLessThan(3000);
});

test("a refused step leaves the collector as it was", () => {
  const collector = TokenSets.collect();
  expectRefusal(() => collector.add({ logits: [0, Number.NaN], token: 0 }), "logits", "NaN");
  expectRefusal(() => collector.finish(), "at least 1");
  collector.add(nine[0]);
  expectRefusal(() => collector.add({ logits: row, token: 6 }), "step 1, token", "6");
  expectRefusal(() => collector.add({ logits: [0, 0], token: 0 }), "6 columns");
  expectRefusal(() => collector.add({ ...nine[0], group: "a" }), "group");
  expect(collector.size).toBe(1);
});

test("the logits processor masks each sequence in place, and leaves at least one token", () => {
  const process = TokenSets.calibrate(nine).logitsProcessor({ alpha: 0.3 });
  const tensor = { dims: [2, 6], data: Float32Array.of(...row, ...logs(9, 9, 10, 9, 9, 9)) };
  expect(process([], tensor)).toBe(tensor);
  expect(tensor.data).toEqual(logs(0, 8, 0, 0, 0, 5, 0, 0, 10, 0, 0, 0));
});

test("calibrates each group on its own, and reads each sequence's last position", () => {
  const sets = TokenSets.calibrate([
    ...stepsOf(Array(9).fill(1), "code"),
    ...stepsOf(Array(9).fill(2), "prose"),
  ]);
  const logits = {
    dims: [2, 2, 6],
    data: Float32Array.of(...row.toReversed(), ...row, ...row.toReversed(), ...row),
  };
  expect([...sets.predict({ logits, groups: ["code", "prose"] })]).toEqual([[1], [1, 5, 2]]);
  expectRefusal(() => sets.logitsProcessor(), "group");
});

test("the logits processor undoes the sampling temperature", () => {
  const process = TokenSets.calibrate(nine).logitsProcessor({ temperature: 0.5 });
  const { data } = process([], { dims: [1, 6], data: row.map((logit) => logit / 0.5) });
  expect([...data].map(Number.isFinite)).toEqual([false, true, true, true, false, true]);
});
