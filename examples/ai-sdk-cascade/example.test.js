import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Cascade } from "coverset";
import { mean, seeded, times } from "../../tests/support/random.js";
import { startStages } from "./stages.js";
import { GOAL, QUESTIONS, readJson } from "./task.js";

const { rows } = readJson("recorded.data.json");
const examples = rows.map(({ stages, truth }) => ({ stages, truth }));
const node = (file) => execFileSync("node", [file], { encoding: "utf8" });

test("the saved cascade answers with each live model, and defers what neither knows", () => {
  assert.match(node("calibrate.js"), /at most 10%/);
  assert.match(node("main.js"), /Japan, says \S*135M.*Nigeria, says \S*360M.*Dosso: ask a person/s);
});

test("the recording is what the models give", async () => {
  assert.deepEqual(
    rows.map(({ city, truth }) => ({ city, truth })),
    QUESTIONS,
  );
  const gaps = [];
  for (const [stage, ask] of (await startStages()).entries()) {
    for (const { city, stages } of rows.filter((_, row) => row % 80 === 0)) {
      const live = await ask(city);
      for (const { answer, probability } of stages[stage].slice(0, 1)) {
        const same = live.find((candidate) => candidate.answer === answer);
        gaps.push(Math.abs(probability - (same?.probability ?? 0)));
      }
    }
  }
  // Quantized arithmetic differs a little between processors.
  assert.ok(gaps.length >= 15 && mean(gaps) < 0.04, `the mean gap is ${mean(gaps)}`);
});

test("a cascade of the two keeps its promise", (context) => {
  const random = seeded(0);
  const runs = times(300, () => {
    // Drawn with replacement, so that the error over all the cities is the true one.
    const drawn = times(500, () => examples[random.below(examples.length)]);
    const cascade = Cascade.calibrate(drawn, GOAL);
    const given = examples
      .map(({ stages, truth }) => ({ ...cascade.decide(stages), truth }))
      .filter(({ action }) => action === "answer");
    const wrong = given.filter(({ answer, truth }) => answer !== truth);
    return { share: given.length / examples.length, broken: wrong.length > 0.1 * given.length };
  });
  const share = mean(runs.map((run) => run.share));
  const broken = mean(runs.map((run) => Number(run.broken)));
  context.diagnostic(`answered ${share}, over the limit in ${broken}`);
  assert.ok(broken <= 0.05 + 3 * Math.sqrt((0.05 * 0.95) / runs.length));
  assert.ok(share > 0.4);
});
