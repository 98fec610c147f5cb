import type { Readings } from "../../demos/conditional/data";
import { CUTS } from "../../demos/conditional/overlap";
import { type Example, PERCENT } from "../../ui/code";

export const example = (alpha: number, known: Readings, fresh: Readings): Example => ({
  data: () => ({ known, fresh }),
  code: `import { Basis, CQR, SplitConformal, evaluate } from "coverset";

const { known, fresh } = data();
${PERCENT}

const tableOf = ({ groups, sites, x }) =>
  x.map((x, row) => ({ sensor: groups[row], site: sites[row], x }));
const basis = Basis.fit(tableOf(known), { bands: { x: [${CUTS.join(", ")}] } });
const withBasis = (rows) => ({ predictions: rows.predictions, basis: basis.apply(tableOf(rows)) });

for (const [name, method, inputs] of [
  ["Split", SplitConformal, ({ predictions }) => ({ predictions })],
  ["Scaled", SplitConformal, ({ predictions, scales }) => ({ predictions, scales })],
  ["CQR", CQR, ({ lower, upper }) => ({ lower, upper })],
  ["Mondrian", SplitConformal, ({ predictions, groups }) => ({ predictions, groups })],
  ["Basis, one calibration", SplitConformal, withBasis],
]) {
  const model = method.calibrate({ ...inputs(known), y: known.y }, { alpha: ${alpha} });
  const { coverage, meanSize } = evaluate(model.predict(inputs(fresh)), fresh.y);
  console.log(name + ":", percent(coverage), "at a mean width of", meanSize.toPrecision(3));
}`,
});
