// Passes arrays to C++ through one reused scratch buffer.
import { core, heap } from "./module.js";
import { endCall, pin } from "./pins.js";

/** The address of an array in WebAssembly memory. It lasts as long as its frame. */
export type Block = number & { readonly block: unique symbol };
/** Reads as an empty span. */
export const NONE = 0 as Block;

export type Typed = Uint8Array | Int32Array | Float32Array | Float64Array;
export type TypedKind =
  Uint8ArrayConstructor | Int32ArrayConstructor | Float32ArrayConstructor | Float64ArrayConstructor;

/** A user's array, which checks its elements as it copies them. */
export interface RowSource {
  readonly length: number;
  readonly columns: number;
  readonly kind: TypedKind;
  copyRows(start: number, end: number, to: Typed, offset: number): void;
}

// The order of Element in bindings/embind/expose.h.
const KINDS: readonly unknown[] = [Uint8Array, Int32Array, Float32Array, Float64Array];
const SHIFTS = [0, 2, 2, 3];
const HEADER = 16;
const SCRATCH_BYTES = 1 << 20;
// A chunk's inputs and outputs stay in the L2 cache between the copy and the kernel.
const CHUNK_BYTES = 192 << 10;

let scratchTop = 0;
let scratchEnd = 0;
let openFrames = 0;

function viewOf(element: number): Typed {
  return element === 3 ? heap.f64 : element === 1 ? heap.i32 : element === 2 ? heap.f32 : heap.u8;
}

function elementOf(array: Typed): number {
  if (array instanceof Float64Array) return 3;
  return array instanceof Int32Array ? 1 : array instanceof Float32Array ? 2 : 0;
}

function copy(from: Typed, start: number, count: number, to: Typed, offset: number): void {
  // A subarray costs more than a short loop.
  if (count > 6) to.set(count === from.length ? from : from.subarray(start, start + count), offset);
  else for (let i = 0; i < count; i++) to[offset + i] = from[start + i];
}

function describe(address: number, element: number, length: number, columns: number): Block {
  const words = heap.i32;
  const at = address >> 2;
  words[at] = address + HEADER;
  words[at + 1] = length;
  words[at + 2] = columns;
  words[at + 3] = element;
  return address as Block;
}

function fill(block: Block, element: number, from: Typed, start: number, count: number): Block {
  copy(from, start, count, viewOf(element), (block + HEADER) >> SHIFTS[element]);
  return block;
}

/** The blocks of one call into C++, over the rows from `start` to `end`. */
export class Frame {
  readonly start: number;
  readonly end: number;
  readonly #outputs: { block: Block; to: Typed; offset: number }[] = [];
  #allocations: number[] | undefined;
  #lists: Block[] | undefined;

  constructor(start: number, end: number) {
    this.start = start;
    this.end = end;
  }

  /** How many rows the frame covers. Only a chunk's frame has a number. */
  get count(): number {
    return this.end - this.start;
  }

  /** This frame's rows of a user's array, or NONE without one. */
  input(source: RowSource | undefined): Block {
    if (!source) return NONE;
    const end = Math.min(this.end, source.length);
    const element = KINDS.indexOf(source.kind);
    const block = this.#reserve(element, (end - this.start) * source.columns, source.columns);
    // A getter in the input can call back in and grow the heap under the copy.
    for (let to: Typed | undefined; to !== viewOf(element); ) {
      to = viewOf(element);
      source.copyRows(this.start, end, to, (block + HEADER) >> SHIFTS[element]);
    }
    return block;
  }

