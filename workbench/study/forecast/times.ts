// Times as the package takes them, and as the page writes them.
import { extent, median } from "d3-array";
import { sampleOf } from "../../table/numbers";

export const DAY_MS = 86_400_000;

const isYear = (year: number): boolean => year >= 1800 && year <= 2200;
const within = (value: number, from: number, to: number): boolean => value >= from && value <= to;

function dayOf(code: number): number {
  const [year, month, day] = [Math.floor(code / 1e4), Math.floor(code / 100) % 100, code % 100];
  const time = Date.UTC(year, month - 1, day);
  const exists = Number.isInteger(code) && new Date(time).getUTCMonth() === month - 1;
  return exists && isYear(year) ? time : Number.NaN;
}

/** The Monday of an ISO week. The first week of a year holds its 4 January. */
export function weekOf(code: number): number {
  const fourth = dayOf(1e4 * Math.floor(code / 100) + 104);
  if (!Number.isInteger(code) || !within(code % 100, 1, 53)) return Number.NaN;
  return fourth + DAY_MS * (7 * ((code % 100) - 1) - ((new Date(fourth).getUTCDay() + 6) % 7));
}

/** `parseDate` counts the weeks of "2020-W53" from 1 January, which is uneven at a year's end. */
export const withEvenWeeks = (times: Float64Array, cells: string[]): Float64Array =>
  times.map((time, row) => {
    const [, year, week] = /^\s*(\d{4})[- ]?w(\d\d?)\s*$/i.exec(cells[row]) ?? [];
    return week ? weekOf(100 * Number(year) + Number(week)) : time;
  });

/** As plain numbers, 20240131 and 20240201 would be seventy steps apart. */
const CODES: [name: string, decode: (value: number) => number][] = [
  ["years, months and days", dayOf],
  ["years and months", (code) => dayOf(100 * code + 1)],
  ["years and months", (code) => dayOf(Number((1e4 * code).toFixed(3)) + 1)],
  ["years and weeks", weekOf],
  ["years and quarters", (code) => dayOf(1e4 * Math.floor(code / 10) + 300 * (code % 10) - 199)],
  ["Unix times", (code) => (within(code, 3e8, 5e9) ? 1000 * code : Number.NaN)],
  ["Unix times", (code) => (within(code, 3e11, 5e12) ? code : Number.NaN)],
];

/** The way in which nearly all these numbers spell dates, if there is one. */
export function findDateCode(numbers: Float64Array): (typeof CODES)[number] | undefined {
  const sample = sampleOf(numbers).filter(Number.isFinite);
  const shares = CODES.map(
    ([, decode]) => sample.map(decode).filter(Number.isFinite).length / sample.length,
  );
  const best = Math.max(...shares);
  return best >= 0.95 ? CODES[shares.indexOf(best)] : undefined;
}

/** The usual distance between neighbouring times of one series. */
export function usualGap(series: readonly { time: number[] }[]): number {
  const gaps = sampleOf(series).flatMap(({ time }) => {
    const latest = time.slice(-Math.ceil(2000 / Math.min(100, series.length)));
    return latest.slice(1).map((next, k) => next - latest[k]);
  });
  return median(gaps) ?? 1;
}

/** Writes all of these times alike: dates in ISO form, with the time of day only if any has one. */
export function timeWriter(times: Iterable<number>, calendar: boolean): (time: number) => string {
  if (!calendar) return (time) => String(Number(time.toPrecision(12)));
  const finest = [DAY_MS, 60_000, 1000].findIndex(
    (unit) => !(Number(extent(times, (time) => Math.abs(time % unit))[1]) > 0),
  );
  const length = [10, 16, 19][finest] ?? 23;
  return (time) => new Date(time).toISOString().slice(0, length).replace("T", " ");
}
