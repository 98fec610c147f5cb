// Compiles only while cross-conformal and clustered calls are typed as the docs show them.
import * as api from "coverset";

declare const table: { features: { region: string; age: number }[]; y: number[] };
declare const probabilities: number[][];

export const heldOut: number = api.fitClassification(table, { basis: ["region"] }).calibration.size;
export const none: undefined = api.fitClassification(table, {
  method: "cv+",
  folds: 4,
}).calibration;
export const names: string[] | undefined = api.fitRegression(table, {
  basis: { columns: ["age"], bands: { age: [30, 60] } },
}).basis?.names;
export const labels: api.Label[] = api.CrossClassifier.restore("")
  .predict({ folds: [{ probabilities }] })
  .at(0);
export const clusters: Int32Array = api.ClusteredClassifier.calibrate({
  probabilities,
  y: table.y,
}).classClusters;
// @ts-expect-error A cross-conformal fit takes no delta.
api.fitClassification(table, { method: "cv+", delta: 0.1 });
