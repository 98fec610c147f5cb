// Which rows judge the methods. They must stand to the others as new rows will.
import { holdOut, inspectTable } from "coverset";
import { mean, quantile, rollups } from "d3-array";
import { plural } from "../base/format";
import { finestPlace, sampleOf } from "../table/numbers";
import { quote } from "../table/table";
import { Inputs } from "./inputs";
import { profilesOf } from "./profiles";

export interface Split {
  /** Both are oldest first if the file is dated. */
  calibration: Inputs;
  heldOut: Inputs;
  /** The held-out rows are the latest. */
  dated: boolean;
}

/** No model is fitted to given predictions, so in more rows than this their copies do no harm. */
const MOST_ROWS_INSPECTED = 50_000;
/** Values that could differ in this many ways for each row seldom meet by chance. */
const ROOM_PER_ROW = 50;
/** A join or oversampling copies at least this share of the different rows. */
const COPIED_SHARE = 0.2;

/** How the package is to read the features. A ticked column is kept though it only numbers the rows. */
export function columnOptions({ mapping, rows }: Inputs): {
  keep: string[];
  categorical: string[];
} {
  const counters = new Set(
    profilesOf(rows.table).flatMap(({ name, counter }) => (counter ? name : [])),
  );
  const { features } = mapping.columns;
  return {
    keep: features.filter((name) => counters.has(name)),
    categorical: features.filter((name) => rows.conventions.kinds.get(name) === "text"),
  };
}

/** A row whose subject is blank is a subject of its own. */
function codeSubjects(inputs: Inputs): Int32Array | undefined {
  if (!inputs.has("cluster")) return undefined;
  const first = new Map<string, number>();
  return Int32Array.from(inputs.texts("cluster"), (name, k) => {
    if (name !== "" && !first.has(name)) first.set(name, k);
    return first.get(name) ?? k;
  });
}

/**
 * Copies among given predictions. Rounded or saturated outputs repeat by nature, and must keep their
 * weight, so the repeats have to be both widespread and beyond chance.
 */
function findCopies(all: Inputs): Int32Array | undefined {
  const { rows, chosen, outcomes } = all;
  const { y, time, ...given } = rows.values;
  const columns = Object.values(given)
    .flat()
    .filter((values) => values instanceof Float64Array);
  if (columns.length === 0 || chosen.length > MOST_ROWS_INSPECTED) return undefined;
  const room = [...columns, ...(outcomes instanceof Float64Array ? [outcomes] : [])].reduce(
    (ways, values) => {
      // Skewed values have a wide range, but crowd into a small part of it.
      const [low = 0, high = 0] = [0.25, 0.75].map((level) => quantile(sampleOf(values), level));
      return ways * (1 + (high - low) / finestPlace(values));
    },
    1,
  );
  if (room < ROOM_PER_ROW * chosen.length) return undefined;
  const features = Array.from(chosen, (row) => columns.map((values) => values[row]));
  const { clusters } = inspectTable({ features, y: outcomes }, { keep: [...columns.keys()] });
  const repeated = rollups(clusters ?? [], (same) => Number(same.length > 1), Number);
  return (mean(repeated, ([, repeats]) => repeats) ?? 0) >= COPIED_SHARE ? clusters : undefined;
}

/** The package's view of which rows belong together, given the subjects that the visitor named. */
function findClusters(all: Inputs, subjects: Int32Array | undefined): Int32Array | undefined {
  if (!all.has("features")) return subjects ?? findCopies(all);
  const data = { features: all.features, y: all.outcomes, clusters: subjects };
  return inspectTable(data, columnOptions(all)).clusters;
}

/** For each row, a code that it shares with its copies and the other rows of its subject. */
export const clustersOf = (all: Inputs): Int32Array | undefined =>
  findClusters(all, codeSubjects(all));

/** The latest rows, with no date on both sides of the cut. Undefined if all share one date. */
function splitByTime(all: Inputs, share: number): [Int32Array, Int32Array] | undefined {
  const times = all.rows.values.time[0] as Float64Array;
  const isSorted = all.chosen.every((row, k) => k === 0 || times[row] >= times[all.chosen[k - 1]]);
  const order = isSorted ? all.chosen : all.chosen.toSorted((a, b) => times[a] - times[b] || a - b);
  const boundary = times[order[order.length - Math.max(1, Math.round(share * order.length))]];
  const cut =
    order.findIndex((row) => times[row] >= boundary) ||
    order.findIndex((row) => times[row] > boundary);
  return cut > 0 ? [order.subarray(0, cut), order.subarray(cut)] : undefined;
}

export function splitRows(all: Inputs, share: number, seed: number): Split {
  const { mapping, rows, chosen } = all;
  const subjects = codeSubjects(all);
  const byTime = all.has("time") ? splitByTime(all, share) : undefined;
  const clusters = byTime ? subjects : findClusters(all, subjects);
  // A fit finds copies and subjects among its features by itself.
  const passedOn = mapping.columns.features ? subjects : clusters;
  const units = passedOn && new Int32Array(rows.table.rowNumbers.length);
  if (units) for (const [k, row] of chosen.entries()) units[row] = passedOn[k];
  const inputs = new Inputs(mapping, rows, chosen, units);
  if (byTime)
    return { calibration: inputs.with(byTime[0]), heldOut: inputs.with(byTime[1]), dated: true };

  const count = clusters ? new Set(clusters).size : chosen.length;
  if (count < chosen.length) {
    const what = subjects
      ? `of one ${quote(mapping.columns.cluster[0])}`
      : "that are copies, or of one subject,";
    rows.notes.push(
      `Rows ${what} stay together, so the file counts as ${plural(count, "separate case")}.`,
    );
  }
  const { kept, heldOut } = holdOut({ rows: chosen.length, clusters }, { share, seed });
  const among = (places: Int32Array): Inputs => inputs.with(places.map((k) => chosen[k]).sort());
  return { calibration: among(kept), heldOut: among(heldOut), dated: false };
}
