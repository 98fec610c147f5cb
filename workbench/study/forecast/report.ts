// What the page shows of a forecast: how it did on held-out outcomes, and one cone at a time.
import type { Cone } from "coverset";
import type { Report } from "../../base/report";
import type { Request } from "../batch";
import { listUnusable, type Unusable } from "../rows";
import type { Plan } from "../study";
import { type Forecast, type Outlook, promiseOf } from "./forecast";
import { openForecast, openOutlook } from "./open";
import { DAY_MS, timeWriter, usualGap } from "./times";

export interface Judgement
  extends Pick<Forecast, "horizon" | "seriesCount" | "positive" | "check" | "method"> {
  plan: Plan;
  notes: string[];
  unusable: Unusable;
  promise: string;
}

export interface ConePreview extends Pick<Outlook, "origin" | "count"> {
  /** The series to choose from, and the one that is drawn. */
  names: string[];
  name: string;
  about?: string;
  /** Evenly spaced, with NaN in the gaps. */
  past: number[];
  center: number[];
  /** At alpha, and then at `INNER_ALPHA` if that is much narrower. */
  bands: Pick<Cone, "lower" | "upper">[];
  outcomes?: number[];
  /** For each past value, and then for each step. */
  times: string[];
  warnings: { message: string }[];
  unusable?: Unusable;
  snippet: string;
}

const INNER_ALPHA = 0.5;
const MOST_NAMES = 2000;
const MOST_NOTES = 6;
const PAST_HORIZONS = 4;
const LEAST_PAST = 36;

export async function checkForecast(plan: Plan, report?: Report): Promise<Judgement> {
  const { rows, horizon, seriesCount, positive, check, method } = await openForecast(plan, report);
  return {
    ...{ plan, horizon, seriesCount, positive, check, method },
    notes: [...new Set(rows.notes)].slice(0, MOST_NOTES),
    unusable: listUnusable(rows),
    promise: promiseOf(plan, seriesCount),
  };
}

/** The latest values before `next`, with room left for those that are missing. */
function spacedTail({ time, y }: { time: number[]; y: number[] }, next: number, length: number) {
  const gap = usualGap([{ time }]);
  const closed = (when: number): boolean => gap === DAY_MS && !open.has(new Date(when).getUTCDay());
  const open = new Set(time.slice(-length).map((when) => new Date(when).getUTCDay()));
  const tail: [time: number, y: number][] = [];
  for (let k = time.length - 1; k >= 0 && tail.length < length; k--) {
    const missing = time.length > 1 ? Math.round(((time[k + 1] ?? next) - time[k]) / gap) - 1 : 0;
    for (let step = missing; step > 0 && tail.length < length; step--)
      if (!closed(time[k] + step * gap)) tail.push([time[k] + step * gap, Number.NaN]);
    if (tail.length < length) tail.push([time[k], y[k]]);
  }
  return tail.reverse();
}

/** The latest cone of one series, or of the first. */
export async function previewCone(
  request: Request & { series?: string },
  report?: Report,
): Promise<ConePreview | undefined> {
  const { calendar } = await openForecast(request.plan, report);
  const outlook = await openOutlook(request, report);
  if (!outlook) return undefined;
  const { origin, count, paths, given } = outlook;
  const latest = new Map(paths.map(({ name }, k) => [name, k]));
  const k = latest.get(request.series ?? "") ?? (latest.get(paths[0].name) as number);
  const { name, past, outcomes } = paths[k];
  const cones = outlook.cones();
  const { time = [], ...cone } = cones.at(k);
  // A forecast may be shorter than the backtests were.
  const length = time.findLastIndex(Number.isFinite) + 1;
  const inner = request.plan.alpha < 0.8 * INNER_ALPHA ? [outlook.cones(INNER_ALPHA).at(k)] : [];
  const tail = spacedTail(past(), time[0], Math.max(LEAST_PAST, PAST_HORIZONS * length));
  const known = tail.flatMap(([when, y]) => (Number.isNaN(y) ? [] : when));
  const write = timeWriter([...known, ...time], calendar);
  return {
    ...{ origin, count, name },
    names: [...latest.keys()].slice(0, MOST_NAMES),
    about: outlook.about?.(k),
    past: tail.map(([, y]) => y),
    center: [...cones.center.subarray(k * cones.horizon, k * cones.horizon + length)],
    bands: [cone, ...inner].map(({ lower, upper }) => ({
      lower: lower.slice(0, length),
      upper: upper.slice(0, length),
    })),
    outcomes: outcomes?.some(Number.isFinite) ? outcomes.slice(0, length) : undefined,
    times: [...tail.map(([when]) => when), ...time.slice(0, length)].map((when) =>
      Number.isNaN(when) ? "" : write(when),
    ),
    warnings: cones.warnings,
    unusable: given && listUnusable(given),
    snippet: outlook.snippet(k),
  };
}
