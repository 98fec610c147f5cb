// Why a tracker's sets may be the whole space, and what it has dropped.
import type { Warning } from "../base/error.js";
import type { AdaptiveConformal as Native } from "../generated/types.js";

const code = "too-few-points";
const REMEDY = "Sets are the whole space until then. Give warmStart some past rows.";

const needs = (alphas: number[], needed: number) =>
  `alpha ${Math.min(...alphas)} needs at least ${needed} scores`;

function someAreNew(alphas: number[], needed: number): Warning {
  const message = `${needs(alphas, needed)} for each series and step, but some had seen fewer. ${REMEDY}`;
  return { code, message };
}

export function warningsOf(native: Native, alphas: number[], maxPending: number): Warning[] {
  const { needed, window, narrowWindow, warmingUp, opened } = native.shortfall();
  const dropped = native.dropped();
  const warnings: Warning[] = [];
  if (narrowWindow) {
    const message = `${needs(alphas, needed)}, but the window holds ${window}, so sets are often the whole space. Widen it.`;
    warnings.push({ code, message });
  }
  if (warmingUp > 0) {
    const message = `${needs(alphas, needed)}, but the tracker had seen ${native.status().seen}. ${REMEDY}`;
    warnings.push(opened > 1 ? someAreNew(alphas, needed) : { code, message });
  }
  if (dropped > 0) {
    const message = `${dropped} predictions were dropped, because more than ${maxPending} awaited feedback. Raise maxPending, or forget those that will get none.`;
    warnings.push({ code: "pending-dropped", message });
  }
  return warnings;
}

/** Call it before a replay, and what it returns afterwards, when the new series are known. */
export function warningsOfReplay(
  native: Native,
  alphas: number[],
  maxPending: number,
): () => Warning[] {
  const before = warningsOf(native, alphas, maxPending);
  const { opened, needed } = native.shortfall();
  return () =>
    before[0]?.code !== code && native.shortfall().opened > opened
      ? [someAreNew(alphas, needed), ...before]
      : before;
}
