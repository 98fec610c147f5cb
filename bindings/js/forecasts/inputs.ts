// What both ways to forecast read alike: options, outcomes with gaps, and tables of long rows.
import { CoversetError, place, refuse } from "../base/error.js";
import {
  checkColumns,
  checkLength,
  copyNumbers,
  type List,
  readList,
  readMatrix,
  readVector,
  type Sized,
} from "../base/inputs/arrays.js";
import {
  type Fields,
  namesOf,
  readBoolean,
  readChoice,
  readFields,
  readRange,
  readShare,
} from "../base/inputs/fields.js";
import { readFrame } from "../base/inputs/frames.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { ArqueroTable, ArrowTable, Matrix, Vector } from "../base/inputs/types.js";
import core from "../generated/forecasts/cones.js";
import type { ConeOptions } from "../generated/types.js";
import { readBandShape } from "../sets/band.js";

/** Numbers in which `null`, `undefined` and NaN are gaps. */
export type Gappy = Vector | readonly (number | null | undefined)[];
/** A row for each forecast and a column for each step. */
export type Outcomes = Matrix | readonly Gappy[];
/** Records or a data frame, with a column for each field. Other columns are ignored. */
export type LongRows = readonly object[] | ArrowTable | ArqueroTable;

export const MOST_STEPS = 10_000;
export const CONE_OPTIONS = ["alpha", "range", "sides", "joint", "sum"];

/** What forecasting tools call our fields. */
const COLUMNS: Readonly<Record<string, string>> = {
  series: "series unique_id",
  time: "time ds date",
  predictions: "predictions prediction forecast yhat",
  y: "y outcome actual",
};

export function readConeOptions(options: Fields, sums = 4): ConeOptions {
  const { Sum } = core();
  return {
    alpha: readShare(options.alpha, "alpha", 0.1),
    shape: readBandShape(options),
    joint: readBoolean(options.joint, "joint", false),
    sum: Sum[readChoice(options.sum, "sum", namesOf(Sum).slice(0, sums))],
  };
}

/** The fields of an object of columns, of records or of a data frame. The first is required. */
export function readColumns(data: unknown, fields: readonly string[]): Fields {
  const records = Array.isArray(data) ? (data as (Fields | undefined)[]) : undefined;
  const frame = readFrame(data, "data");
  if (!frame && !(records && typeof records[0] === "object" && !Array.isArray(records[0]))) {
    return readFields(data, "data", fields);
  }
  if (records) checkLimit("data", "rows", records.length);
  const aliases = (field: string) => (COLUMNS[field] ?? field).split(" ");
  const known = fields.flatMap(aliases);
  const others = (frame?.names ?? Object.keys(records?.[0] ?? {})).filter(
    (name) => !known.includes(name),
  );
  const columnOf = (field: string) => {
    // Tools name the forecast after their model, and people name a series after what it measures.
    const sole = field === fields[0] && others.length === 1 ? others : [];
    for (const name of [...aliases(field), ...sole]) {
      if (frame?.names.includes(name)) return frame.column(name);
      if (records?.some((record) => record?.[name] !== undefined)) {
        return Array.from(records, (record) => record?.[name]);
      }
    }
    if (field !== fields[0]) return undefined;
    const names = aliases(field).join(", ");
    throw new CoversetError("invalid-input", `data: needs a column named one of ${names}`);
  };
  return Object.fromEntries(fields.map((field) => [field, columnOf(field)]));
}

/** Copies one row, or with a row of -1 a whole column, with NaN for each gap. */
export function copyGappy(from: List, to: Float64Array, offset: number, row = -1, field = "y") {
  for (let start = 0; start < from.length; ) {
    const gap = copyNumbers(from, start, from.length, to, offset + start);
    if (gap < 0) return;
    if (from[gap] !== null && from[gap] !== undefined) {
      const where = row < 0 ? place(field, gap) : place(field, row, gap);
      refuse(where, "must be a number, or null for a gap", from[gap]);
    }
    to[offset + gap] = NaN;
    start = gap + 1;
  }
}

/** A column with gaps. Where a range is given, its numbers must be finite and inside it. */
export function readGappy(value: unknown, field: string, like?: Sized, range?: number[]) {
  const { length } = readVector(value, field, like);
  const values = new Float64Array(length);
  if ("dims" in (value as object)) readVector(value, field).copyRows(0, length, values, 0);
  else copyGappy(readList(value, field, ""), values, 0, -1, field);
  // Checked here, because C++ sees these rows in another order.
  for (let row = 0; range && row < length; row++) {
    const own = values[row];
    if (Math.abs(own) === Infinity) refuse(place(field, row), "must be a finite number", own);
    if (own < range[0] || own > range[1]) {
      refuse(place(field, row), "must lie inside the range option", own);
    }
  }
  return values;
}

/** A matrix with gaps, rows end to end. A row may stop where its outcomes do. */
export function readOutcomes(value: unknown, like: Sized, horizon: number): Float64Array {
  if (!Array.isArray(value)) {
    const matrix = readMatrix(value, "y", like);
    checkColumns(matrix, horizon, "one for each step");
    return matrix.toFloat64();
  }
  checkLength("y", value.length, like);
  const values = new Float64Array(like.length * horizon).fill(NaN);
  for (let row = 0; row < like.length; row++) {
    const own = readList(value[row], place("y", row), "an array with an outcome for each step");
    if (own.length > horizon) {
      refuse(place("y", row), `must have at most ${horizon} steps`, own.length, "shape-mismatch");
    }
    copyGappy(own, values, row * horizon, row);
  }
  return values;
}

/** The values that one row's outcome may take: any, if the range is that of sums. */
export const rangeOfRows = (options: Fields) =>
  readRange((options.sum ?? "none") === "none" ? options.range : undefined);

/** Refuses a second row for one time, unless it says the same. Gives the value that is known. */
export function merged(kept: number, value: number, field: string, row: number, other: number) {
  if (kept < value || kept > value) {
    refuse(place(field, row), `must equal row ${other}, which has the same time`, value);
  }
  return Number.isNaN(value) ? kept : value;
}
