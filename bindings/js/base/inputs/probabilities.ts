import type { Block, Frame } from "../frame.js";
import { core } from "../module.js";
import { type Numbers, readMatrixAsIs } from "./arrays.js";
import { type Fields, readEither } from "./fields.js";

type Core = Record<`toProbabilities${32 | 64}`, (values: Block, logits: boolean) => void>;

/** The `probabilities` or `logits` of a call, in their own precision. */
export function readProbabilities(data: Fields): Numbers {
  const field = readEither(data, "probabilities", "logits");
  return readMatrixAsIs(data[field], field);
}

/** This frame's rows as checked probabilities. Logits go through a softmax. */
export function loadProbabilities(frame: Frame, matrix: Numbers): Block {
  const block = frame.input(matrix);
  const { toProbabilities32, toProbabilities64 } = core<Core>();
  const convert = matrix.kind === Float32Array ? toProbabilities32 : toProbabilities64;
  convert(block, matrix.field === "logits");
  return block;
}

/** How the numbers were given, from 0 to 3. Two forms of one row differ by rounding. */
export function formOf(matrix: Numbers): number {
  return (matrix.field === "logits" ? 2 : 0) + (matrix.kind === Float32Array ? 1 : 0);
}