  /** This frame's rows of our own array, or NONE without one. */
  rows(array: Typed | undefined, columns = 1): Block {
    if (!array) return NONE;
    const start = this.start * columns;
    const count = Math.min(this.end * columns, array.length) - start;
    const element = elementOf(array);
    return fill(this.#reserve(element, count, columns), element, array, start, count);
  }

  /** The whole of our own array, whatever the frame's rows, or NONE without one. */
  all(array: Typed | undefined, columns = 1): Block {
    if (!array) return NONE;
    const element = elementOf(array);
    return fill(this.#reserve(element, array.length, columns), element, array, 0, array.length);
  }

  /**
   * As `all`, for an array that never changes. The last few large ones stay in the heap, so that
   * one row against a large calibration does not copy it every time.
   */
  pinned(array: Typed | undefined, columns = 1): Block {
    if (!array || array.length <= 256) return this.all(array, columns);
    const element = elementOf(array);
    const address = pin(array, HEADER + array.byteLength, (fresh) =>
      fill(fresh as Block, element, array, 0, array.length),
    );
    return describe(address, element, array.length, columns);
  }

  /** Room for this frame's rows of a result, copied there if the frame ends without an error. */
  out(to: Typed, columns = 1): Block {
    const offset = this.start * columns;
    const count = Math.min(this.end * columns, to.length) - offset;
    return this.copyBack(this.#reserve(elementOf(to), count, columns), to, offset);
  }

  /** Copies a block to an array if the frame ends without an error. */
  copyBack(block: Block, to: Typed, offset = 0): Block {
    this.#outputs.push({ block, to, offset });
    return block;
  }

  /** Room that holds no particular values yet. */
  scratch(kind: TypedKind, length: number, columns = 1): Block {
    return this.#reserve(KINDS.indexOf(kind), length, columns);
  }

  /** A block for a `std::vector<T>&` result. Use it in one call, and then `read` it. */
  list(kind: TypedKind): Block {
    const block = this.scratch(kind, 0);
    this.#lists ??= [];
    this.#lists.push(block);
    return block;
  }

  /** A copy of a block's values, or of the first `length`. */
  read<Values extends Typed = Float64Array>(block: Block, length?: number): Values {
    const element = heap.i32[(block >> 2) + 3];
    const first = heap.i32[block >> 2] >> SHIFTS[element];
    return viewOf(element).slice(first, first + (length ?? heap.i32[(block >> 2) + 1])) as Values;
  }

  #reserve(element: number, length: number, columns: number): Block {
    const bytes = HEADER + Math.ceil((length * (1 << SHIFTS[element])) / 16) * 16;
    let address = scratchTop;
    if (address + bytes <= scratchEnd) {
      scratchTop += bytes;
    } else {
      address = core().allocate(bytes);
      this.#allocations ??= [];
      this.#allocations.push(address);
    }
    return describe(address, element, length, columns);
  }

  run<Result>(work: (frame: Frame) => Result): Result {
    if (scratchEnd === 0) {
      scratchTop = core().allocate(SCRATCH_BYTES);
      scratchEnd = scratchTop + SCRATCH_BYTES;
    }
    const top = scratchTop;
    const firstRow = heap.firstRow;
    heap.firstRow = this.start;
    openFrames++;
    try {
      const result = work(this);
      for (const { block, to, offset } of this.#outputs) {
        const element = heap.i32[(block >> 2) + 3];
        const count = heap.i32[(block >> 2) + 1];
        copy(viewOf(element), (block + HEADER) >> SHIFTS[element], count, to, offset);
      }
      return result;
    } finally {
      scratchTop = top;
      heap.firstRow = firstRow;
      openFrames--;
      this.#release();
    }
  }

  #release(): void {
    if (this.#lists) {
      for (const list of this.#lists) {
        if (heap.i32[(list >> 2) + 1] > 0) core().release(heap.i32[list >> 2]);
      }
    }
    if (this.#allocations) for (const address of this.#allocations) core().release(address);
    if (openFrames === 0) endCall();
  }
}

/** Runs work on whole arrays. Frames nest, so a user's callback may call back in. */
export function call<Result>(work: (frame: Frame) => Result): Result {
  return new Frame(0, 2 ** 30 - 1).run(work);
}

/** Runs work on cache-sized runs of rows. Each starts at a multiple of 8, as bit sets need. */
export function forEachChunk(
  rows: number,
  bytesPerRow: number,
  work: (frame: Frame) => void,
): void {
  const step = Math.max(8, (CHUNK_BYTES / Math.max(bytesPerRow, 1)) & ~7);
  for (let start = 0; start < rows; start += step) {
    new Frame(start, Math.min(start + step, rows)).run(work);
  }
}
