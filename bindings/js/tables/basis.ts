// Turns columns of a table into the `basis` of a calibration.
import { refuse, show } from "../base/error.js";
import { readVector } from "../base/inputs/arrays.js";
import {
  type Fields,
  readBoolean,
  readFields,
  readOptions,
  readWhole,
  refuseOption,
} from "../base/inputs/fields.js";
import { listSome, readLabelList } from "../base/inputs/labels.js";
import type { Vector } from "../base/inputs/types.js";
import { Restorable, type Saved, save } from "../base/saving.js";
import type { Features } from "./cells.js";
import { type Column, columnFromState, describeColumn, encodeCell } from "./columns.js";
import { checkSize, type Key, readSource, type Source } from "./source.js";

/** kMostBasisColumns in C++. */
const MOST_COLUMNS = 500;

export interface BasisOptions {
  /** The columns to use, by name or position. By default, all. */
  columns?: readonly (string | number)[];
  /** Columns whose numbers are codes, such as a store's number. Text is always a category. */
  categorical?: readonly (string | number)[];
  /**
   * Numeric columns to cut into bands, each a group: `{ age: [30, 60] }`, or `{ age: 4 }` for that
   * many bands of about equal size. Any other numeric column is used as it is.
   */
  bands?: Readonly<Record<string | number, number | Vector>>;
}

/** A matrix, with its rows end to end. */
export interface BasisMatrix {
  data: Float64Array;
  dims: [rows: number, columns: number];
}

/** One column of the table, and the basis columns that it becomes. */
interface Term {
  readonly column: Column;
  /** The lowest value of each band but the first. */
  readonly cuts: Float64Array | undefined;
  /** Whether a last basis column marks the missing cells. */
  readonly gaps: boolean;
}

function namesOf({ column: { key, categories, dates }, cuts, gaps }: Term): string[] {
  const write = (cut: number) => (dates ? (new Date(cut).toJSON() ?? cut) : cut);
  let names = categories?.labels.map((label) => `${key} = ${label}`) ?? [String(key)];
  if (cuts?.length) {
    names = Array.from(cuts, (cut, i) =>
      i === 0 ? `${key} < ${write(cut)}` : `${write(cuts[i - 1])} <= ${key} < ${write(cut)}`,
    );
    names.push(`${key} >= ${write(cuts[cuts.length - 1])}`);
  }
  return gaps ? [...names, `${key} is missing`] : names;
}

function readCuts(value: unknown, field: string): Float64Array {
  const cuts = readVector(value, field).toFloat64();
  cuts.forEach((cut, i) => {
    if (!Number.isFinite(cut) || cut <= cuts[i - 1])
      refuseOption(`${field}, row ${i}`, "must be finite and above the cut before it", cut);
  });
  return cuts;
}

function evenCuts(values: Float64Array, bands: number): Float64Array {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  // A column that is mostly its lowest value, as claims and rain are, is cut just above that.
  const lowest = sorted.findIndex((value) => value > sorted[0]);
  if (lowest < 0) return new Float64Array(0);
  const cuts = new Set<number>();
  for (let band = 1; band < bands; band++)
    cuts.add(sorted[Math.max(lowest, Math.floor((band * sorted.length) / bands))]);
  return Float64Array.from(cuts);
}

function describeTerm(source: Source, key: Key, categorical: boolean, bands: unknown): Term {
  const column = describeColumn(source, key, categorical);
  const values = Float64Array.from({ length: source.length }, (_, row) =>
    encodeCell(source, row, column),
  );
  const field = `bands.${key}`;
  let cuts: Float64Array | undefined;
  if (bands !== undefined) {
    if (column.categories) refuseOption(field, "must be left out for a category column", bands);
    cuts =
      typeof bands === "number"
        ? evenCuts(values, readWhole(bands, field, 2, MOST_COLUMNS))
        : readCuts(bands, field);
  }
  // A new gap among groups is in none of them, and so stands out. A plain number needs a mark.
  const plain = !column.categories && !cuts;
  return { column, cuts, gaps: plain || values.some(Number.isNaN) };
}

