// What series and backtests both give, once they are calibrated.
import type { ConeOptions, Cones } from "coverset";
import { level } from "../../base/format";
import type { Report } from "../../base/report";
import type { Dialect } from "../../table/write";
import type { Request } from "../batch";
import type { Recipe } from "../recipe";
import type { Rows } from "../rows";
import type { Plan } from "../study";
import type { Check } from "./check";

/** What goes with one cone. */
export interface Path {
  name: string;
  /** What was known when it was made, oldest first. */
  past(): { time: number[]; y: number[] };
  /** At each step: the outcome, or NaN. */
  outcomes?: number[];
}

/** The cones to show and to download. */
export interface Outlook {
  /** The steps after the series' ends, or else whose forecasts these are, as for a `Batch`. */
  origin: "future" | "given" | "blank" | "held-out";
  paths: Path[];
  cones(alpha?: number): Cones;
  /** The rows that the visitor gave for it, if any. */
  given?: Rows;
  /** How many steps have bounds in `csv`. */
  count: number;
  csv(): Blob;
  /** A module that opens the save and gives this cone. */
  snippet(path: number): string;
  /** What the page can say of how this cone was made. */
  about?(path: number): string;
}

export interface Forecast {
  rows: Rows;
  calendar: boolean;
  horizon: number;
  seriesCount: number;
  /** No outcome is below zero. */
  positive: boolean;
  check?: Check;
  /** How the check was made, or why there is none. */
  method: string;
  /** What calibration.json holds. */
  saved: object;
  recipe: Recipe;
  outlook(request: Request, dialect: Dialect, report?: Report): Promise<Outlook | undefined>;
}

export const coneOptions = ({ alpha, forecast }: Plan): ConeOptions => ({
  alpha,
  ...(forecast?.joint && { joint: true }),
  ...(forecast?.neverNegative && { range: [0, Infinity] }),
});

export function promiseOf({ alpha, forecast }: Plan, seriesCount: number): string {
  const what = forecast?.joint
    ? "a cone holds its whole path"
    : "the cone holds the outcome at each step";
  const rest = forecast?.joint ? "" : " A whole path stays inside less often.";
  const average =
    seriesCount > 1 ? " That is an average over your series, and no promise for each one." : "";
  return `If coming errors are like those of the backtests, ${what} at least ${level(1 - alpha)} of the time.${rest}${average} Nothing here foresees a change that the past has not shown.`;
}
