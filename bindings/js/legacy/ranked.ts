// Scores in ascending order within each cell: the arrays of a RankedScores in C++.
import { call, type Frame } from "../base/frame.js";
import { calibrationCore, type Ranked } from "./core.js";

export interface RankedArrays {
  sorted: Float64Array;
  starts: Int32Array;
  tails: Float64Array;
  unit: number;
}

interface Layout {
  readonly cellCount: number;
  readonly cells?: Int32Array;
  readonly weights?: Float64Array;
  readonly clusters?: Int32Array;
}

export function rankScores(scores: Float64Array, layout: Layout): RankedArrays {
  const { cells, cellCount, weights, clusters } = layout;
  const sorted = new Float64Array(scores.length);
  const starts = new Int32Array(cellCount + 1);
  const tails = new Float64Array(weights || clusters ? scores.length : 0);
  const unit = call((frame) =>
    calibrationCore().rankScores(
      frame.all(scores),
      frame.all(cells),
      frame.all(weights),
      frame.out(sorted),
      frame.out(starts),
      frame.out(tails),
      frame.all(clusters),
    ),
  );
  return { sorted, starts, tails, unit };
}

export function loadRanked(frame: Frame, { sorted, starts, tails, unit }: RankedArrays): Ranked {
  return [frame.pinned(sorted), frame.pinned(starts), frame.pinned(tails), unit];
}
