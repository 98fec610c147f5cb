// Starts the WebAssembly module on first use, adds each unit's code when it is first asked for, and
// turns failures in C++ into errors.
import load, { type Runtime } from "../generated/runtime.js";
import { CoversetError, place, show } from "./error.js";

export type Typed = Uint8Array | Int32Array | Float32Array | Float64Array;
export type TypedKind = new (length: number) => Typed;

/** Some code that other units may share, with its number. */
type Piece = readonly [index: number, compile: () => WebAssembly.Module];

/** Views of the module's memory. Any call into the module may replace them, so never keep one. */
export const heap = {
  u8: new Uint8Array(0),
  i32: new Int32Array(0),
  f32: new Float32Array(0),
  f64: new Float64Array(0),
  /** The row of the caller's input that is row 0 to the C++ now running. */
  firstRow: 0,
};

/** The view of one Element of cpp/base/archive.h. */
export function viewOf(element: number): Typed {
  return element === 3 ? heap.f64 : element === 1 ? heap.i32 : element === 2 ? heap.f32 : heap.u8;
}

/** The index in its view of an element's address. */
export function indexOf(address: number, element: number): number {
  return address >> (element === 3 ? 3 : element === 0 ? 0 : 2);
}

/** A copy of an array in the heap. */
export function copyOf(address: number, length: number, element: number): Typed {
  const first = indexOf(address, element);
  const view = viewOf(element);
  if (length < 1000) return view.slice(first, first + length);
  // Unlike slice, this does not first fill the new array with zeros.
  return new (view.constructor as new (from: Typed) => Typed)(view.subarray(first, first + length));
}

let copy: Typed | undefined;

/** What running C++ may call: see bindings/embind/library.js. Each must first `renewViews`. */
export const hooks: {
  /** Returns false to stop a fit. */
  onProgress?: (done: number) => boolean;
  /** Returns whether it freed any. */
  onShortOfMemory: () => boolean;
  onArchive?: (
    method: number,
    key: number,
    first: number,
    second: number,
    failed: number,
  ) => number;
  copyOut(address: number, length: number, element: number): void;
  takeCopy(): Typed;
  afterCall(): void;
} = {
  afterCall() {
    // Growth detaches the view, which then reads undefined: one test finds both.
    if (heap.i32[failure] !== 0) throwIfFailed();
  },
  onShortOfMemory: () => false,
  copyOut(address, length, element) {
    renewViews();
    copy = copyOf(address, length, element);
  },
  takeCopy() {
    const taken = copy as Typed;
    copy = undefined;
    return taken;
  },
};

/** Emscripten's module, on which Embind puts all that is registered. */
let emscripten: Runtime & {
  HEAPU8: Uint8Array<ArrayBuffer>;
  wasmExports: WebAssembly.ModuleImports;
};
/** Until this is known, it points at a word that is always 0. */
let failure = 0;
/** What each loaded piece exports to the others, by the character with its number. */
const linked: WebAssembly.Imports = {};

/** Growth of the memory detaches the views. */
export function renewViews(): void {
  if (heap.u8.length > 0) return;
  const { buffer } = emscripten.HEAPU8;
  heap.u8 = new Uint8Array(buffer);
  heap.i32 = new Int32Array(buffer);
  heap.f32 = new Float32Array(buffer);
  heap.f64 = new Float64Array(buffer);
}

const literals = new Map<number, string>();

/** A string literal of C++. */
export function literalAt(address: number): string {
  let text = literals.get(address);
  if (text === undefined) {
    text = String.fromCharCode(...heap.u8.subarray(address, heap.u8.indexOf(0, address)));
    literals.set(address, text);
  }
  return text;
}

/** Reads the Failure of bindings/embind/base/runtime.cpp. */
function throwIfFailed(): void {
  renewViews();
  const [failed, field, rule, row, column, hasValue] = heap.i32.subarray(failure, failure + 6);
  if (failed === 0) return;
  heap.i32[failure] = 0;
  const code = literalAt(failed);
  if (code === "out-of-memory") {
    // Eigen allocates without asking for the cache, so this lets the next try have it.
    while (hooks.onShortOfMemory());
    throw new CoversetError(code, "The job needs more memory than WebAssembly can give.");
  }
  if (code === "internal")
    throw new CoversetError(code, "Coverset failed inside. Please report it.");
  const where = place(literalAt(field), row < 0 ? row : row + heap.firstRow, column);
  const value = hasValue ? `, got ${show(heap.f64[failure / 2 + 3])}` : "";
  throw new CoversetError(code, `${where}: ${literalAt(rule)}${value}`);
}

/** What every unit rests on: memory, and the classes' common base. */
export function runtime(): Runtime {
  if (failure === 0) {
    // The build hands the loader a compiled module, so it never reads these bytes.
    emscripten = { wasmBinary: new Uint8Array(0), hooks } as unknown as typeof emscripten;
    load(emscripten);
    linked["\0"] = emscripten.wasmExports;
    failure = emscripten.failureAddress() / 4;
  }
  return emscripten;
}

/** For the generated modules: gives a function that returns what a unit registers. */
export function unit(index: number, code: readonly Piece[]): () => object {
  let bound = false;
  return () => {
    if (bound) return emscripten;
    const { bindUnit } = runtime();
    for (const [piece, compile] of code) {
      linked[String.fromCharCode(piece)] ??= new WebAssembly.Instance(compile(), linked).exports;
    }
    bindUnit(index);
    bound = true;
    return emscripten;
  };
}
