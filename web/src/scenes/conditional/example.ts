import type { Outputs } from "../../demos/conditional/data";
import { type Example, PERCENT } from "../../ui/code";

export const example = (alpha: number, known: Outputs, fresh: Outputs): Example => ({
  data: () => ({ known, fresh }),
  code: `import { CQR, SplitConformal, evaluate } from "coverset";

const { known, fresh } = data();
${PERCENT}

for (const [name, method, inputs] of [
  ["Split", SplitConformal, ({ predictions }) => ({ predictions })],
  ["Scaled", SplitConformal, ({ predictions, scales }) => ({ predictions, scales })],
  ["CQR", CQR, ({ lower, upper }) => ({ lower, upper })],
  ["Mondrian", SplitConformal, ({ predictions, groups }) => ({ predictions, groups })],
]) {
  const model = method.calibrate({ ...inputs(known), y: known.y }, { alpha: ${alpha} });
  const { coverage, meanSize } = evaluate(model.predict(inputs(fresh)), fresh.y);
  console.log(name + ":", percent(coverage), "at a mean width of", meanSize.toPrecision(3));
}`,
});
