// Columns of times, and the even steps that they stand for: hours, working days, months and so on.
import { CoversetError, place, refuse } from "../base/error.js";
import { checkLength, type List, readList, type Sized } from "../base/inputs/arrays.js";
import type { Vector } from "../base/inputs/types.js";
import { readCell } from "../tables/cells.js";
import { findDateStyle, readDate } from "../tables/date-columns.js";

/** Dates, as objects or text, or numbers. */
export type Times = Vector | readonly (Date | string | number)[];

const DAY = 86_400_000;
const MONTH = 30.436875 * DAY;
/** About the year 5000. */
const LATEST = 1e14;
/** How far from a whole step a time may be, as months and summer time need. */
export const SLACK = 0.25;

export function readTimes(value: unknown, field: string, like: Sized): Float64Array {
  const list: List = readList(value, field, "an array of dates or numbers");
  checkLength(field, list.length, like);
  const texts = new Map<string, number>();
  for (const cell of list) if (typeof cell === "string") texts.set(cell, NaN);
  const style = findDateStyle([...texts.keys()]) ?? "plain";
  if (style === "ambiguous") {
    const advice = "day and month could be either way round. Write dates as 2024-03-01.";
    throw new CoversetError("invalid-input", `${field}: ${advice}`);
  }
  for (const text of texts.keys()) {
    const cell = readCell(text);
    let time = typeof cell === "number" ? cell : readDate(text, style);
    // Numbered weeks are read from 1 January, and are evenly spaced only as their ISO Mondays.
    if (/w\d/i.test(text)) time += (3 - ((new Date(time).getUTCDay() + 2) % 7)) * DAY;
    texts.set(text, time);
  }
  const times = new Float64Array(list.length);
  for (let row = 0; row < times.length; row++) {
    const cell = list[row];
    const time = typeof cell === "string" ? texts.get(cell) : readCell(cell);
    if (!Number.isFinite(time)) refuse(place(field, row), "must be a date or a number", cell);
    times[row] = time as number;
  }
  return times;
}

/** The rows in the order of `compare`. Equal rows keep theirs. */
export function sortedRows(length: number, compare: (a: number, b: number) => number): Int32Array {
  const rows = new Int32Array(length);
  let sorted = true;
  for (let row = 1; row < length; row++) {
    rows[row] = row;
    sorted &&= compare(row - 1, row) <= 0;
  }
  return sorted ? rows : rows.sort(compare);
}

/** `gaps` are the differences between neighbouring times of a series, each above 0. */
export function findCalendar(times: Float64Array, gaps: number[]): Float64Array {
  const origin = times[0];
  // The lower quartile, so that neither missing rows nor one stray row decide it.
  const size = Float64Array.from(gaps).sort()[(gaps.length - 1) >> 2] ?? 1;
  // Nanoseconds and the like are plain numbers.
  if (times.some((time) => Math.abs(time) > LATEST)) return Float64Array.of(origin, size, 0);
  const months = Math.round(size / MONTH);
  const days = (gap: number) => Math.round(gap / DAY);
  if (months > 0 && Math.abs(size / MONTH - months) < 0.1) {
    const inWeeks = days(size) % 7 === 0 && gaps.every((gap) => days(gap) % days(size) === 0);
    if (!inWeeks) return Float64Array.of(origin, months * MONTH, months);
  }
  if (Math.abs(size / DAY - 1) > 0.05) return Float64Array.of(origin, size, 0);
  const seen = new Set(times.map((time) => days(time - origin)));
  const open = new Set([...seen].map((day) => ((day % 7) + 7) % 7));
  // In less than three weeks, a day may be missing by chance.
  return Float64Array.of(
    origin,
    DAY,
    0,
    ...(seen.size > 2 * open.size + 1 ? [...open].sort() : []),
  );
}

export class Steps {
  readonly #origin: number;
  readonly #size: number;
  /** Whole months in a step, or 0. */
  readonly #months: number;
  /** For daily rows: the days of the week that have any, counted from the origin's. */
  readonly #open: number[];

  /** A calendar lists the four fields above. */
  constructor(calendar: Float64Array) {
    [this.#origin, this.#size, this.#months, ...this.#open] = calendar;
  }

  /** In steps. A closed day counts as the last open one. */
  position(time: number): number {
    const steps = (time - this.#origin) / this.#size;
    const open = this.#open;
    if (open.length % 7 === 0) return steps;
    const day = Math.round(steps);
    const week = Math.floor(day / 7);
    let passed = 0;
    while (open[passed + 1] <= day - 7 * week) passed++;
    return week * open.length + passed + steps - day;
  }

  /** The whole steps from one row's time to another's. Refuses a time between steps. */
  between(times: Float64Array, from: number, to: number): number {
    const steps = this.position(times[to]) - this.position(times[from]);
    const whole = Math.round(steps);
    if (!(Math.abs(steps - whole) <= SLACK) || (whole === 0 && times[to] !== times[from])) {
      const rule = `must be a whole number of steps after row ${from}`;
      refuse(place("time", to), rule, Number(steps.toPrecision(3)));
    }
    return whole;
  }

  /** Fills `future` with the times that follow this one. */
  after(last: number, future: Float64Array): void {
    // The last day of a month is one day before the first of the next.
    const ends = [this.#origin, last].every((time) => new Date(time + DAY).getUTCDate() === 1);
    const shift = ends ? DAY : 0;
    const start = new Date(last + shift);
    for (let step = 0, count = 1; step < future.length; count++) {
      let time = last + count * this.#size;
      if (this.#months > 0) {
        const date = new Date(start);
        date.setUTCMonth(date.getUTCMonth() + count * this.#months);
        if (date.getUTCDate() !== start.getUTCDate()) date.setUTCDate(0);
        time = Number(date) - shift;
      }
      const closed = this.#open.length > 0 && this.position(time) - this.position(time - DAY) < 0.5;
      if (!closed) future[step++] = time;
    }
  }
}
