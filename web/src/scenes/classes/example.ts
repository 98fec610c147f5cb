import type { Photos, Setup } from "../../demos/classes/data";
import { type Example, PERCENT } from "../../ui/code";

export const example = (
  { alpha, score, promise }: Setup,
  known: Photos,
  heldOut: Photos,
): Example => ({
  data: () => ({ ...known, newProbabilities: heldOut.probabilities, newY: heldOut.y }),
  code: `import { ConformalClassifier, evaluate, reliabilityCurve, VennAbers } from "coverset";

const { probabilities, y, newProbabilities, newY } = data();
const classes = ["cat", "dog", "fox"];
const model = ConformalClassifier.calibrate(
  { probabilities, y },
  { classes, alpha: ${alpha}, score: "${score}", byClass: ${promise === "class"} },
);
const sets = model.predict({ probabilities: newProbabilities });
const { coverage, meanSize } = evaluate(sets, newY);

const mended = VennAbers.calibrate({ probabilities, y }, { classes })
  .predict({ probabilities: newProbabilities });
const curve = reliabilityCurve({ probabilities: mended.probability, y: newY }, { classes });

${PERCENT}
console.log("Held-out coverage:", percent(coverage));
console.log("Mean set size:", meanSize.toPrecision(3));
console.log("Calibration error after Venn-Abers:", percent(curve.expectedCalibrationError));`,
});
