import { CoversetError, place, refuse } from "../base/error.js";
import { call } from "../base/frame.js";
import {
  checkColumns,
  checkLength,
  isList,
  type Numbers,
  readList,
  readMatrixAsIs,
} from "../base/inputs/arrays.js";
import { readOptions, readWhole } from "../base/inputs/fields.js";
import { LabelIndex } from "../base/inputs/labels.js";
import type { Label, Matrix, Vector } from "../base/inputs/types.js";
import core from "../generated/llm/logits.js";
import { type Candidate, fromNamedShares, readArray } from "./candidates.js";
import { isRecord } from "./records.js";

/** One row, a row for each sequence, or a `[batch, sequence, vocabulary]` tensor. */
export type Logits = Vector | Matrix;

export interface LogitOptions<Choice extends Label = Label> {
  /** The answers. Without `tokenIds`, there is one logit for each. */
  choices: readonly Choice[];
  /** For logits over a vocabulary: the token id of each choice, or the ids of its variants. */
  tokenIds?: readonly (number | readonly number[])[];
}

function lastPositions(tensor: Record<string, unknown>, dims: readonly unknown[]): object {
  const size = (axis: number) => readWhole(dims[axis], "logits.dims", 1, 2 ** 31);
  const [batch, positions, vocabulary] = [size(0), size(1), size(2)];
  const data = readList(tensor.data, "logits.data", "an array of numbers");
  checkLength("logits.data", data.length, {
    field: "dims",
    length: batch * positions * vocabulary,
  });
  const last = (row: number) =>
    [((row + 1) * positions - 1) * vocabulary, (row + 1) * positions * vocabulary] as const;
  const shape = { dims: [batch, vocabulary], type: tensor.type };
  if (!ArrayBuffer.isView(data))
    return Array.from({ length: batch }, (_, row) => data.slice(...last(row)));
  if (batch === 1) return { ...shape, data: data.subarray(...last(0)) };
  const rows = data.slice(0, batch * vocabulary);
  for (let row = 0; row < batch; row++) rows.set(data.subarray(...last(row)), row * vocabulary);
  return { ...shape, data: rows };
}

/** @internal The logits of the next token, a row for each sequence. */
export function readNextLogits(value: unknown): Numbers {
  let rows = value;
  if (isList(value)) {
    if (!isList(value[0])) rows = [value];
  } else if (isRecord(value) && Array.isArray(value.dims)) {
    const { dims, data, type } = value;
    if (dims.length === 1) rows = { data, type, dims: [1, dims[0]] };
    if (dims.length === 3) rows = lastPositions(value, dims);
  }
  return readMatrixAsIs(rows, "logits");
}

/** @internal */
export function checkOneRow(logits: Numbers): void {
  if (logits.length !== 1)
    refuse("logits", "must hold 1 sequence", logits.length, "shape-mismatch");
}

function readVariants(tokenIds: unknown, choices: number, vocabulary: number): number[][] {
  const lists = readArray(tokenIds, "tokenIds", "token ids, one entry for each choice");
  checkLength("tokenIds", lists.length, { field: "choices", length: choices });
  const owners = new Map<number, number>();
  return Array.from(lists, (entry, row) => {
    const where = place("tokenIds", row);
    const ids = new Set<number>();
    for (const given of Array.isArray(entry) ? entry : [entry]) {
      const id = readWhole(given, where, 0, vocabulary - 1);
      if ((owners.get(id) ?? row) !== row) {
        const message = `${where}: one token cannot tell two choices apart, and row ${owners.get(id)} has id ${id} too`;
        throw new CoversetError("ambiguous-choices", message);
      }
      owners.set(id, row);
      ids.add(id);
    }
    return [...ids];
  });
}

/** Candidates from logits: a classifier's, or a language model's at its last position. */
export function fromLogits<Choice extends Label>(
  logits: Logits,
  options: LogitOptions<Choice>,
): Candidate<`${Choice}`>[];
export function fromLogits(logits: Logits, options: LogitOptions): Candidate[] {
  const { choices, tokenIds } = readOptions(options, ["choices", "tokenIds"]);
  const names = LabelIndex.of(choices, "choices").labels.map(String);
  const row = readNextLogits(logits);
  checkOneRow(row);
  if (tokenIds === undefined) {
    checkColumns(
      row,
      names.length,
      "one for each of the choices (for a vocabulary, pass tokenIds)",
    );
  }
  const variants =
    tokenIds === undefined ? undefined : readVariants(tokenIds, names.length, row.columns);
  const probabilities = call((frame) => {
    const block = frame.input(row);
    core().softmaxInPlace(block);
    return frame.read(block);
  });
  const share = (i: number) =>
    variants ? variants[i].reduce((sum, id) => sum + probabilities[id], 0) : probabilities[i];
  return fromNamedShares(names, share);
}
