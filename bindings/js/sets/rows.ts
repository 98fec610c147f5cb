// Results as flat objects, one for each mark of a chart.
import { checkLimit } from "../base/inputs/limits.js";

/** What every object from a set's `toRows` has. */
export interface SetRow {
  /** The index of the set, which is that of your input row. */
  row: number;
  /** The set holds nothing. It still has one object, with null in place of its values. */
  empty: boolean;
}

/** A stretch of the line. Charts and JSON cannot place an infinity, so an open end is null. */
export interface IntervalRow extends SetRow {
  lower: number | null;
  upper: number | null;
  /** One end or both are infinite. */
  unbounded: boolean;
}

/** @internal */
export const finiteOrNull = (value: number): number | null =>
  Number.isFinite(value) ? value : null;

/** @internal Without ends, the row of an empty set. */
export function intervalRow(row: number, lower?: number, upper?: number): IntervalRow {
  return {
    row,
    lower: finiteOrNull(lower ?? NaN),
    upper: finiteOrNull(upper ?? NaN),
    empty: lower === undefined,
    unbounded: lower === -Infinity || upper === Infinity,
  };
}

/** @internal Joins the objects of every item. Each item is known to give at least `least`. */
export function listRows<Item, Row>(
  items: { length: number; at(index: number): Item },
  rowsOf: (item: Item, row: number) => Row[],
  least = 1,
): Row[] {
  const rows: Row[] = [];
  for (let row = 0; row < items.length; row++) {
    checkLimit("toRows", "listedRows", rows.length + (items.length - row) * least);
    for (const made of rowsOf(items.at(row), row)) rows.push(made);
  }
  return rows;
}
