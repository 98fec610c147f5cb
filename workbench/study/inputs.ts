// Shapes some rows of a table as the package takes them.
import type { BasisMatrix } from "coverset";
import { take } from "../base/take";
import type { Rows } from "./rows";
import { groupColumns, type Mapping } from "./tasks";

export const BLANK_GROUP = "(blank)";

export class Inputs {
  constructor(
    readonly mapping: Mapping,
    readonly rows: Rows,
    readonly chosen: Int32Array,
    /** For each row of the table, a code that it shares with the rows that it does not stand apart from. */
    readonly units?: Int32Array,
  ) {}

  /** The same columns, in other rows of the table. */
  with(chosen: Int32Array): Inputs {
    return new Inputs(this.mapping, this.rows, chosen, this.units);
  }

  has(role: string): boolean {
    return role in this.rows.values;
  }

  numbers(role: string): Float64Array {
    return take(this.rows.values[role][0] as Float64Array, this.chosen);
  }

  texts(role: string): string[] {
    return Array.from(this.chosen, (row) => this.rows.values[role][0][row] as string);
  }

  /** For each row, its value in each of a role's columns. */
  lists<Value = number>(role: string): Value[][] {
    const columns = this.rows.values[role];
    return Array.from(this.chosen, (row) => columns.map((column) => column[row] as Value));
  }

  /** Numbers, or each true label as its class. A label that has none is "". */
  get outcomes(): Float64Array | string[] {
    if (this.rows.values.y[0] instanceof Float64Array) return this.numbers("y");
    const { classOf } = this.rows.conventions;
    return classOf ? this.texts("y").map((label) => classOf(label) ?? "") : this.texts("y");
  }

  /** One group for each row. With several columns, it is the row's combination of their groups. */
  get groups(): { groups?: string[] } {
    const { basis } = this.rows.conventions;
    if (!this.has("group")) return {};
    if (!basis) return { groups: this.texts("group").map((group) => group || BLANK_GROUP) };
    const { names } = basis;
    const { data } = basis.apply(this.groupRecords);
    const combination = (_: number, row: number): string =>
      names.filter((_, k) => data[row * names.length + k]).join(", ");
    return { groups: Array.from(this.chosen, combination) };
  }

  /** What a calibration takes for the promise to hold in each group. */
  get conditions(): { groups?: string[]; basis?: BasisMatrix } {
    const { basis } = this.rows.conventions;
    return basis ? { basis: basis.apply(this.groupRecords) } : this.groups;
  }

  get groupRecords(): object[] {
    return this.#records("group", groupColumns(this.mapping));
  }

  get clusters(): { clusters?: Int32Array } {
    const { units } = this;
    return units ? { clusters: this.chosen.map((row) => units[row]) } : {};
  }

  get features(): object[] {
    return this.#records("features", this.mapping.columns.features);
  }

  #records(role: string, names: string[]): object[] {
    const dates = names.map(
      (name, k) =>
        this.rows.conventions.kinds.get(name) === "date" &&
        this.rows.values[role][k] instanceof Float64Array,
    );
    const asDate = (time: unknown): Date | null =>
      Number.isNaN(time) ? null : new Date(time as number);
    return this.lists<unknown>(role).map((cells) =>
      Object.fromEntries(names.map((name, k) => [name, dates[k] ? asDate(cells[k]) : cells[k]])),
    );
  }

  /** A column for each class. One column alone is the second of two classes. */
  classScores(role: "probabilities" | "logits"): number[][] {
    const lists = this.lists(role);
    if (this.mapping.columns[role].length > 1) return lists;
    return lists.map(([value]) => [role === "logits" ? 0 : Math.max(0, 1 - value), value]);
  }
}
