// The promise, unless the file itself shows that it would not hold.
import { level, percent } from "../base/format";
import type { Comparison } from "./compare";
import type { Judgement } from "./forecast/report";

export function setPromise(promise: string, { methods, time }: Comparison, method: string): string {
  const { tracks, summary } = methods.find(({ name }) => name === method) ?? {};
  if (tracks) return promise;
  if (!time?.drifts) return `${promise} If your data change over time, that lapses.`;
  const latest = summary ? ` On the latest rows it covered ${percent(summary.coverage)}.` : "";
  return `Your file drifts, so this calibration promises nothing for later rows.${latest}`;
}

export function conePromise({ check, promise, plan }: Judgement): string {
  if (!check?.short) return promise;
  const covered = plan.forecast?.joint ? check.pathCoverage : check.coverage;
  return `On held-out outcomes the cones covered ${percent(covered)}, clearly short of ${level(1 - plan.alpha)}. Your errors change over time, so do not count on these cones.`;
}
