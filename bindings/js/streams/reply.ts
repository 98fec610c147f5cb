// Reads the numbers that a quick call returns: see bindings/embind/streams/reply.h.
import { heap } from "../base/module.js";

/** One of a reply's numbers, which last until the next call. */
export function part(reply: number, index: number): number {
  return heap.f64[(reply >> 3) + index];
}
