import type { Photos, Setup } from "../../demos/classes/data";
import { type Example, PERCENT } from "../../ui/code";

export const example = (
  { alpha, score, promise }: Setup,
  known: Photos,
  heldOut: Photos,
): Example => ({
  data: () => ({ ...known, newProbabilities: heldOut.probabilities, newY: heldOut.y }),
  code: `import { ConformalClassifier, evaluate } from "coverset";

const { probabilities, y, newProbabilities, newY } = data();
const model = ConformalClassifier.calibrate(
  { probabilities, y },
  { classes: ["cat", "dog", "fox"], alpha: ${alpha}, score: "${score}", byClass: ${promise === "class"} },
);
const sets = model.predict({ probabilities: newProbabilities });
const { coverage, meanSize } = evaluate(sets, newY);

${PERCENT}
console.log("Held-out coverage:", percent(coverage));
console.log("Mean set size:", meanSize.toPrecision(3));`,
});
