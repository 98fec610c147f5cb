// Starts the WebAssembly module on first use, and turns its failures into errors.
import load from "#loader";
import { CoversetError, place, show } from "./error.js";

interface Memory {
  failureAddress(): number;
  allocate(bytes: number): number;
  release(address: number): void;
  destroy(address: number): void;
  bytesInUse(): number;
}

type Exposed = (...wires: unknown[]) => number;

/** Views of the module's memory. Any call into the module may replace them, so never keep one. */
export const heap = {
  u8: new Uint8Array(0),
  i32: new Int32Array(0),
  f32: new Float32Array(0),
  f64: new Float64Array(0),
  /** The row of the caller's input that is row 0 to the C++ now running. */
  firstRow: 0,
};

/** Functions that running C++ may call. */
export const hooks: {
  /** Returns false to stop a fit. */
  onProgress?: (done: number) => boolean;
  /** Returns whether it freed any. */
  onShortOfMemory?: () => boolean;
} = {};

let emscripten: Record<string, unknown>;
let functions: unknown;
let failure = 0;

function refreshViews(): void {
  const { buffer } = emscripten.HEAPU8 as Uint8Array<ArrayBuffer>;
  heap.u8 = new Uint8Array(buffer);
  heap.i32 = new Int32Array(buffer);
  heap.f32 = new Float32Array(buffer);
  heap.f64 = new Float64Array(buffer);
}

function textAt(address: number): string {
  return String.fromCharCode(...heap.u8.subarray(address, heap.u8.indexOf(0, address)));
}

/** Reads the Failure of bindings/embind/memory.cpp. */
function throwIfFailed(): void {
  if (heap.u8.length === 0) refreshViews();
  const [kind, field, rule, row, column] = heap.i32.subarray(failure, failure + 5);
  if (kind === 0) return;
  heap.i32[failure] = 0;
  if (kind === 2) {
    // Eigen allocates without asking for the cache, so this lets the next try have it.
    hooks.onShortOfMemory?.();
    throw new CoversetError(
      "out-of-memory",
      "The job needs more memory than WebAssembly can give.",
    );
  }
  if (kind === 3) throw new CoversetError("internal", "Coverset failed inside. Please report it.");
  const where = place(textAt(field), row < 0 ? row : row + heap.firstRow, column);
  const value = show(heap.f64[failure / 2 + 3]);
  throw new CoversetError("invalid-input", `${where}: ${textAt(rule)}, got ${value}`);
}

function checked(exposed: Exposed): Exposed {
  return (...wires) => {
    const result = exposed(...wires);
    // Growth detaches the view, which then reads undefined: one test finds both.
    if (heap.i32[failure] !== 0) throwIfFailed();
    return result;
  };
}

function start(): unknown {
  // The build hands the loader a compiled module, so it never reads these bytes.
  const module: Record<string, unknown> = { wasmBinary: new Uint8Array(0), hooks };
  load(module);
  emscripten = module;
  refreshViews();
  failure = (module.failureAddress as Exposed)() / 4;
  const exposed = Object.entries(module).filter(([, value]) => typeof value === "function");
  return Object.fromEntries(exposed.map(([name, value]) => [name, checked(value as Exposed)]));
}

/** The C++ functions, typed by the caller to match one file of bindings/embind. */
export function core<Functions = Memory>(): Functions {
  functions ??= start();
  return functions as Functions;
}
