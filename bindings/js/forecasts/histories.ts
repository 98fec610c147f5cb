// Series as users hold them, read into evenly spaced values end to end.
import { place, refuse } from "../base/error.js";
import { isList, isTensor, readList } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import { LabelIndex, readLabelList } from "../base/inputs/labels.js";
import { checkLimit } from "../base/inputs/limits.js";
import { readRagged } from "../base/inputs/ragged.js";
import type { Label } from "../base/inputs/types.js";
import { copyGappy, merged, readGappy } from "./inputs.js";
import { findCalendar, readTimes, Steps, sortedRows } from "./times.js";

export interface Histories {
  values: Float64Array;
  /** Series i runs from `starts[i]` to `starts[i + 1]`. */
  starts: Int32Array;
  series?: Label[];
  future?: Float64Array;
}

/** Times may leave this many steps for each row, and a thousand more. */
const SPARSEST = 100;

function readSeveral(y: unknown): Histories {
  if (!Array.isArray(y)) return readRagged(y, "y");
  checkLimit("y", "groups", y.length);
  const starts = new Int32Array(y.length + 1);
  const lists = Array.from(y, (own, row) => {
    const list = readList(own, place("y", row), "an array of numbers");
    checkLimit("y", "rows", starts[row] + list.length);
    starts[row + 1] = starts[row] + list.length;
    return list;
  });
  const values = new Float64Array(starts[y.length]);
  for (const [row, list] of lists.entries()) copyGappy(list, values, starts[row], row);
  return { values, starts };
}

export function readHistories(data: Fields, range: number[], horizon: number): Histories {
  const { y } = data;
  if (isTensor(y) ? y.dims?.[1] > 1 : Array.isArray(y) && isList(y[0])) {
    if (data.time !== undefined) refuse("y", "must be one column when time is given", y);
    const { values, starts } = readSeveral(y);
    const like = { field: "y", length: starts.length - 1 };
    checkLimit("the forecasts", "heldValues", like.length * horizon);
    if (data.series === undefined) return { values, starts };
    const names = readLabelList(data.series, "series", like);
    return { values, starts, series: LabelIndex.of(names, "series").labels };
  }
  const given = readGappy(y, "y", undefined, range);
  const { length } = given;
  const like = { field: "y", length };
  const dated = data.time !== undefined;
  const named = data.series !== undefined;
  if (length === 0 || !(dated || named)) return { values: given, starts: Int32Array.of(0, length) };

  const index = new LabelIndex();
  const names = named ? readLabelList(data.series, "series", like) : new Uint8Array(length);
  const codes = index.encode(names, "series");
  const count = index.labels.length;
  checkLimit("the forecasts", "heldValues", count * horizon);
  const time = dated ? readTimes(data.time, "time", like) : undefined;
  const order = sortedRows(length, (a, b) => codes[a] - codes[b] || (time ? time[a] - time[b] : 0));
  const follows = (i: number) => codes[order[i]] === codes[order[i - 1]];
  const gaps: number[] = [];
  for (let i = 1; time && i < length; i++) {
    const gap = time[order[i]] - time[order[i - 1]];
    if (follows(i) && gap > 0) gaps.push(gap);
  }
  const steps = time && new Steps(findCalendar(time, gaps));
  const future = time && new Float64Array(count * horizon);
  const starts = new Int32Array(count + 1);
  let end = 0;
  const places = order.map((row, i) => {
    const step = steps && follows(i) ? steps.between(time, order[i - 1], row) : 1;
    end += step;
    if (end > SPARSEST * length + 1000) {
      refuse(place("time", row), `must be fewer steps after row ${order[i - 1]}`, step);
    }
    starts[codes[row] + 1] = end;
    if (future && !follows(i + 1)) {
      steps?.after(time[row], future.subarray(codes[row] * horizon, (codes[row] + 1) * horizon));
    }
    return end - 1;
  });
  checkLimit("time", "rows", end);
  const values = new Float64Array(end).fill(NaN);
  order.forEach((row, i) => {
    values[places[i]] = merged(values[places[i]], given[row], "y", row, order[i - 1]);
  });
  return { values, starts, future, series: named ? index.labels : undefined };
}
