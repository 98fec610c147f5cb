// Several columns under "Promise for each". Their groups overlap, so they become one basis.
import { Basis } from "coverset";
import { quantile } from "d3-array";
import { sampleOf } from "../table/numbers";
import { literal, Verbatim } from "../table/write";
import type { Inputs } from "./inputs";
import { groupColumns } from "./tasks";

const QUARTILES = [0.25, 0.5, 0.75];

/** The quartiles, rounded to read well. A value that fills a quarter or more keeps its own band. */
function cutsOf(values: Float64Array): number[] {
  const sample = sampleOf(values).filter(Number.isFinite);
  const lowest = Math.min(...sample);
  const above = sample.filter((value) => value > lowest);
  if (above.length === 0) return [];
  const at = QUARTILES.map((share) => Math.max(quantile(sample, share) ?? 0, Math.min(...above)));
  const spread = at[2] - at[0] || at[0] - lowest;
  const place = 10 ** (Math.floor(Math.log10(spread)) - 1);
  const round = (cut: number): number => {
    const whole = sample.every(Number.isInteger) ? Math.max(1, place) : place;
    return Number((Math.ceil(cut / whole - 1e-9) * whole).toPrecision(15));
  };
  return [...new Set(at.map(round))];
}

/** The bands are cut on the held-out rows, so that the rows that calibrate have no say in them. */
export function fitBasis(all: Inputs, heldOut: Inputs): Basis {
  const names = groupColumns(all.mapping);
  const columns = heldOut.rows.values.group;
  const bands = names.flatMap((name, k) => {
    const values = columns[k];
    if (!(values instanceof Float64Array)) return [];
    const cuts = cutsOf(Float64Array.from(heldOut.chosen, (row) => values[row]));
    return [[name, cuts.length > 0 ? cuts : 2] as const];
  });
  return Basis.fit(all.groupRecords, {
    categorical: names.filter((_, k) => Array.isArray(columns[k])),
    bands: Object.fromEntries(bands),
  });
}

/** The line of a snippet that opens the basis beside a model, and the code that applies it to rows. */
export const OPEN_BASIS = "const basis = Basis.restore(saved.basis);";

export const basisCode = (rows: Inputs, indent = ""): Verbatim =>
  new Verbatim(`basis.apply(${literal(rows.groupRecords, indent)})`);
