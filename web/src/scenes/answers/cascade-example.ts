import { asExamples, type Cities, costsOf } from "../../demos/answers/cascade";
import type { Setup } from "../../demos/answers/data";
import { type Example, PERCENT } from "../../ui/code";

export const cascadeExample = (setup: Setup, { known, heldOut }: Cities): Example => ({
  data: () => ({ examples: asExamples(known), questions: asExamples(heldOut) }),
  code: `import { Cascade } from "coverset";

// Each example and question is { stages: [small, large], truth }.
const { examples, questions } = data();
const options = { costs: [${costsOf(setup).join(", ")}], deferCost: ${setup.deferCost}, maxError: ${setup.maxError} };
const cascade = Cascade.calibrate(examples, options);

let [answered, total] = [0, 0];
for (const { stages } of questions) {
  // In an app, each of these functions calls its model.
  const { action, cost } = await cascade.run([() => stages[0], () => stages[1]]);
  answered += action === "answer" ? 1 : 0;
  total += cost + (action === "defer" ? options.deferCost : 0);
}

${PERCENT}
console.log("Answered:", percent(answered / questions.length));
console.log("Mean cost:", (total / questions.length).toFixed(1));`,
});
