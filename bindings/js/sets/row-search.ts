// What the searches on the line and in the plane share.
import { type Fields, readBoolean } from "../base/inputs/fields.js";
import type { RowSearch } from "../generated/types.js";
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
