import { call } from "../base/frame.js";
import { withObject } from "../base/handle.js";
import { type Fields, readWhole } from "../base/inputs/fields.js";
import type { Range, Vector } from "../base/inputs/types.js";
import type { Calibration } from "../calibration/calibration.js";
import { Query } from "../calibration/query.js";
import type { Conditions } from "../calibration/types.js";
import core from "../generated/sets/region_search.js";
import searches from "../generated/sets/row_search.js";
import { readCallback, readRowCount, readWindow } from "./callbacks.js";
import { collectRegions, type Regions } from "./regions.js";
import { readNormalized, rowSearcher, searchOrigin } from "./row-search.js";

/** Gives one number for each point of the grid. It is called several times a row, on other grids. */
export type LineCallback = (grid: Float64Array, row: number) => Vector;

export interface LineSearch extends Conditions {
  /** The number of rows. */
  length: number;
  /** Where to look closely. The search goes on, more coarsely, far past both ends. */
  search: Range;
  /** Points in the first grid. Default 256. */
  gridSize?: number;
}

/** @internal The level sets of the user's score, or of the negative of their log density. */
export function searchLine(
  calibration: Calibration,
  data: Fields,
  field: "score" | "logDensity",
  range: Range,
  options: unknown,
): Regions {
  const callback = readCallback(data, field);
  const rows = readRowCount(data);
  const window = readWindow(data.search);
  const gridSize = readWhole(data.gridSize, "gridSize", 2, 1_000_000, 256);
  const query = new Query(calibration, data, rows, options);
  const settings = { window, gridSize, normalized: readNormalized(data) };
  const searched = searches().Searched[field];
  const made = call((f) =>
    core().RegionSearch.create(calibration.native, query.load(f), rows.length, searched, settings, [
      ...range,
    ]),
  );
  return withObject(made, (search) =>
    collectRegions(range, searchOrigin(query, search, settings.normalized), (add) => {
      const searchRow = rowSearcher(search, 1, callback, field);
      for (let row = 0; row < rows.length; row++) {
        searchRow(row);
        if (row % 1024 === 1023 || row === rows.length - 1) add(search.takeRegions());
      }
    }),
  );
}
