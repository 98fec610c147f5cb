// Seeded draws for simulated data and for splitting rows.
import { randomLcg, randomNormal } from "d3-random";

export interface Random {
  uniform(): number;
  normal(): number;
}

/** Near seeds would start a linear generator at near values. */
function scramble(value: number): number {
  const mixed = Math.imul(value ^ (value >>> 16), 0x45d9f3b);
  return Math.imul(mixed ^ (mixed >>> 16), 0x45d9f3b) ^ (mixed >>> 13);
}

/** `stream` tells apart the generators that one seed gives. */
export function seeded(seed: number, stream = 0): Random {
  const uniform = randomLcg((scramble(scramble(seed + 1) + stream) >>> 0) / 2 ** 32);
  return { uniform, normal: randomNormal.source(uniform)() };
}

/** The indices below `total`, divided at random into `first` of them and the rest. */
export function splitRows(total: number, first: number, random: Random): [Int32Array, Int32Array] {
  const rows = new Int32Array(total);
  for (let i = 0; i < total; i++) rows[i] = i;
  for (let i = 0; i < first; i++) {
    const j = i + Math.floor(random.uniform() * (total - i));
    [rows[i], rows[j]] = [rows[j], rows[i]];
  }
  return [rows.subarray(0, first), rows.subarray(first)];
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Evenly spaced values, both ends included. */
export function grid([from, to]: readonly number[], count: number): number[] {
  return times(count, (i) => from + ((to - from) * i) / (count - 1));
}
