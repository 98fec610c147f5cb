import { call } from "../base/frame.js";
import { type Fields, readWhole, refuseOption } from "../base/inputs/fields.js";
import type { Range, Vector } from "../base/inputs/types.js";
import type { Conditions } from "../calibration/types.js";
import { jointCore } from "../distributions/core.js";
import type { Calibration } from "../legacy/calibration.js";
import { withObject } from "../legacy/handle.js";
import { evaluateAt, readCallback, readRowCount, readWindow, refuseNaN } from "./callbacks.js";
import { type Outline, Polygons } from "./polygons.js";
import { SearchQuery } from "./search-query.js";

/** Gives one number for each point `(xs[i], ys[i])`. */
export type PlaneCallback = (xs: Float64Array, ys: Float64Array, row: number) => Vector;

export interface PlaneSearch extends Conditions {
  /** The number of rows. */
  length: number;
  /** Where to look first, along x and along y. The grid then follows the set. */
  search: readonly [Range, Range];
  /** Points along each side of the grid. Default 96. */
  gridSize?: number;
}

function readPlane(search: unknown): Float64Array {
  if (!Array.isArray(search) || search.length < 2 || !Array.isArray(search[0])) {
    refuseOption("search", "must be [[xMin, xMax], [yMin, yMax]]", search);
  }
  if (search.length > 2) {
    const rule =
      "must have 2 dimensions: a grid in more is too coarse or too large, so use JointEllipsoids";
    refuseOption("search", rule, search.length);
  }
  return Float64Array.of(...readWindow(search[0]), ...readWindow(search[1]));
}

function trace(
  search: number,
  scoreAt: (xs: Float64Array, ys: Float64Array) => Float64Array,
): Outline {
  const native = jointCore();
  for (
    let count = native.countPlaneProbes(search);
    count > 0;
    count = native.countPlaneProbes(search)
  ) {
    const [xs, ys] = [new Float64Array(count), new Float64Array(count)];
    call((frame) => native.writePlaneProbes(search, frame.out(xs), frame.out(ys)));
    const scores = scoreAt(xs, ys);
    call((frame) => native.answerPlaneProbes(search, frame.all(scores)));
  }
  return call((frame) => {
    const [points, rings] = [frame.list(Float64Array), frame.list(Int32Array)];
    const area = native.takeContours(search, points, rings);
    return { area, points: frame.read(points), rings: frame.read<Int32Array>(rings) };
  });
}

/** @internal The level sets of the user's score, or of the negative of their log density. */
export function searchPlane(
  calibration: Calibration,
  data: Fields,
  field: "score" | "logDensity",
  options: unknown,
): Polygons {
  const callback = readCallback(data, field);
  const rows = readRowCount(data);
  const start = readPlane(data.search);
  const size = readWhole(data.gridSize, "gridSize", 8, 2000, 96);
  const query = new SearchQuery(calibration, data, rows, options);
  const { thresholds } = query;

  const scoreAt = (xs: Float64Array, ys: Float64Array, row: number) => {
    const values = evaluateAt(callback, field, [xs.slice(), ys.slice()], row);
    for (let i = 0; i < values.length; i++) {
      if (field === "logDensity") values[i] = -values[i];
      if (!Number.isNaN(values[i])) continue;
      // Past the user's own window, NaN says that the score is not defined there.
      const asked =
        xs[i] >= start[0] && xs[i] <= start[1] && ys[i] >= start[2] && ys[i] <= start[3];
      values[i] = asked ? refuseNaN(field, row, [xs[i], ys[i]]) : Infinity;
    }
    return values;
  };
  const outlines = Array.from(thresholds, (_, row) => {
    const made = call((f) => jointCore().newPlaneSearch(f.all(start), size, ...query.target(row)));
    return withObject(made, (search) => {
      const outline = trace(search, (xs, ys) => scoreAt(xs, ys, row));
      query.finish(row, jointCore().planeMassIfMissed(search));
      return outline;
    });
  });
  const holds = (x: number, y: number, row: number) =>
    scoreAt(Float64Array.of(x), Float64Array.of(y), row)[0] <= thresholds[row];
  return new Polygons(outlines, holds, query);
}
