import { execFileSync } from "node:child_process";
import {
  ConformalClassifier,
  CTI,
  Intervals,
  limits,
  memoryUsage,
  ScoreConformal,
  SplitConformal,
} from "coverset";
import { expect, test } from "vitest";
import { expectRefusal } from "../../support/expect.js";

const expectTooLarge = (call, part) => expect(expectRefusal(call, part).code).toBe("too-large");

test("the cache of calibrations is bounded by bytes, and one that was pushed out still answers", () => {
  const before = memoryUsage().inUse;
  const models = [1, 2, 3, 4, 5].map((score) =>
    ScoreConformal.calibrate({ scores: new Float64Array(3e6 - 1).fill(score) }),
  );
  for (const [i, model] of [...models.entries(), ...models.entries()])
    expect([...model.pValues({ scores: [i + 1, i + 1.5] })]).toEqual([1, 1 / 3e6]);
  expect(memoryUsage().inUse - before).toBeLessThan(66e6);
});

test("the cache is given up when memory is short", () => {
  // Of 42 MB, the cache takes 19. The last job needs 27 of its own.
  const program = `
    import { ScoreConformal, memoryUsage } from "coverset";
    const of = (rows) => ScoreConformal.calibrate({ scores: new Float64Array(rows).fill(7) });
    const kept = Array.from({ length: 12 }, () => of(2e5));
    for (const model of kept) model.pValues({ scores: [0] });
    const held = memoryUsage().inUse > 19e6;
    console.log(JSON.stringify([held, of(1.7e6).threshold(), kept[11].pValues({ scores: [0] })[0]]));`;
  const flags = ["--wasm-max-mem-pages=640", "--input-type=module"];
  expect(JSON.parse(execFileSync("node", flags, { input: program }))).toEqual([true, 7, 1]);
});

test("sets in pieces keep their rows when they leave WebAssembly memory a run at a time", () => {
  const mean = Float64Array.from({ length: 50_000 }, (_, row) => row);
  const model = CTI.calibrate(
    { distribution: { family: "normal", mean: [0], sd: 1 }, y: [0.25] },
    { alpha: 0.5 },
  );
  const regions = model.predict({ distribution: { family: "normal", mean, sd: 1 } });
  expect(regions.contains(mean).every(Boolean)).toBe(true);
  expect(regions.at(-1)[0][1]).toBeCloseTo(49_999.25, 6);
});

test("what cannot be held is refused as too large", () => {
  const zeros = new Float64Array(limits.weightedRows + 1);
  expectTooLarge(
    () => ScoreConformal.calibrate({ scores: zeros, weights: zeros }),
    "weighted rows",
  );
  const listed = zeros.subarray(0, limits.listedRows + 1);
  expectTooLarge(
    () => JSON.stringify(Intervals.from({ lower: listed, upper: listed })),
    "listed rows",
  );
  const model = ConformalClassifier.calibrate({ probabilities: [[1]], y: [0] });
  expectTooLarge(
    () => model.pValues({ probabilities: { data: listed, dims: [listed.length, 1] } }),
    "listed rows",
  );
});

test("a save that no string could hold is refused before it is written", () => {
  const zeros = new Float64Array(26e6);
  const model = SplitConformal.calibrate(
    { predictions: zeros, y: zeros },
    { sides: "equal-tailed" },
  );
  expectTooLarge(() => JSON.stringify(model), "characters");
});
