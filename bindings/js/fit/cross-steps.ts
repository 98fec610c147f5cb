// What CV+ and jackknife+ share as engines: they bring their own calibration.
import { refuse } from "../base/error.js";
import type { Fields } from "../base/inputs/fields.js";
import type { RawTable } from "../learners/raw-table.js";
import type { Intervals } from "../sets/intervals.js";
import { bandSteps } from "./band-engine.js";
import type { RegressionEngine } from "./engine.js";

export function refuseConditions({ groups, weights }: Fields): void {
  for (const [field, value] of Object.entries({ groups, weights })) {
    if (value !== undefined)
      refuse(field, 'cannot be used with method "cv+" or "jackknife+"', value);
  }
}

export function requireRows(rows: number, least: number, reason: string): void {
  if (rows < least) refuse("features", `must have at least ${least} rows, ${reason}`, rows);
}

/** Backtests calibrate the distance from the centers, as split conformal does. */
export function crossSteps(
  centers: (table: RawTable) => Float64Array,
  intervals: (table: RawTable, alpha: number) => Intervals,
): Pick<RegressionEngine, "calibrate" | "openCalibration" | "predict" | "score" | "centers"> {
  const steps = bandSteps((table) => {
    const values = centers(table);
    return { centers: values, lower: values, upper: values, scales: values.map(() => 1) };
  });
  return {
    ...steps,
    predict(table, [, ...later], conditions, alpha) {
      refuseConditions({ ...conditions });
      return [
        intervals(table, alpha),
        ...(later.length > 0 ? steps.predict(table, later, {}, alpha) : []),
      ];
    },
    score: (table, y) => centers(table).map((center, row) => Math.abs(y[row] - center)),
  };
}
