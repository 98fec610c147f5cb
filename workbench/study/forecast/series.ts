// A forecast from the series alone, judged by fitting again at earlier times.
import { type Cones, type ForecastMethod, type ForecastModel, fitForecast } from "coverset";
import { bisectCenter, max, range, sum } from "d3-array";
import { plural, whole } from "../../base/format";
import type { Report } from "../../base/report";
import { LIMITS, quote, TableError } from "../../table/table";
import { type Dialect, literal, writeCsv } from "../../table/write";
import { basicsOf } from "../recipe";
import { firstProblem, type Rows } from "../rows";
import type { Plan } from "../study";
import { snippetHead } from "../trained";
import { judge, type Trial } from "./check";
import { inFileTerms, joined } from "./columns";
import { coneOptions, type Forecast, promiseOf } from "./forecast";
import { futureCells, futureHeader, futureSteps, type Layout } from "./future";
import { type Histories, type History, readHistories } from "./histories";
import { DAY_MS, usualGap } from "./times";

/** For steps of up to so many days: a day of hours, two weeks of days, a quarter of weeks, or a year. */
const HORIZONS = [
  [0.9, 24],
  [5, 14],
  [20, 13],
  [60, 12],
  [Infinity, 4],
];
const PLAIN_HORIZON = 10;
/** A longer horizon leaves too few backtests that do not overlap. */
const HORIZONS_IN_HISTORY = 6;

/** More refits would add time, and little certainty. */
const MOST_REFITS = 40;
const PATHS_WANTED = 2000;
const VALUES_REFITTED = 1_000_000;

const METHODS: Record<ForecastMethod, string> = {
  naive: "repeats the last value",
  smoothing: "smooths the level and the trend",
  "seasonal-naive": "repeats the last season",
  seasonal: "smooths the level and the season",
  combination: "averages several simple forecasters",
};

function usualHorizon({ series, calendar }: Histories, gap: number): number {
  const natural = calendar ? HORIZONS.find(([days]) => gap <= days * DAY_MS)?.[1] : undefined;
  const longest = max(series, ({ y }) => y.length) ?? 0;
  return Math.max(1, Math.min(natural ?? PLAIN_HORIZON, Math.floor(longest / HORIZONS_IN_HISTORY)));
}

const startOf = (history: History, length: number): History => ({
  ...history,
  time: history.time.slice(0, length),
  y: history.y.slice(0, length),
  rows: history.rows.slice(0, length),
});

/** Months and summer time leave a step near its time, and not always on it. */
const outcomesOf = (cones: Cones, series: History[], gap: number): Float64Array =>
  (cones.time as Float64Array).map((step, at) => {
    const { time, y } = series[Math.floor(at / cones.horizon)];
    const nearest = bisectCenter(time, step);
    return Math.abs(time[nearest] - step) < gap / 4 ? y[nearest] : Number.NaN;
  });

function futureCsv(layout: Layout, cones: Cones, dialect: Dialect): Blob {
  const write = (lines: string[][]): string => writeCsv(lines, dialect.delimiter);
  const parts = Array.from(futureSteps(layout, cones), (steps) =>
    write(steps.map((step) => futureCells(step, layout, dialect))),
  );
  return new Blob(["\uFEFF", write([futureHeader(layout)]), ...parts], { type: "text/csv" });
}

/** Does all that alpha has no say in, and gives the rest as a function of the plan. */
export function prepareSeries(rows: Rows, plan: Plan, report: Report): (plan: Plan) => Forecast {
  const histories = readHistories(rows, plan);
  const { series, calendar } = histories;
  if (!series.some(({ y }) => y.length > 1)) {
    throw new TableError(
      `No series has more than one value. Check the columns of ${quote(plan.source.name)} that hold the values and that name the series.${firstProblem(rows)}`,
    );
  }
  const gap = usualGap(series);
  const { horizon = usualHorizon(histories, gap), period } = plan.forecast ?? {};
  if (series.length * horizon > LIMITS.rows) {
    throw new TableError(
      `${whole(series.length)} series of ${plural(horizon, "step")} are past the limit of ${whole(LIMITS.rows)} rows. Choose fewer steps, or use the package.`,
    );
  }
  const layout = { headings: histories.headings, keys: series.map(({ keys }) => keys), calendar };
  const named = histories.headings.length > 0;
  const optionsOf = (own: Plan) => ({ horizon, ...(period && { period }), ...coneOptions(own) });
  const fit = (parts: History[], own: Plan): ForecastModel =>
    inFileTerms(rows, plan.mapping, parts, () =>
      fitForecast(
        {
          y: joined(parts, ({ y }) => y),
          time: joined(parts, ({ time }) => time),
          series: named ? parts.flatMap(({ name, y }) => y.map(() => name)) : undefined,
        },
        optionsOf(own),
      ),
    );
  const first = fit(series, plan);

  const held = series.map(({ y }) => Math.floor(plan.heldOut * y.length));
  const refits = Math.min(
    MOST_REFITS,
    max(held) ?? 0,
    Math.max(3, Math.ceil(PATHS_WANTED / series.length)),
    Math.ceil(VALUES_REFITTED / sum(series, ({ y }) => y.length)),
  );
  const earlier = range(refits).map((k) => {
    report((k + 1) / (refits + 1));
    const cut = (own: number): number => Math.ceil((held[own] * (refits - k)) / refits);
    return fit(
      series.map((history, own) => startOf(history, history.y.length - cut(own))),
      plan,
    );
  });

  return (own) => {
    const model = own.alpha === plan.alpha ? first : fit(series, own);
    const trials = earlier.map((past): Trial => {
      const cones = past.predict({ alpha: own.alpha });
      return { cones, y: outcomesOf(cones, series, gap) };
    });
    const check = judge(trials, sum(held), own.forecast?.joint);
    const cones = model.predict();
    const { methods, periods } = model;
    const columns = named ? "time, y, series" : "time, y";
    return {
      rows,
      calendar,
      horizon,
      seriesCount: series.length,
      positive: series.every(({ y }) => y.every((value) => value >= 0)),
      check,
      method: check
        ? `The forecast was fitted again at ${plural(refits, "earlier time")}, from only what was known then, and judged on what came next. The one that you download has learnt from every row.`
        : "The series are too short to hold any values out.",
      saved: model,
      recipe: {
        ...basicsOf(rows, own, promiseOf(own, series.length)),
        gives: "forecast",
        ...layout,
      },
      outlook: async (_, dialect) => ({
        origin: "future",
        paths: series.map((history) => ({ name: history.name, past: () => history })),
        cones: (alpha) => (alpha === undefined ? cones : model.predict({ alpha })),
        count: series.length * horizon,
        csv: () => futureCsv(layout, cones, dialect),
        about: (k) =>
          `The forecast mostly ${METHODS[methods[k]]}${periods[k] > 1 ? `, with a season of ${periods[k]} steps` : ""}.`,
        snippet: (k) => `${snippetHead("ForecastModel")}
const model = ForecastModel.restore(saved);
const cones = model.predict();
${calendar ? "// Its times are milliseconds since 1970.\n" : ""}console.log(cones.at(${named ? `cones.series.indexOf(${literal(series[k].name)})` : 0}));

// The save holds this one forecast. With new values, fit again:
// fitForecast({ ${columns} }, ${literal(optionsOf(own)).replace(/\s+/g, " ")}).predict()
`,
      }),
    };
  };
}
