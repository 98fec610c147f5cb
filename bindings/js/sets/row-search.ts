// What the searches on the line and in the plane share.
import { call, type Frame } from "../base/frame.js";
import { type Fields, readBoolean } from "../base/inputs/fields.js";
import type { PolygonSearch, RegionSearch, RowSearch } from "../generated/types.js";
import { type Callback, evaluateAt, refuseNaN } from "./callbacks.js";
import type { Origin } from "./sets.js";

export interface DensityScale {
  /** Default true: the density's mass is 1, so finding less means that some was missed. */
  normalized?: boolean;
}

/** @internal */
export function readNormalized(data: Fields): boolean {
  return readBoolean(data.normalized, "normalized", true);
}

/** @internal The query, with a warning of the rows that the search has failed on. */
export function searchOrigin(query: Origin, search: RowSearch, normalized: boolean): Origin {
  return {
    alpha: query.alpha,
    warnings() {
      const warnings = query.warnings();
      const { rows, firstRow, found } = search.missed();
      if (rows === 0) return warnings;
      const reason =
        normalized && found < 1
          ? `the search found a mass of only ${found.toPrecision(4)} in row ${firstRow}. If the density lacks a constant factor, pass normalized: false. Otherwise`
          : `row ${firstRow} seems to have a mode too narrow for the search's finest grid. Normalise the density,`;
      const message = `${rows} of the sets are the whole space: ${reason} put search around every mode, or raise gridSize.`;
      return [...warnings, { code: "mass-missed", message }];
    },
  };
}

/** @internal Gives a function that takes the search through one row. */
export function rowSearcher(
  search: RegionSearch | PolygonSearch,
  dimensions: 1 | 2,
  callback: Callback,
  field: string,
): (row: number) => void {
  /** None once the row is done. They are filled as the frame ends. */
  const probes = (frame: Frame) => {
    const count = search.probeCount();
    const axes: Float64Array[] = [];
    for (let axis = 0; axis < dimensions && count > 0; axis++) {
      // A callback may keep each array, or read or transfer its buffer.
      axes.push(new Float64Array(count));
      search.writeProbes(axis, frame.out(axes[axis]));
    }
    return axes;
  };
  return (row) => {
    search.start(row);
    for (let axes = call(probes); axes.length > 0; ) {
      const values = evaluateAt(callback, field, axes, row);
      axes = call((frame) => {
        const undefinedAt = search.answer(frame.input(values));
        if (undefinedAt < 0) return probes(frame);
        // The callback may have written over its probes.
        const point = call(probes).map((axis) => axis[undefinedAt]);
        return refuseNaN(field, row, point);
      });
    }
  };
}
