// Passes arrays to C++ through one reused scratch buffer.
import { copyOf, heap, indexOf, runtime, type Typed, type TypedKind, viewOf } from "./module.js";
import { closeScope, openScope } from "./pins.js";

export type { Typed, TypedKind };

/** The address of an array in WebAssembly memory. It lasts as long as its frame. */
export type Block<Values extends Typed = Typed> = number & { readonly block: Values };
/** Reads as an array that was not given. */
export const NONE = 0 as Block<never>;

/** A user's array, which checks its elements as it copies them. */
export interface RowSource {
  readonly length: number;
  readonly columns: number;
  readonly kind: TypedKind;
  copyRows(start: number, end: number, to: Typed, offset: number): void;
}

/**
 * Doubles that are written straight into the heap, in a frame of `call`. An array in between would
 * take as long to make as to fill.
 */
export function writtenBy(length: number, write: (to: Typed, offset: number) => void): RowSource {
  return { length, columns: 1, kind: Float64Array, copyRows: (_, __, to, at) => write(to, at) };
}

/** @internal In the order of Element in cpp/base/archive.h. */
export const KINDS: readonly TypedKind[] = [Uint8Array, Int32Array, Float32Array, Float64Array];
const WIDTHS = [1, 4, 4, 8];
/** The size of a Block of bindings/embind/base/wire.h, and the bit of its `allocated`. */
const HEADER = 16;
const ALLOCATED = 1 << 8;
const SCRATCH_BYTES = 1 << 20;
// A chunk's inputs and outputs stay in the L2 cache between the copy and the kernel.
const CHUNK_BYTES = 192 << 10;

let scratchTop = 0;
let scratchEnd = 0;

function elementOf(array: Typed): number {
  if (array instanceof Float64Array) return 3;
  return array instanceof Int32Array ? 1 : array instanceof Float32Array ? 2 : 0;
}

const dataOf = (block: Block) => heap.i32[block >> 2];
const lengthOf = (block: Block) => heap.i32[(block >> 2) + 1];
const elementIn = (block: Block) => heap.i32[(block >> 2) + 3] & 3;

function copy(from: Typed, start: number, count: number, to: Typed, offset: number): void {
  // A subarray costs more than a short loop.
  if (count > 6) to.set(count === from.length ? from : from.subarray(start, start + count), offset);
  else for (let i = 0; i < count; i++) to[offset + i] = from[start + i];
}

function describe(
  header: number,
  data: number,
  element: number,
  length: number,
  columns: number,
): Block<never> {
  const words = heap.i32;
  const at = header >> 2;
  words[at] = data;
  words[at + 1] = length;
  words[at + 2] = columns;
  words[at + 3] = element;
  return header as Block<never>;
}

/** A link of a list, which costs a small call less than an array does. */
interface Output {
  readonly block: Block;
  readonly to: Typed;
  readonly offset: number;
  readonly next: Output | undefined;
}

/** The blocks of one call into C++, over the rows from `start` to `end`. */
export class Frame {
  readonly start: number;
  readonly end: number;
  #outputs: Output | undefined;
  #allocations: number[] | undefined;
  /** Blocks whose values have an allocation of their own. */
  #owners: Block[] | undefined;

  constructor(start: number, end: number) {
    this.start = start;
    this.end = end;
  }

  /** How many rows the frame covers. Only a chunk's frame has a number. */
  get count(): number {
    return this.end - this.start;
  }

  /** This frame's rows of a user's array, or NONE without one. Its kind is checked in the call. */
  input(source: RowSource | undefined): Block<never> {
    if (!source) return NONE;
    const end = Math.min(this.end, source.length);
    const element = source.kind === Float64Array ? 3 : KINDS.indexOf(source.kind);
    const block = this.#reserve(element, (end - this.start) * source.columns, source.columns);
    // A getter in the input can call back in and grow the heap under the copy.
    for (let to: Typed | undefined; to !== viewOf(element); ) {
      to = viewOf(element);
      source.copyRows(this.start, end, to, indexOf(dataOf(block), element));
    }
    return block;
  }

