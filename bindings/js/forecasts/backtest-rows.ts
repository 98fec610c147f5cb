// Forecasts as a matrix or as long rows, read into one form: a row for each forecast.
import { place, refuse } from "../base/error.js";
import { type List, Numbers, readMatrix, readVector } from "../base/inputs/arrays.js";
import { type Fields, readRange } from "../base/inputs/fields.js";
import { LabelIndex, readLabelList } from "../base/inputs/labels.js";
import { checkLimit } from "../base/inputs/limits.js";
import { MOST_STEPS, merged, readGappy, readOutcomes } from "./inputs.js";
import { findCalendar, readTimes, SLACK, Steps, sortedRows } from "./times.js";

export interface BacktestRows {
  predictions: Numbers;
  y?: Float64Array;
  series?: List;
  totals?: List;
  cutoffs?: Int32Array;
  time?: Float64Array;
  calendar?: Float64Array;
}

/** What a calibration has fixed. Its calendar is empty if it had no times. */
interface Fixed {
  horizon: number;
  calendar: Float64Array;
}

/** `range` is given if the outcomes are wanted. */
export function readBacktests(data: Fields, range?: number[], fixed?: Fixed): BacktestRows {
  const long = data.time !== undefined || data.cutoff !== undefined;
  const predictions = (long ? readVector : readMatrix)(data.predictions, "predictions");
  checkLimit("predictions", "heldValues", predictions.length * predictions.columns);
  const [series, totals] = ["series", "totals"].map((field) =>
    data[field] === undefined ? undefined : readLabelList(data[field], field, predictions),
  );
  if (long) return gather(data, { predictions, series, totals }, range, fixed);
  const y = range && readOutcomes(data.y, predictions, predictions.columns);
  return { predictions, y, series, totals };
}

function gather(data: Fields, rows: BacktestRows, range?: number[], fixed?: Fixed) {
  const { length } = rows.predictions;
  const like = rows.predictions;
  const horizon = fixed?.horizon;
  const time = readTimes(data.time, "time", like);
  // New forecasts need no cutoff: each series' first time is its first step.
  const cutoff =
    horizon && data.cutoff === undefined ? undefined : readTimes(data.cutoff, "cutoff", like);
  const given = readGappy(data.predictions, "predictions", like, readRange(undefined));
  const outcomes = range && readGappy(data.y, "y", like, range);
  const codes = new LabelIndex().encode(rows.series ?? new Uint8Array(length), "series");
  const byForecast = (a: number, b: number) =>
    codes[a] - codes[b] || (cutoff ? cutoff[a] - cutoff[b] : 0);
  const order = sortedRows(length, (a, b) => byForecast(a, b) || time[a] - time[b]);
  const starts = (i: number) => i === 0 || byForecast(order[i - 1], order[i]) !== 0;

  const gaps: number[] = [];
  const firsts: number[] = [];
  order.forEach((row, i) => {
    if (Number.isNaN(given[row])) refuse(place("predictions", row), "must be a number", NaN);
    if (cutoff && time[row] <= cutoff[row]) {
      refuse(place("time", row), "must be after the cutoff", (data.time as List)[row]);
    }
    if (starts(i)) firsts.push(row);
    const gap = time[row] - (starts(i) ? (cutoff ?? time)[row] : time[order[i - 1]]);
    if (gap > 0) gaps.push(gap);
    // Where only a far step was kept, the cutoffs show how long a step is.
    const apart =
      cutoff && codes[row] === codes[order[i - 1]] && cutoff[row] - cutoff[order[i - 1]];
    if (apart) gaps.push(apart);
  });
  const calendar = fixed?.calendar.length ? fixed.calendar : findCalendar(time, gaps);
  const steps = new Steps(calendar);
  const stepOf = new Int32Array(length);
  let columns = horizon ?? 1;
  order.forEach((row, i) => {
    const lead = cutoff ? steps.position(time[row]) - steps.position(cutoff[row]) : 1;
    const step = starts(i)
      ? Math.max(1, Math.ceil(lead - SLACK))
      : stepOf[order[i - 1]] + steps.between(time, order[i - 1], row);
    const most = horizon ?? MOST_STEPS;
    if (!(step <= most)) refuse(place("time", row), `must be at most ${most} steps ahead`, step);
    stepOf[row] = step;
    columns = Math.max(columns, step);
  });

  checkLimit("predictions", "heldValues", firsts.length * columns);
  const predictions = new Float64Array(firsts.length * columns).fill(NaN);
  const y = outcomes && predictions.slice();
  const times = range ? undefined : predictions.slice();
  let forecast = -1;
  order.forEach((row, i) => {
    if (starts(i)) forecast++;
    const at = forecast * columns + stepOf[row] - 1;
    predictions[at] = merged(predictions[at], given[row], "predictions", row, order[i - 1]);
    if (y) y[at] = merged(y[at], outcomes[row], "y", row, order[i - 1]);
    if (times) times[at] = time[row];
  });
  // A step without a row has no outcome either, so a neighbour's forecast can stand in for it.
  predictions.forEach((value, at) => {
    if (!Number.isNaN(value)) return;
    const first = firsts[Math.floor(at / columns)];

    predictions[at] = at % columns > 0 ? predictions[at - 1] : given[first];
  });
  return {
    predictions: new Numbers(like.field, predictions, firsts.length, columns, false, Float64Array),
    y,
    series: rows.series && firsts.map((row) => rows.series?.[row]),
    totals: rows.totals && firsts.map((row) => rows.totals?.[row]),
    cutoffs: cutoff && Int32Array.from(firsts, (row) => Math.round(steps.position(cutoff[row]))),
    time: times,
    calendar,
  };
}
