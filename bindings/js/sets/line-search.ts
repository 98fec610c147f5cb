import { call } from "../base/frame.js";
import { type Fields, readWhole } from "../base/inputs/fields.js";
import type { Range, Vector } from "../base/inputs/types.js";
import type { Conditions } from "../calibration/types.js";
import { distributionCore } from "../distributions/core.js";
import type { Calibration } from "../legacy/calibration.js";
import { withObject } from "../legacy/handle.js";
import { evaluateAt, readCallback, readRowCount, readWindow, refuseNaN } from "./callbacks.js";
import { collectRegions, type Regions } from "./regions.js";
import { SearchQuery } from "./search-query.js";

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
  const query = new SearchQuery(calibration, data, rows, options);
  const sign = field === "score" ? 1 : -1;
  const native = distributionCore();

  const searchRow = (search: number, row: number) => {
    let probes = call((frame) => {
      const first = frame.list(Float64Array);
      native.startSearch(search, ...query.target(row), first);
      return frame.read(first);
    });
    while (probes.length > 0) {
      const values = evaluateAt(callback, field, [probes.slice()], row);
      probes = call((frame) => {
        const next = frame.list(Float64Array);
        const undefinedAt = native.answerSearch(search, frame.all(values), sign, next);
        return undefinedAt < 0 ? frame.read(next) : refuseNaN(field, row, [probes[undefinedAt]]);
      });
    }
  };
  return collectRegions(range, query, (writer, drain) =>
    withObject(native.newLevelSearch(...window, gridSize, ...range), (search) => {
      for (let row = 0; row < rows.length; row++) {
        searchRow(search, row);
        query.finish(row, native.finishSearch(search, writer));
        if (row % 1024 === 1023 || row === rows.length - 1) drain();
      }
    }),
  );
}
