import { refuse } from "../error.js";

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
  /** Rows of a calibration with weights or clusters, which are sorted together. */
  weightedRows: 20_000_000,
  /** Rows of a result that has an array or an object for each. */
  listedRows: 10_000_000,
  /** Numbers in a matrix that is needed whole: what an anomaly score is fitted from, or a slab's. */
  heldValues: 100_000_000,
  /** Characters in the JSON of a save or of sets. V8's longest string has few more. */
  characters: 535_000_000,
});

const LEAST_LIMIT = Math.min(...Object.values(limits));

/** @internal */
export function checkLimit(field: string, what: keyof typeof limits, count: number): void {
  // Looking a limit up by its name shows in a small call.
  if (count > LEAST_LIMIT && count > limits[what]) {
    const unit = what.replace(/[A-Z]/, (capital) => ` ${capital.toLowerCase()}`);
    refuse(
      field,
      `must have at most ${limits[what]} ${unit}, which is the limit`,
      count,
      "too-large",
    );
  }
}
