// Shapes some rows of a table as the package takes them.
import { take } from "../base/take";
import type { Rows } from "./rows";
import type { Mapping } from "./tasks";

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

  get groups(): { groups?: string[] } {
    return this.has("group")
      ? { groups: this.texts("group").map((group) => group || BLANK_GROUP) }
      : {};
  }

  get clusters(): { clusters?: Int32Array } {
    const { units } = this;
    return units ? { clusters: this.chosen.map((row) => units[row]) } : {};
  }

  get features(): object[] {
    const names = this.mapping.columns.features;
    const dates = names.map((name) => this.rows.conventions.kinds.get(name) === "date");
    const asDate = (time: unknown): Date | null =>
      Number.isNaN(time) ? null : new Date(time as number);
    return this.lists<unknown>("features").map((cells) =>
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
