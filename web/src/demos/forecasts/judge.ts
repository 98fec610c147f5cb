// How three ways to get a cone have done, over every forecast up to an origin.
import {
  AdaptiveConformal,
  type Cones,
  ForecastConformal,
  type ForecastModel,
  type Warning,
} from "coverset";
import { mean, range, sum } from "d3-array";
import {
  type Backtests,
  fitAt,
  originAt,
  outcomesFrom,
  plainForecasts,
  SAMPLES,
  type Setup,
} from "./data";

type Asked = Omit<Setup, "series">;

export interface Verdict {
  steps: { count: number; coverage: number }[];
  coverage: number;
  /** The share of forecasts that held at every step whose outcome is known. */
  paths: number;
  meanWidth: number;
  warnings: Warning[];
}

export interface Judged {
  asked: Asked;
  fits: Verdict;
  pooled: Verdict;
  tracked: Verdict;
}

function together(parts: Verdict["steps"]): Verdict["steps"][0] {
  const count = sum(parts, (part) => part.count);
  return { count, coverage: sum(parts, (part) => part.count * part.coverage) / count };
}

function verdictOf(
  steps: Verdict["steps"],
  held: Iterable<number>,
  widths: Iterable<number>,
  warnings: Warning[],
): Verdict {
  const [paths = Number.NaN, meanWidth = Number.NaN] = [mean(held), mean(widths)];
  return { steps, coverage: together(steps).coverage, paths, meanWidth, warnings };
}

/** The fits of the latest data, horizon and promise. A slider asks for most of them again. */
let kept = { of: "", fits: new Map<number, ForecastModel>() };

function judgeFits(asked: Asked, origin: number): Verdict {
  const { alpha, data, horizon, promise } = asked;
  const sample = SAMPLES[data];
  const of = [data, horizon, promise].join();
  if (kept.of !== of) kept = { of, fits: new Map() };
  const origins = range(sample.first, Math.min(origin + 1, sample.y[0].length), sample.refitEvery);
  const all: Cones[] = origins.map((at) => {
    const fit = kept.fits.get(at) ?? fitAt(asked, at);
    kept.fits.set(at, fit);
    return fit.predict({ alpha });
  });
  const y = origins.map((at) => outcomesFrom(sample, at, horizon));
  const byOrigin = all.map((cones, i) => cones.byStep(y[i]));
  return verdictOf(
    range(horizon).map((step) => together(byOrigin.map((steps) => steps[step]))),
    all.flatMap((cones, i) => [...cones.contains(y[i])]),
    all.flatMap((cones) => [...cones.sizes]),
    all[0].warnings,
  );
}

function judgePooled({ alpha, data, promise }: Asked, past: Backtests, later: Backtests): Verdict {
  const options = { alpha, range: SAMPLES[data].range, joint: promise === "path" };
  const cones = ForecastConformal.calibrate(past, options).predict(later);
  return verdictOf(cones.byStep(later.y), cones.contains(later.y), cones.sizes, cones.warnings);
}

function judgeTracker({ alpha, data, horizon }: Asked, past: Backtests, later: Backtests): Verdict {
  const tracker = new AdaptiveConformal({ alpha, range: SAMPLES[data].range });
  try {
    const sets = tracker.warmStart(past).replay(later);
    const steps = range(1, horizon + 1).map((step) => {
      const { steps: count, coverage = Number.NaN } = tracker.statusOf({ step });
      return { count, coverage };
    });
    // `contains` takes no gaps, so they are filled here and skipped below.
    const covered = sets.contains(later.y.flat().map((y) => y ?? 0));
    const held = later.y.map((path, row) =>
      Number(path.every((y, step) => y === null || covered[row * horizon + step] === 1)),
    );
    return verdictOf(steps, held, sets.sizes, sets.warnings);
  } finally {
    tracker.dispose();
  }
}

export function judgeForecasts(asked: Asked): Judged {
  const sample = SAMPLES[asked.data];
  const origin = originAt(sample, asked.from);
  const { past, later } = plainForecasts(sample, origin, asked.horizon);
  return {
    asked,
    fits: judgeFits(asked, origin),
    pooled: judgePooled(asked, past, later),
    tracked: judgeTracker(asked, past, later),
  };
}
