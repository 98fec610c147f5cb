// Past rows, given to a tracker a chunk at a time. Without an origin for the sets, it is a warm start.
import { CoversetError } from "../base/error.js";
import { call, type Frame, forEachChunk } from "../base/frame.js";
import { type Numbers, readOptionalVector, readVector } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import type { Classes } from "../base/inputs/labels.js";
import type { AdaptiveConformal as Native } from "../generated/types.js";
import { Intervals, newBounds } from "../sets/intervals.js";
import { LabelSets } from "../sets/label-sets.js";
import { Members } from "../sets/members.js";
import type { Origin } from "../sets/sets.js";

/** Read `native` only after the input has been copied: a getter there may dispose of it. */
interface Owner {
  readonly native: Native;
}

type ChunkWork = (chunk: Frame) => void;

/** Refuses a field that does not go with the one that was given. */
export function refuseBeside(data: Fields, given: string, others: readonly string[]): void {
  for (const other of others) {
    if (other === given || data[other] === undefined) continue;
    throw new CoversetError("invalid-input", `data: takes ${given} or ${other}, but not both`);
  }
}

/** Learns all rows or none. They must be our own copy, so that what was checked is what is learned. */
function checkThenLearn(rows: number, bytesPerRow: number, check: ChunkWork, learn: ChunkWork) {
  if (rows === 0) call(check);
  // A lone chunk is checked by learning it.
  forEachChunk(rows, bytesPerRow, (chunk) => chunk.count < rows && check(chunk));
  forEachChunk(rows, bytesPerRow, learn);
}

export function learnBands(owner: Owner, data: Fields, origin?: Origin): Intervals | undefined {
  const points = data.lower === undefined && data.upper === undefined;
  const field = points ? "predictions" : "lower";
  const first = readVector(data[field], field);
  const lower = first.toFloat64();
  const upper = points ? undefined : readVector(data.upper, "upper", first).toFloat64();
  const scales = readOptionalVector(data.scales, "scales", first)?.toFloat64();
  const y = readVector(data.y, "y", first).toFloat64();
  const load = (chunk: Frame) => {
    const low = chunk.rows(lower);
    const high = upper ? chunk.rows(upper) : low;
    return [low, high, chunk.rows(scales), chunk.rows(y), points] as const;
  };
  const { native } = owner;
  const bounds = origin && newBounds(y.length);
  checkThenLearn(
    y.length,
    48,
    (chunk) => native.checkBands(...load(chunk)),
    (chunk) => {
      if (!bounds) return native.warmBands(...load(chunk));
      const { lower, upper, empty } = bounds;
      native.replayBands(...load(chunk), chunk.out(lower), chunk.out(upper), chunk.out(empty));
    },
  );
  return bounds && new Intervals(bounds, origin);
}

export function learnLabels(
  owner: Owner,
  matrix: Numbers,
  labels: unknown,
  classes: Classes,
  origin?: Origin,
): LabelSets | undefined {
  const { length, columns, field } = matrix;
  const values = matrix.toFloat64();
  const y = classes.encode(labels, "y", matrix);
  const load = (chunk: Frame) =>
    [chunk.rows(values, columns), field === "logits", chunk.rows(y)] as const;
  const { native } = owner;
  const members = origin && new Members(values.length);
  checkThenLearn(
    length,
    8 * columns + 12,
    (chunk) => native.checkLabels(...load(chunk)),
    (chunk) => {
      if (!members) return native.warmLabels(...load(chunk));
      members.write(
        chunk,
        chunk.start * columns,
        chunk.count * columns,
        Float64Array,
        (bits, keys) => native.replayLabels(...load(chunk), bits, keys),
      );
    },
  );
  return members && new LabelSets(length, members, classes, origin);
}

/** If the rows are counted, replaces the scores with their thresholds. */
export function learnScores({ native }: Owner, scores: Float64Array, counted: boolean): void {
  checkThenLearn(
    scores.length,
    16,
    (chunk) => native.checkScores(chunk.rows(scores)),
    (chunk) =>
      counted
        ? native.replayScores(chunk.rows(scores), chunk.out(scores))
        : native.warmScores(chunk.rows(scores)),
  );
}
