import { Handle } from "../base/handle.js";
import type { NativeKind } from "../base/held.js";
import { VERSION } from "../base/saving.js";
import { readState, writeState } from "../base/state.js";
import type { Saveable } from "../generated/types.js";

/** A fitted model in WebAssembly memory. It reads raw tables, and knows nothing of calibration. */
export abstract class Learner<Native extends Saveable> extends Handle<Native> {
  /** Opens the bytes of a PackedModel, which are the same in every format version. */
  protected static load<Native extends Saveable>(kind: NativeKind<Native>, model: unknown): Native {
    const native = kind.blank();
    readState(native, { model }, VERSION);
    return native;
  }

  state(): Uint8Array {
    return writeState(this.native)[0].model as Uint8Array;
  }
}
