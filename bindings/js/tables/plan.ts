// Which rows train and which calibrate: a TablePlan of C++, as plain data.

import { call } from "../base/frame.js";
import type { Clusters } from "../calibration/clusters.js";
import type { Level } from "../calibration/level.js";
import { Learner } from "../learners/learners.js";
import type { RawTable } from "../learners/raw-table.js";
import { withObject } from "../legacy/handle.js";
import { planCore } from "./core.js";
import type { Examples } from "./examples.js";

export interface Part {
  readonly rows: Int32Array;
  readonly clusters: Clusters;
}

export interface BranchPlan {
  readonly training: Part;
  readonly blanked: Int32Array;
  readonly backtests: readonly {
    past: Part;
    near: Int32Array;
    soon: Int32Array;
    far: Int32Array;
  }[];
}

export interface Plan {
  readonly freshLane: number;
  readonly frozen: number;
  readonly branches: readonly BranchPlan[];
  readonly lanes: readonly { branch: number; heldOut: Part; fallback: number }[];
  /** Undefined if every row is of one kind. */
  readonly router: Router | undefined;
}

export interface PlanOptions {
  /** Of one threshold. */
  readonly level: Level;
  /** 0 leaves it to the plan. */
  readonly share: number;
  readonly holdsOut: boolean;
  readonly seed: number;
}

/** Tells which calibration each new row answers to. */
export class Router extends Learner {
  protected readonly kind = "Router";

  static create(address: number): Router {
    return new Router(address);
  }

  static fromState(state: unknown): Router {
    return new Router(Learner.load("Router", state));
  }

  /** Each row's lane, and its Horizon. */
  route(table: RawTable, times: Float64Array | undefined): [Int32Array, Uint8Array] {
    const { address } = this;
    const [lanes, horizons] = [new Int32Array(table.length), new Uint8Array(table.length)];
    table.forEachChunk((chunk, raw) =>
      planCore().routeRows(address, raw, chunk.rows(times), chunk.out(lanes), chunk.out(horizons)),
    );
    return [lanes, horizons];
  }
}

/** Reads what `flatten` in bindings/embind/table_plan.cpp writes. */
function unflatten(flat: Int32Array): Omit<Plan, "router"> {
  let at = 0;
  const number = () => flat[at++];
  const list = () => {
    const length = number();
    at += length;
    return flat.subarray(at - length, at);
  };
  const part = (rows = list(), codes = list()) => ({
    rows,
    clusters: codes.length > 0 ? codes : undefined,
  });
  const many = <Item>(read: () => Item) => Array.from({ length: number() }, read);
  return {
    freshLane: number(),
    frozen: number(),
    branches: many(() => ({
      training: part(),
      blanked: list(),
      backtests: many(() => ({ past: part(), near: list(), soon: list(), far: list() })),
    })),
    lanes: many(() => ({ branch: number(), heldOut: part(), fallback: number() })),
  };
}

export function planTable(examples: Examples, { level, share, holdsOut, seed }: PlanOptions): Plan {
  const made = call((frame) =>
    planCore().planTable(
      ...examples.blocks(frame),
      level.alpha,
      level.delta ?? 0,
      share,
      holdsOut,
      seed,
    ),
  );
  return withObject(made, (address) => {
    const plan = call((frame) => {
      const flat = frame.list(Int32Array);
      planCore().flattenPlan(address, flat);
      return unflatten(frame.read<Int32Array>(flat));
    });
    const plain = plan.lanes.length === 1 && plan.branches[0].backtests.length === 0;
    return { ...plan, router: plain ? undefined : Router.create(planCore().routerOfPlan(address)) };
  });
}