function readKeys(value: unknown, option: string, known: readonly Key[]): Key[] {
  const keys = Array.from(readLabelList(value, option) as ArrayLike<unknown>, (name) => {
    const key = known.find((own) => own === name || String(own) === name);
    return key ?? refuseOption(option, `must name columns of the table (${listSome(known)})`, name);
  });
  return [...new Set(keys)];
}

/**
 * Makes a `basis` from the category and numeric columns of a table, the same way for calibration
 * rows and for new ones. It is plain data that never changes, with nothing to free.
 */
export class Basis extends Restorable {
  /** @internal */
  static readonly kind = "Basis";
  readonly #terms: readonly Term[];
  readonly #names: readonly string[][];

  private constructor(terms: readonly Term[]) {
    super();
    this.#terms = terms;
    this.#names = terms.map(namesOf);
    const sizes = this.#names.map((names) => names.length);
    const count = sizes.reduce((sum, size) => sum + size, 0);
    if (count === 0) refuse("features", "must have at least 1 column with a value", 0);
    if (count > MOST_COLUMNS) {
      const most = sizes.reduce((a, b) => Math.max(a, b));
      const widest = show(terms[sizes.indexOf(most)].column.key);
      const rule = `must make at most ${MOST_COLUMNS} basis columns, which is the limit (${widest} alone makes ${most})`;
      refuse("features", rule, count, "too-large");
    }
  }

  /** Learns each column's kind and categories. It never sees an outcome. */
  static fit(features: Features, options?: BasisOptions): Basis {
    const {
      columns,
      categorical = [],
      bands = {},
    } = readOptions(options, ["columns", "categorical", "bands"]);
    const source = readSource(features, "features");
    if (source.length === 0) refuse("features", "must have at least 1 row", 0);
    const keys =
      columns === undefined ? source.keys() : readKeys(columns, "columns", source.keys());
    const codes = readKeys(categorical, "categorical", keys);
    const cuts = new Map(Object.entries(readFields(bands, "bands", keys.map(String))));
    return new Basis(
      keys.map((key) => describeTerm(source, key, codes.includes(key), cuts.get(String(key)))),
    );
  }

  /** @internal */
  static fromState({ terms }: Fields): Basis {
    if (!Array.isArray(terms)) refuse("terms", "must be a list", terms);
    return new Basis(
      terms.map((term: Fields) => {
        const { key, cuts, gaps } = term;
        if (typeof key !== "string" && typeof key !== "number")
          refuse("key", "must be a column's name or position", key);
        return {
          column: columnFromState(key, term),
          cuts: cuts === undefined ? undefined : readCuts(cuts, "cuts"),
          gaps: readBoolean(gaps, "gaps", false),
        };
      }),
    );
  }

  /** What each column of the basis stands for, such as "region = north". */
  get names(): string[] {
    return this.#names.flat();
  }

  /** The basis of these rows. A category that `fit` did not see is in none of its column's groups. */
  apply(features: Features): BasisMatrix {
    const source = readSource(features, "features");
    const width = this.names.length;
    checkSize("basis", source.length, width);
    const data = new Float64Array(source.length * width);
    let first = 0;
    this.#terms.forEach(({ column, cuts, gaps }, term) => {
      const count = this.#names[term].length;
      for (let row = 0, at = first; row < source.length; row++, at += width) {
        const value = encodeCell(source, row, column);
        if (Number.isNaN(value)) {
          if (gaps) data[at + count - 1] = 1;
        } else if (column.categories) {
          if (value >= 0) data[at + value] = 1;
        } else if (cuts) {
          let band = 0;
          while (value >= cuts[band]) band++;
          data[at + band] = 1;
        } else {
          data[at] = value;
        }
      }
      first += count;
    });
    return { data, dims: [source.length, width] };
  }

  /** What `JSON.stringify` saves and `restore` brings back. */
  toJSON(): Saved {
    const terms = this.#terms.map(({ column, cuts, gaps }) => ({
      ...column,
      categories: column.categories?.labels,
      cuts,
      gaps,
    }));
    return save(Basis.kind, { terms });
  }
}
