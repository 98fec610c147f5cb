import { type Block, call } from "./frame.js";
import { core } from "./module.js";

/** The numbers from 0 to count - 1, in an order that depends only on the seed. */
export function shuffledRows(count: number, seed: number): Int32Array {
  const rows = new Int32Array(count);
  const native = core<{ shuffleRows(seed: number, out: Block): void }>();
  call((frame) => native.shuffleRows(seed, frame.out(rows)));
  return rows;
}
