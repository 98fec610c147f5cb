import type { Fields } from "../base/inputs/fields.js";

const NOTHING: Fields = Object.freeze({});

export function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The fields of an object, and none of anything else. */
export const record = (value: unknown): Fields => (isRecord(value) ? value : NOTHING);

/** Notes one row's label, in a list that is made only once some row has one. */
export function withLabel(
  labels: unknown[] | undefined,
  label: unknown,
  row: number,
  rows: number,
): unknown[] | undefined {
  if (label === undefined) return labels;
  const list = labels ?? new Array(rows);
  list[row] = label;
  return list;
}
