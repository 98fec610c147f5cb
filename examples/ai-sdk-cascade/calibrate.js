// Step 2: turn the collected responses into a saved cascade. It needs no model.
import { writeFileSync } from "node:fs";
import { Cascade } from "coverset";
import { GOAL, MODELS, NOTE, readJson } from "./task.js";

const examples = readJson("recorded.data.json").rows.map(({ stages, truth }) => ({
  stages,
  truth,
}));
const cascade = Cascade.calibrate(examples, { ...GOAL, ...NOTE });
writeFileSync(new URL("cascade.json", import.meta.url), JSON.stringify(cascade));

const percent = (share) => `${Math.round(100 * share)}%`;
const { stages, meanCost } = cascade.summary();
console.log(cascade.promise);
stages.forEach(({ askRate, answerRate }, stage) => {
  console.log(`${MODELS[stage]} is asked ${percent(askRate)}, and answers ${percent(answerRate)}.`);
});
console.log(`A question costs about ${meanCost.toFixed(1)}.`);
