// The steps after the series' ends, as forecast.csv has them.
import type { Cones } from "coverset";
import { type Dialect, writeNumber } from "../../table/write";
import { cellsOf } from "../csv";
import type { SeriesRecipe } from "../recipe";
import { timeWriter } from "./times";

export type Layout = Pick<SeriesRecipe, "headings" | "keys" | "calendar">;

export interface FutureStep {
  keys: string[];
  time: string;
  step: number;
  forecast: number;
  shown: { pieces: number[][] };
}

export const futureHeader = ({ headings }: Layout): string[] => [
  ...headings,
  ...["time", "step", "forecast", "set_lower", "set_upper", "set_status"],
];

/** A list for each series. */
export function* futureSteps({ keys, calendar }: Layout, cones: Cones): Generator<FutureStep[]> {
  const dateOf = timeWriter(cones.time as Float64Array, calendar);
  for (const [k, own] of keys.entries()) {
    const { time = [], center = [], lower, upper } = cones.at(k);
    yield time.map((when, at) => ({
      keys: own,
      time: dateOf(when),
      step: at + 1,
      forecast: center[at],
      shown: { pieces: [[lower[at], upper[at]]] },
    }));
  }
}

export const futureCells = (
  { keys, time, step, forecast, shown }: FutureStep,
  { calendar }: Layout,
  dialect: Dialect,
): string[] => [
  ...keys,
  calendar ? time : writeNumber(Number(time), dialect),
  String(step),
  writeNumber(forecast, dialect),
  ...Object.values(cellsOf(shown, dialect)),
];
