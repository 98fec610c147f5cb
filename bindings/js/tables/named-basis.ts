// The `basis` option of a fit, which names feature columns in whose groups coverage is promised.
import { refuse, type Warning } from "../base/error.js";
import { type Fields, readFields } from "../base/inputs/fields.js";
import { listSome } from "../base/inputs/labels.js";
import { columnsOf } from "../learners/raw-table.js";
import { Basis, type BasisOptions } from "./basis.js";
import type { Features } from "./cells.js";
import type { TableConditions } from "./conditions.js";
import type { Examples } from "./examples.js";
import type { Gauge, Lane } from "./lanes.js";
import { namedKeys } from "./schema.js";

/** A column of numbers with at most this many values has a group for each. */
const FEW_VALUES = 10;
const USUAL_BANDS = 4;

/** Undefined without the option. */
export function fitBasis(
  data: Fields,
  option: unknown,
  { schema, table }: Examples,
): Basis | undefined {
  if (option === undefined) {
    if (Array.isArray(data.basis) && typeof data.basis[0] === "string")
      refuse("basis", "must be a matrix (list columns in the options)", data.basis[0]);
    return undefined;
  }
  const given = Array.isArray(option)
    ? { columns: option }
    : readFields(option, "basis", ["columns", "bands"]);
  const { keys, dates } = schema;
  const columns = [...namedKeys(given.columns, "basis", keys)];
  if (columns.length === 0) refuse("basis", "must name at least 1 column", 0, "invalid-option");
  const bands = new Map(
    Object.entries(readFields(given.bands ?? {}, "basis.bands", columns.map(String))),
  );
  const categorical = columns.filter((key) => {
    const j = keys.indexOf(key);
    if (table.categories[j] > 0) return true;
    if (bands.get(`${key}`) !== undefined) return false;
    const { size } = new Set(columnsOf(table.values, keys.length, j));
    if (size > 1 && size <= FEW_VALUES && !dates.includes(j)) return true;
    bands.set(`${key}`, USUAL_BANDS);
    return false;
  });
  const options = { columns, categorical, bands: Object.fromEntries(bands) } as BasisOptions;
  return Basis.fit(data.features as Features, options);
}

/** Names the groups whose every row gets the whole space if it shares nothing with the table. */
export function smallGroups(
  basis: Basis | undefined,
  conditions: TableConditions,
  { lanes, freshLane }: { lanes: readonly Lane<Gauge>[]; freshLane: number },
  alpha: number,
): Warning[] {
  let lane = lanes[freshLane];
  while (lane.fallback >= 0) lane = lanes[lane.fallback];
  const { calibration } = lane;
  if (!basis || !calibration) return [];
  const all = conditions.groupSizes();
  const lacking = conditions.groupSizes(conditions.withoutThreshold(calibration, alpha));
  const small = basis.names.filter((_, j) => all[j] > 0 && lacking[j] === all[j]);
  const message = `alpha ${alpha} needs more calibration rows with ${listSome(small)}. Sets there are the whole space. Merge small groups, add rows or raise alpha.`;
  return small.length > 0 ? [{ code: "too-few-points", message }] : [];
}
