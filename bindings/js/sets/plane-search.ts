import { call } from "../base/frame.js";
import { withObject } from "../base/handle.js";
import { type Fields, readWhole, refuseOption } from "../base/inputs/fields.js";
import type { Range, Vector } from "../base/inputs/types.js";
import type { Calibration } from "../calibration/calibration.js";
import { Query } from "../calibration/query.js";
import type { Conditions } from "../calibration/types.js";
import core from "../generated/sets/polygon_search.js";
import searches from "../generated/sets/row_search.js";
import { evaluateAt, readCallback, readRowCount, readWindow, refuseNaN } from "./callbacks.js";
import { Polygons } from "./polygons.js";
import { readNormalized, rowSearcher, searchOrigin } from "./row-search.js";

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

function readPlane(search: unknown): [number, number][] {
  if (!Array.isArray(search) || search.length < 2 || !Array.isArray(search[0])) {
    refuseOption("search", "must be [[xMin, xMax], [yMin, yMax]]", search);
  }
  if (search.length > 2) {
    const rule =
      "must have 2 dimensions: a grid in more is too coarse or too large, so use JointEllipsoids";
    refuseOption("search", rule, search.length);
  }
  return [readWindow(search[0]), readWindow(search[1])];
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
  const [x, y] = readPlane(data.search);
  const gridSize = readWhole(data.gridSize, "gridSize", 8, 2000, 96);
  const query = new Query(calibration, data, rows, options);
  const settings = { x, y, gridSize, normalized: readNormalized(data) };
  const searched = searches().Searched[field];
  const thresholds = new Float64Array(rows.length);

  const holds = (atX: number, atY: number, row: number) => {
    const point = [Float64Array.of(atX), Float64Array.of(atY)];
    const [value] = evaluateAt(callback, field, point, row).toFloat64();
    const score = core().planeScore(searched, settings, atX, atY, value);
    return Number.isNaN(score) ? refuseNaN(field, row, [atX, atY]) : score <= thresholds[row];
  };
  const made = call((f) =>
    core().PolygonSearch.create(calibration.native, query.load(f), rows.length, searched, settings),
  );
  return withObject(made, (search) => {
    const searchRow = rowSearcher(search, 2, callback, field);
    const outlines = Array.from(thresholds, (_, row) => {
      searchRow(row);
      thresholds[row] = search.finalThreshold();
      return search.outline();
    });
    return new Polygons(outlines, holds, searchOrigin(query, search, settings.normalized));
  });
}
