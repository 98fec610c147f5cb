import { Cascade } from "coverset";
import { describe, expect, test } from "vitest";
import { mean, seeded } from "../support/random.js";
import { hasData, readCsv } from "../support/real-data.js";

const OPTIONS = { costs: [0, 1, 16.7], deferCost: 50, maxError: 0.1, delta: 0.05 };

/** Every question, with the most likely answer of each model. */
function mmlu(ending) {
  const files = ["llama31_8b", "gpt4o_mini", "gpt4o"].map((name) =>
    readCsv(`mmlu_${name}${ending}.csv`),
  );
  const topOf = (row) =>
    [..."ABCD"]
      .map((answer) => ({ answer, probability: row[`p_${answer}`] }))
      .reduce((a, b) => (b.probability > a.probability ? b : a));
  return files[0].map(({ label }, i) => ({
    stages: files.map((rows) => [topOf(rows[i])]),
    truth: label,
  }));
}

/** The first `checked` splits are also tried on the whole file, whose error is the true one. */
function overSplits(examples, splits, checked) {
  const random = seeded(0);
  const gives = ({ action }) => action === "answer";
  const [shares, costs, broken] = [[], [], []];
  for (let split = 0; split < splits; split++) {
    const shuffled = random.shuffled(examples);
    const cascade = Cascade.calibrate(shuffled.slice(0, 1000), OPTIONS);
    const heldOut = shuffled.slice(1000, 2000).map(({ stages }) => cascade.decide(stages));
    shares.push(heldOut.filter(gives).length / heldOut.length);
    costs.push(mean(heldOut.map((one) => one.cost + (gives(one) ? 0 : OPTIONS.deferCost))));
    if (split >= checked) continue;
    let [answered, wrong] = [0, 0];
    for (const { stages, truth } of examples) {
      const decision = cascade.decide(stages);
      answered += Number(gives(decision));
      wrong += Number(gives(decision) && decision.answer !== truth);
    }
    broken.push(Number(wrong > 0.1 * answered));
  }
  return { share: mean(shares), cost: mean(costs), broken: mean(broken) };
}

describe.skipIf(!hasData)("a cascade of Llama 8B, GPT-4o mini and GPT-4o", () => {
  test("answers at least 78% at a mean cost of at most 20.5", async ({ annotate }) => {
    const found = overSplits(mmlu(""), 600, 200);
    await annotate(JSON.stringify(found));
    expect(found.share).toBeGreaterThanOrEqual(0.78);
    expect(found.cost).toBeLessThanOrEqual(20.5);
    expect(found.broken).toBeLessThanOrEqual(0.05);
  });

  test("keeps its promise after reasoning, where most confidences tie", async ({ annotate }) => {
    const found = overSplits(mmlu("_thinking"), 100, 100);
    await annotate(JSON.stringify(found));
    expect(found.broken).toBeLessThanOrEqual(0.05);
    expect(found.cost).toBeLessThan(25);
  });
});
