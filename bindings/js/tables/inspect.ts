// What the fits find in a table, for callers who hold out rows of their own.

import { call } from "../base/frame.js";
import { checkLength, type Sized } from "../base/inputs/arrays.js";
import { readFields, readOptions, readSeed, readShare, readWhole } from "../base/inputs/fields.js";
import { readClassLabels } from "../base/inputs/label-order.js";
import { limits } from "../base/inputs/limits.js";
import type { Labels, Vector } from "../base/inputs/types.js";
import { type Clusters, readClusters } from "../calibration/conditions.js";
import type { Clustered } from "../calibration/types.js";
import holdOutCore from "../generated/tables/hold_out.js";
import core from "../generated/tables/inspect.js";
import type { TableFindings as Structure } from "../generated/types.js";
import { readCell } from "./cells.js";
import { Examples, readTargets, type Targets } from "./examples.js";
import type { ColumnOptions, TableData } from "./fit-options.js";
import type { Key } from "./source.js";

export interface TableFindings {
  /** The columns that only number the rows. */
  counters: Key[];
  /** The columns that name a subject with several rows. */
  identifiers: Key[];
  /** The column that orders the rows in time. */
  time: Key | undefined;
  /** How many rows repeat the features of an earlier one. */
  copies: number;
  /** A code for each row. Rows that share one must stay together in any split. */
  clusters: Int32Array | undefined;
}

/** @internal */
export function findStructure(examples: Examples): Omit<Structure, "units"> & { units: Clusters } {
  const found = call((frame) => core().inspectTable(...examples.blocks(frame)));
  return { ...found, units: found.units.length > 0 ? found.units : undefined };
}

function readAnyTargets(y: unknown, like: Sized): Targets {
  if (y === undefined) return { y: new Float64Array(0) };
  // Before the scan, which would take minutes over a vast sparse array.
  if (Array.isArray(y)) checkLength("y", y.length, like);
  const hasWords = Array.isArray(y) && y.some((cell) => typeof readCell(cell) === "string");
  return hasWords ? readClassLabels(y, undefined, like) : readTargets(y, like);
}

/** Finds what keeps a table's rows from being independent draws. The fits do this by themselves. */
export function inspectTable(
  data: TableData & { y?: Vector | Labels },
  options?: ColumnOptions,
): TableFindings {
  const fields = readFields(data, "data", ["features", "y", "clusters", "time"]);
  const settings = readOptions(options, ["categorical", "keep"]);
  const examples = Examples.read(fields, settings, (like) => readAnyTargets(fields.y, like));
  const { timeColumn, copies, identifiers, units } = findStructure(examples);
  const { keys, ignored } = examples.schema;
  return {
    counters: ignored,
    identifiers: Array.from(identifiers, (j) => keys[j]),
    time: keys[timeColumn],
    copies,
    clusters: units,
  };
}

/** Splits the numbers from 0 to `rows - 1` at random, and keeps each cluster whole. */
export function holdOut(
  data: { rows: number } & Clustered,
  options?: { /** Of the clusters. Default 0.25. */ share?: number; seed?: number },
): { kept: Int32Array; heldOut: Int32Array } {
  const fields = readFields(data, "data", ["rows", "clusters"]);
  const settings = readOptions(options, ["share", "seed"]);
  const length = readWhole(fields.rows, "rows", 0, limits.rows);
  const clusters = readClusters(fields.clusters, { field: "rows", length });
  const share = readShare(settings.share, "share", 0.25);
  const seed = readSeed(settings.seed);
  return call((frame) => holdOutCore().holdOut(length, frame.all(clusters), share, seed));
}
