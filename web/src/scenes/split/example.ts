import type { Rows } from "../../demos/split/data";
import { type Example, PERCENT } from "../../ui/code";

export const example = (alpha: number, { predictions, y }: Rows, heldOut: Rows): Example => ({
  data: () => ({ predictions, y, newPredictions: heldOut.predictions, newY: heldOut.y }),
  code: `import { SplitConformal, evaluate } from "coverset";

const { predictions, y, newPredictions, newY } = data();
const model = SplitConformal.calibrate(
  { predictions, y },
  { alpha: ${alpha} },
);
const band = model.predict({
  predictions: newPredictions,
});
const { coverage, meanSize } = evaluate(band, newY);

${PERCENT}
console.log("Held-out coverage:", percent(coverage));
console.log("Band: ±", (meanSize / 2).toPrecision(3));`,
});
