import { refuse } from "../core/error.js";

/** Input past these sizes is refused before any work is done. */
export const limits = Object.freeze({
  /** Rows in one call. */
  rows: 50_000_000,
  /** Columns of a matrix: classes, tokens, bins or features. */
  columns: 2_000_000,
  /** Numbers in one matrix. */
  values: 250_000_000,
  /** Groups in one calibration; with `byClass`, groups times classes. */
  groups: 2_000_000,
  /** Clusters in one calibration or fit. */
  clusters: 10_000_000,
});

/** @internal */
export function checkLimit(field: string, what: keyof typeof limits, count: number): void {
  if (count > limits[what]) {
    refuse(
      field,
      `must have at most ${limits[what]} ${what}, which is the limit`,
      count,
      "too-large",
    );
  }
}
