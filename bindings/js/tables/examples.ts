// A table to fit on: its features without row counters, its targets, and what is known of its rows.

import { place, refuse } from "../base/error.js";
import { type Block, call, type Frame } from "../base/frame.js";
import { checkLength, readList, readVector, type Sized } from "../base/inputs/arrays.js";
import type { Fields } from "../base/inputs/fields.js";
import type { Range } from "../base/inputs/types.js";
import { pickRows } from "../base/pick.js";
import { type Clusters, readClusters } from "../calibration/conditions.js";
import core from "../generated/tables/examples.js";
import type { RawTable, Sample } from "../learners/raw-table.js";
import { readCell } from "./cells.js";
import { findDateStyle, readDate } from "./date-columns.js";
import { namedKeys, Schema } from "./schema.js";
import { readSource, type Source } from "./source.js";

/** A fit holds several numbers for each row, whatever the number of columns. */
const MAX_ROWS = 5_000_000;

/** What a model is to learn: a number for each row, or the code of a class. */
export interface Targets {
  readonly y: Float64Array;
  readonly isClass?: boolean;
}

/** As bindings/embind/tables/examples.h takes them. */
type ExampleBlocks = [
  raw: Block<Float64Array>,
  categories: Block<Int32Array>,
  y: Block<Float64Array>,
  yIsClass: boolean,
  dates: Block<Int32Array>,
  clusters: Block<Int32Array>,
  time: Block<Float64Array>,
];

/** Numbers, which may be written as text, as a CSV reader leaves them. */
export function readTargets(
  value: unknown,
  like: Sized,
  range: Range = [-Infinity, Infinity],
): Targets {
  const spelled = (cell: unknown) => {
    const number = typeof cell === "string" || typeof cell === "boolean" ? readCell(cell) : NaN;
    return typeof number === "number" && !Number.isNaN(number) ? number : cell;
  };
  if (Array.isArray(value)) checkLength("y", value.length, like);
  const y = readVector(Array.isArray(value) ? value.map(spelled) : value, "y", like).toFloat64();
  call((frame) => core().checkTableTargets(frame.all(y), ...range));
  return { y };
}

/** Dates, as objects or text, or numbers. */
export function readTimes(value: unknown, like: Sized): Float64Array | undefined {
  if (value === undefined) return undefined;
  const list = readList(value, "time", "an array of dates or numbers");
  checkLength("time", list.length, like);
  const cells = Array.from(list, readCell);
  const order = findDateStyle(cells.filter((cell) => typeof cell === "string"));
  return Float64Array.from(cells, (cell, row) => {
    const known = order === undefined || order === "ambiguous" ? "plain" : order;
    const time = typeof cell === "string" ? readDate(cell, known) : cell;
    if (Number.isFinite(time)) return time as number;
    return refuse(
      place("time", row),
      "must be a number, a Date or a date such as 2021-04-03",
      list[row],
    );
  });
}

export class Examples<Learnt extends Targets = Targets> {
  private constructor(
    readonly schema: Schema,
    readonly table: RawTable,
    readonly targets: Learnt,
    readonly clusters: Clusters,
    readonly time: Float64Array | undefined,
  ) {}

  /** `options` may have `categorical` and `keep`. */
  static read<Learnt extends Targets>(
    data: Fields,
    options: Fields,
    readY: (like: Sized) => Learnt,
    source: Source = readSource(data.features, "features"),
  ): Examples<Learnt> {
    if (source.length > MAX_ROWS)
      refuse(
        source.field,
        `must have at most ${MAX_ROWS} rows for a fit`,
        source.length,
        "too-large",
      );
    const schema = Schema.learn(source, options.categorical);
    const table = schema.read(source);
    const rest = [
      readY(source),
      readClusters(data.clusters, source),
      readTimes(data.time, source),
    ] as const;
    const counters = new Examples(schema, table, ...rest).#findCounters(options.keep);
    table.blank(counters);
    return new Examples(schema.ignoring(counters), table, ...rest);
  }

  /** The same, over only these rows. `clusters` has a code for each. */
  subset(rows: Int32Array, clusters: Clusters): Examples {
    const { table, y } = this.sample(rows, clusters);
    return new Examples(
      this.schema,
      table,
      { ...this.targets, y },
      clusters,
      this.time && pickRows(this.time, rows),
    );
  }

  /** @internal The arguments that make an Examples in C++. */
  blocks(frame: Frame): ExampleBlocks {
    const { y, isClass = false } = this.targets;
    return [
      ...this.table.blocks(frame),
      frame.all(y),
      isClass,
      frame.all(this.schema.dates),
      frame.all(this.clusters),
      frame.all(this.time),
    ];
  }

  /** `clusters` has a code for each of `rows`. */
  sample(rows: Int32Array, clusters: Clusters, blanked?: Int32Array): Sample {
    const table = this.table.select(rows);
    if (blanked) table.blank(blanked);
    return { table, y: pickRows(this.targets.y, rows), clusters, rows };
  }

  #findCounters(keep: unknown): Int32Array {
    const { keys } = this.schema;
    const kept = namedKeys(keep, "keep", keys);
    const counters = call((frame) => core().findCounters(...this.blocks(frame)));
    // With nothing else to learn from, the rows' numbers are what the user means to use.
    if (counters.length === keys.length) return new Int32Array(0);
    return counters.filter((column) => !kept.has(keys[column]));
  }
}
