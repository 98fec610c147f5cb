import { asExamples, type divide, type Setup } from "../../demos/answers/data";
import { type Example, PERCENT } from "../../ui/code";

export const example = (
  { rule, maxError, alpha }: Setup,
  { known, heldOut }: ReturnType<typeof divide>,
): Example => ({
  data: () => ({ examples: asExamples(known), questions: asExamples(heldOut) }),
  code: `import { AnswerGate } from "coverset";

// Each example and question is { candidates, truth }.
const { examples, questions } = data();
const gate = AnswerGate.calibrate(examples, { ${rule === "error" ? `maxError: ${maxError}, delta: 0.05` : `alpha: ${alpha}`} });
const given = questions
  .map(({ candidates, truth }) => ({ ...gate.decide(candidates), truth }))
  .filter(({ action }) => action === "answer");
const wrong = given.filter(({ answer, truth }) => answer !== truth);

${PERCENT}
console.log("Answered:", percent(given.length / questions.length));
console.log("Wrong answers:", wrong.length, "of the", given.length, "given");`,
});
