// How cones did on outcomes that their calibration had not seen.
import type { Cones, StepSummary } from "coverset";
import { mean, range, sum } from "d3-array";

/** Some cones, with an outcome or NaN for each of their steps. */
export interface Trial {
  cones: Cones;
  y: Float64Array;
}

export interface Check {
  steps: StepSummary[];
  /** Of single outcomes, and of whole paths. */
  coverage: number;
  pathCoverage: number;
  meanWidth: number;
  outcomes: number;
  paths: number;
  /** About how many paths share no outcome. */
  cases: number;
  /** The share of the outcomes whose bounds were infinite, and so could not miss. */
  unbounded: number;
  /** What was promised is missed by more than chance explains. */
  short: boolean;
}

function pooled(parts: StepSummary[]): StepSummary {
  const judged = parts.filter(({ count }) => count > 0);
  const count = sum(judged, (part) => part.count);
  const average = (key: "coverage" | "meanWidth"): number =>
    sum(judged, (part) => part.count * part[key]) / count;
  return { count, coverage: average("coverage"), meanWidth: average("meanWidth") };
}

/** `distinct` counts an outcome once, however many cones were judged on it. */
export function judge(trials: Trial[], distinct: number, joint = false): Check | undefined {
  if (trials.length === 0) return undefined;
  const { horizon, alpha } = trials[0].cones;
  const hits: number[] = [];
  let unbounded = 0;
  const byTrial = trials.map(({ cones, y }) => {
    const outcomes = { data: y, dims: [cones.length, horizon] };
    cones.contains(outcomes).forEach((hit, cone) => {
      const known = y.subarray(cone * horizon, (cone + 1) * horizon).filter(Number.isFinite);
      // A path that has hardly begun is too easy to hold.
      if (2 * known.length > horizon) hits.push(hit);
    });
    unbounded += sum(y, (value, at) =>
      Number(!Number.isNaN(value) && cones.upper[at] - cones.lower[at] === Infinity),
    );
    return cones.byStep(outcomes);
  });
  const steps = range(horizon).map((step) => pooled(byTrial.map((own) => own[step])));
  const { count, coverage, meanWidth } = pooled(steps);
  if (count === 0) return undefined;
  const pathCoverage = mean(hits) ?? Number.NaN;
  // The steps of a path miss together, so only paths that share no outcome count as separate cases.
  const cases = Math.max(1, Math.min(count, distinct) / horizon);
  const margin = 2 * Math.sqrt((alpha * (1 - alpha)) / cases);
  return {
    steps,
    coverage,
    pathCoverage,
    meanWidth,
    outcomes: count,
    paths: hits.length,
    cases,
    unbounded: unbounded / count,
    short: (joint ? pathCoverage : coverage) < 1 - alpha - margin,
  };
}
