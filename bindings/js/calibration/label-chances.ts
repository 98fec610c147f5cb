import { readNumber } from "../base/inputs/fields.js";

/** The option `minLabelProbability`. */
export function readLeastChance(value: unknown): number {
  const valid = (chance: number) => chance >= 1e-9 && chance <= 1;
  return readNumber(value, "minLabelProbability", "must be a number from 1e-9 to 1", valid, 1);
}
