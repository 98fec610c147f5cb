import { Handle } from "../base/handle.js";
import { VERSION } from "../base/saving.js";
import { readState, writeState } from "../base/state.js";
import core from "../generated/tables/router.js";
import type { RowRouter } from "../generated/types.js";
import type { RawTable } from "../learners/raw-table.js";

/** Tells what kind of row each new one is. */
export class Router extends Handle<RowRouter> {
  /** Takes over the C++ object. */
  static of(native: RowRouter): Router {
    return new Router(native);
  }

  static fromState(router: unknown): Router {
    const native = core().RowRouter.blank();
    readState(native, { router }, VERSION);
    return new Router(native);
  }

  state(): unknown {
    return writeState(this.native)[0].router;
  }

  /** Each row's lane, and the value of its Horizon. */
  route(table: RawTable, times: Float64Array | undefined): [Int32Array, Uint8Array] {
    const { native } = this;
    const [lanes, horizons] = [new Int32Array(table.length), new Uint8Array(table.length)];
    table.forEachChunk((chunk, raw) =>
      native.route(raw, chunk.rows(times), chunk.out(lanes), chunk.out(horizons)),
    );
    return [lanes, horizons];
  }
}
