// What the methods that call a user's function share.

import { callBack, place, refuse } from "../base/error.js";
import { type Numbers, readVector, type Sized } from "../base/inputs/arrays.js";
import { type Fields, readRange, readWhole, refuseOption } from "../base/inputs/fields.js";
import { limits } from "../base/inputs/limits.js";
import { CONDITIONS } from "../calibration/conditions.js";

export const SEARCH_FIELDS = ["length", "search", "gridSize", ...CONDITIONS];
export const DENSITY_FIELDS = ["logDensity", "normalized", ...SEARCH_FIELDS];

export type Callback = (...args: unknown[]) => unknown;

export function readCallback(data: Fields, field: string): Callback {
  const callback = data[field];
  return typeof callback === "function"
    ? (callback as Callback)
    : refuse(field, "must be a function", callback);
}

/** The number of rows, which a callback cannot tell us. */
export function readRowCount(data: Fields): Sized {
  return { field: "length", length: readWhole(data.length, "length", 0, limits.rows) };
}

export function readWindow(value: unknown): [number, number] {
  const [from, to] = readRange(value ?? null, "search");
  return to - from < Infinity
    ? [from, to]
    : refuseOption("search", "must have a finite width", to - from);
}

/** Calls the user's function on coordinates and a row, for its one number a point. */
export function evaluateAt(
  callback: Callback,
  field: string,
  [xs, ys]: Float64Array[],
  row: number,
): Numbers {
  const points = { field: "the points that it was given", length: xs.length };
  const where = place(field, row);
  const returned = callBack(where, () => (ys ? callback(xs, ys, row) : callback(xs, row)));
  return readVector(returned, `${where}: the result`, points);
}

export function refuseNaN(field: string, row: number, at: readonly number[]): never {
  return refuse(place(field, row), `must give a number at ${at.join(", ")}`, NaN);
}