  /** This frame's rows of our own array, or NONE without one. */
  rows<Values extends Typed = never>(array: Values | undefined, columns = 1): Block<Values> {
    if (!array) return NONE;
    const start = this.start * columns;
    return this.#load(array, start, Math.min(this.end * columns, array.length) - start, columns);
  }

  /** The whole of our own array, whatever the frame's rows, or NONE without one. */
  all<Values extends Typed = never>(array: Values | undefined, columns = 1): Block<Values> {
    return array ? this.#load(array, 0, array.length, columns) : NONE;
  }

  /** Room for this frame's rows of a result, copied there if the frame ends without an error. */
  out<Values extends Typed>(to: Values, columns = 1): Block<Values> {
    const offset = this.start * columns;
    const count = Math.min(this.end * columns, to.length) - offset;
    return this.copyBack(this.#reserve(elementOf(to), count, columns), to, offset);
  }

  /** Copies a block to an array if the frame ends without an error. */
  copyBack<Values extends Typed>(block: Block<Values>, to: Values, offset = 0): Block<Values> {
    this.#outputs = { block, to, offset, next: this.#outputs };
    return block;
  }

  /** Room that holds no particular values yet. */
  scratch<Kind extends TypedKind>(
    kind: Kind,
    length: number,
    columns = 1,
  ): Block<InstanceType<Kind>> {
    return this.#reserve(KINDS.indexOf(kind), length, columns);
  }

  /** This chunk's rows of a block that an outer frame made, without a copy. */
  part<Values extends Typed>(whole: Block<Values>): Block<Values> {
    const element = elementIn(whole);
    const columns = heap.i32[(whole >> 2) + 2];
    const data = dataOf(whole) + this.start * columns * WIDTHS[element];
    return describe(this.#bytes(HEADER), data, element, this.count * columns, columns);
  }

  /** A copy of a block's values, or of the first `length`. */
  read<Values extends Typed = Float64Array>(block: Block, length = lengthOf(block)): Values {
    return copyOf(dataOf(block), length, elementIn(block)) as Values;
  }

  #load(array: Typed, start: number, count: number, columns: number): Block<never> {
    const element = elementOf(array);
    const block = this.#reserve(element, count, columns);
    copy(array, start, count, viewOf(element), indexOf(dataOf(block), element));
    return block;
  }

  #bytes(count: number): number {
    if (scratchTop + count <= scratchEnd) {
      scratchTop += count;
      return scratchTop - count;
    }
    const address = runtime().allocate(count);
    this.#allocations ??= [];
    this.#allocations.push(address);
    return address;
  }

  /** Values too many for a chunk get an allocation of their own, which C++ may take over. */
  #reserve(element: number, length: number, columns: number): Block<never> {
    const bytes = Math.ceil((length * WIDTHS[element]) / 16) * 16;
    const large = bytes > 2 * CHUNK_BYTES;
    const header = this.#bytes(large ? HEADER : HEADER + bytes);
    if (!large) return describe(header, header + HEADER, element, length, columns);
    const block = describe(header, runtime().allocate(bytes), element | ALLOCATED, length, columns);
    this.#owners ??= [];
    this.#owners.push(block);
    return block;
  }

  run<Result>(work: (frame: Frame) => Result): Result {
    if (scratchEnd === 0) {
      scratchTop = runtime().allocate(SCRATCH_BYTES);
      scratchEnd = scratchTop + SCRATCH_BYTES;
    }
    const top = scratchTop;
    const firstRow = heap.firstRow;
    heap.firstRow = this.start;
    openScope(true);
    try {
      const result = work(this);
      for (let output = this.#outputs; output; output = output.next) {
        const { block, to, offset } = output;
        const element = elementIn(block);
        copy(viewOf(element), indexOf(dataOf(block), element), lengthOf(block), to, offset);
      }
      return result;
    } finally {
      closeScope();
      scratchTop = top;
      heap.firstRow = firstRow;
      if (this.#owners) for (const block of this.#owners) runtime().release(dataOf(block));
      if (this.#allocations) for (const address of this.#allocations) runtime().release(address);
    }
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
