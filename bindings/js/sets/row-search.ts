// What the searches on the line and in the plane share.
import { call } from "../base/frame.js";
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

const LARGEST_SLAB = 1 << 14;

/** Gives new arrays, which a callback may keep. Short ones share a buffer, as each is dear to make. */
function slabs(): (length: number) => Float64Array {
  let slab = new Float64Array(0);
  let used = 0;
  return (length) => {
    if (length > LARGEST_SLAB / 8) return new Float64Array(length);
    if (used + length > slab.length) {
      slab = new Float64Array(Math.min(2 * (slab.length + length), LARGEST_SLAB));
      used = 0;
    }
    used += length;
    return slab.subarray(used - length, used);
  };
}

/** @internal Gives a function that takes the search through one row. */
export function rowSearcher(
  search: RegionSearch | PolygonSearch,
  dimensions: 1 | 2,
  callback: Callback,
  field: string,
): (row: number) => void {
  const newArray = slabs();
  const along = (axis: number, count: number) => {
    const coordinates = newArray(count);
    call((frame) => search.writeProbes(axis, frame.out(coordinates)));
    return coordinates;
  };
  const probes = (count: number) =>
    dimensions === 1 ? [along(0, count)] : [along(0, count), along(1, count)];
  return (row) => {
    search.start(row);
    for (let count = search.probeCount(); count > 0; count = search.probeCount()) {
      const values = evaluateAt(callback, field, probes(count), row);
      const undefinedAt = call((frame) => search.answer(frame.input(values)));
      if (undefinedAt < 0) continue;
      // The callback may have written over its probes.
      const point = probes(count).map((axis) => axis[undefinedAt]);
      refuseNaN(field, row, point);
    }
  };
}
