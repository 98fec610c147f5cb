import type { Sample } from "../../demos/shapes/data";
import { type Example, PERCENT } from "../../ui/code";

export const example = (alpha: number, { distribution, y }: Sample, heldOut: Sample): Example => ({
  data: () => ({ distribution, y, newDistribution: heldOut.distribution, newY: heldOut.y }),
  code: `import { CTI, evaluate } from "coverset";

// A distribution is { family: "mixture", weights, means, sds }, with a row for each example.
const { distribution, y, newDistribution, newY } = data();
const model = CTI.calibrate({ distribution, y }, { alpha: ${alpha} });
const regions = model.predict({ distribution: newDistribution });
const { coverage, meanSize } = evaluate(regions, newY);

${PERCENT}
console.log("CTI:", percent(coverage), "at a mean length of", meanSize.toPrecision(3));
console.log("The first row's pieces:", regions.at(0));`,
});
