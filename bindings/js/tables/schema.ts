// Reads a user's table, and remembers its columns so that later tables are read the same way.
import { place, refuse, show, type Warning } from "../base/error.js";
import { type Fields, refuseOption } from "../base/inputs/fields.js";
import { LabelIndex, listSome, readLabelList } from "../base/inputs/labels.js";
import { RawTable } from "../learners/raw-table.js";
import { categoryOf } from "./cells.js";
import {
  type Column,
  categoriesOf,
  columnFromState,
  describeColumn,
  encodeCell,
} from "./columns.js";
import { checkSize, type Key, type Source } from "./source.js";

/** The keys that an option such as `categorical` lists. */
export function namedKeys(value: unknown, option: string, keys: readonly Key[]): Set<Key> {
  const listed = readLabelList(value === undefined ? [] : value, option) as ArrayLike<unknown>;
  return new Set(
    Array.from(listed, (key) => {
      const text = typeof key === "number" ? String(key) : key;
      return (
        keys.find((known) => String(known) === text) ??
        refuseOption(option, `must name columns (${listSome(keys)})`, key)
      );
    }),
  );
}

export class Schema {
  readonly #columns: readonly Column[];
  /** Whether each column is read as plain numbers, and how many categories it has. */
  readonly #isPlain: readonly boolean[];
  readonly #counts: Int32Array;

  private constructor(columns: readonly Column[]) {
    this.#columns = columns;
    this.#isPlain = columns.map(
      ({ categories, dates, ignored }) => !categories && !dates && !ignored,
    );
    this.#counts = Int32Array.from(columns, (column) => column.categories?.labels.length ?? 0);
  }

  /** `categorical` names columns to take as categories. */
  static learn(source: Source, categorical: unknown): Schema {
    if (source.length === 0) refuse(source.field, "must have at least 1 row", 0);
    const keys = source.keys();
    if (keys.length === 0) refuse(source.field, "must have at least 1 column", 0, "shape-mismatch");
    const named = namedKeys(categorical, "categorical", keys);
    return new Schema(keys.map((key) => describeColumn(source, key, named.has(key))));
  }

  static fromState(state: unknown): Schema {
    const columns = state as Fields[];
    const keys = LabelIndex.of(
      columns.map((column) => column.key),
      "columns",
    ).labels as Key[];
    if (keys.length === 0) refuse("columns", "must be at least 1", 0);
    return new Schema(columns.map((column, j) => columnFromState(keys[j], column)));
  }

  state(): object {
    return this.#columns.map((column) => ({ ...column, categories: column.categories?.labels }));
  }

  get keys(): Key[] {
    return this.#columns.map((column) => column.key);
  }

  /** The row counters. */
  get ignored(): Key[] {
    return this.#columns.filter((column) => column.ignored).map((column) => column.key);
  }

  /** The positions of the columns that hold dates. */
  get dates(): Int32Array {
    return Int32Array.from(this.#columns.flatMap((column, j) => (column.dates ? [j] : [])));
  }

  /** The same, without the columns at these positions. */
  ignoring(positions: Int32Array): Schema {
    return new Schema(
      this.#columns.map((column, j) =>
        positions.includes(j) ? { ...column, ignored: true } : column,
      ),
    );
  }

  /** The same, with the categories that any of these tables has. */
  withCategoriesOf(sources: readonly Source[]): Schema {
    return new Schema(
      this.#columns.map((column) =>
        column.categories ? { ...column, categories: categoriesOf(sources, column.key) } : column,
      ),
    );
  }

  /** Says which columns were left out. */
  counterWarnings(): Warning[] {
    const { ignored } = this;
    const message = `Column ${listSome(ignored)} only numbers the rows, so it was left out. If it means something for new rows too, list it in keep.`;
    return ignored.length > 0 ? [{ code: "row-counter", message }] : [];
  }

  /** Says which text columns are too varied, in a table of this many rows, to learn from. */
  textWarnings(rows: number): Warning[] {
    const varied = this.#columns.filter(
      ({ categories }) => (categories?.labels.length ?? 0) > Math.max(20, rows / 2),
    );
    if (varied.length === 0) return [];
    const names = listSome(varied.map((column) => column.key));
    const message = `Most rows have their own text in column ${names}, so the model learns little from it. If it holds numbers or dates, convert them first.`;
    return [{ code: "unique-text", message }];
  }

  /** Keys that the first table lacked are ignored. */
  read(source: Source): RawTable {
    const columns = this.#columns;
    this.#checkShape(source);
    const values = new Float64Array(source.length * columns.length);
    const isPlain = this.#isPlain;
    let unseen: Map<Key, unknown> | undefined;
    for (let row = 0, at = 0; row < source.length; row++) {
      for (let j = 0; j < columns.length; j++) {
        const column = columns[j];
        const cell = source.cell(row, column.key);
        if (isPlain[j] && typeof cell === "number" && Math.abs(cell) !== Infinity) {
          values[at++] = cell;
          continue;
        }
        const value = column.ignored ? 0 : encodeCell(source, row, column);
        if (value < 0 && column.categories) {
          unseen ??= new Map();
          unseen.set(column.key, cell);
        }
        values[at++] = value;
      }
    }
    const warnings =
      unseen &&
      Array.from(unseen, ([key, cell]) => ({
        code: "unseen-category",
        message: `Column ${show(key)} has categories that the fit never saw, such as ${show(categoryOf(cell))}. They count as none of the known ones.`,
      }));
    return new RawTable(values, this.#counts, warnings);
  }

  #checkShape({ field, length, width }: Source): void {
    const columns = this.#columns;
    checkSize(field, length, columns.length);
    if (length === 0) return;
    const byPosition = typeof columns[0].key === "number";
    if ((width !== undefined) !== byPosition) {
      const rule = `must be ${byPosition ? "an array" : "a record"}, as in the fit`;
      refuse(place(field, 0), rule, byPosition ? {} : [], "shape-mismatch");
    }
    if (byPosition && width !== columns.length)
      refuse(field, `must have ${columns.length} columns, as in the fit`, width, "shape-mismatch");
  }
}
