// Which rows train and which calibrate: a TablePlan of C++, as plain data.

import { call } from "../base/frame.js";
import { withObject } from "../base/handle.js";
import type { Level } from "../calibration/level.js";
import sidesCore from "../generated/sets/sides.js";
import core from "../generated/tables/plan.js";
import type { ForwardTrial, Lane, Part, PlanOptions } from "../generated/types.js";
import type { Examples } from "./examples.js";
import { Router } from "./router.js";

export interface Plan {
  readonly freshLane: number;
  readonly frozenColumn: number;
  readonly branches: readonly { training: Part; blanked: Int32Array; backtests: ForwardTrial[] }[];
  readonly lanes: readonly Lane[];
  /** Undefined if every row is of one kind. */
  readonly router: Router | undefined;
}

function listOf<Item>(length: number, item: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => item(index));
}

/** The caller owns the plan's router. */
export function planTable(
  examples: Examples,
  { alpha, delta = 0 }: Level,
  options: Pick<PlanOptions, "share" | "seed"> & Partial<Pick<PlanOptions, "holdsOut" | "sides">>,
  groupSizes?: Int32Array,
): Plan {
  const settings = {
    holdsOut: true,
    sides: sidesCore().Sides.symmetric,
    ...options,
    level: { alpha, delta },
  };
  const made = call((frame) =>
    core().TablePlan.create(...examples.blocks(frame), settings, frame.all(groupSizes)),
  );
  return withObject(made, (plan) => {
    const { branches, lanes, freshLane, frozenColumn, plain } = plan.outline();
    return {
      freshLane,
      frozenColumn,
      branches: listOf(branches, (branch) => ({
        training: plan.training(branch),
        blanked: plan.blanked(branch),
        backtests: listOf(plan.backtests(branch), (index) => plan.backtest(branch, index)),
      })),
      lanes: listOf(lanes, (lane) => plan.lane(lane)),
      router: plain ? undefined : Router.of(plan.takeRouter()),
    };
  });
}
