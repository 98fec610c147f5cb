// How a long file is written. Its first piece settles that, so that no row's reading depends on
// which others share a later piece with it.
import { parseDate } from "coverset";
import { askForOrder, type DateOrder, findOrder, hasYearLast } from "../table/dates";
import { lacksValue } from "../table/gaps";
import { askForMark } from "../table/marks";
import { amountsOf, looksNumeric, parseNumber, unitOf } from "../table/numbers";
import type { Column, DecimalMark, Table } from "../table/table";
import type { Part } from "./parts";

const showsMark = (cell: string): boolean => /[.,]/.test(cell) && looksNumeric(cell);

/** The one of two readings that gives a number, if only one does. */
function onlyReading<Way>(ways: Way[], read: (way: Way) => number): Way | undefined {
  const possible = ways.filter((way) => !Number.isNaN(read(way)));
  return possible.length === 1 ? possible[0] : undefined;
}

/** What the first piece leaves open is settled by the first later cell that shows it. */
export class Settled {
  #first?: { mark: DecimalMark | undefined };
  readonly #units = new Map<string, string>();
  readonly #marks = new Map<string, DecimalMark>();
  readonly #orders = new Map<string, DateOrder>();

  /** The first piece has been read. */
  get begun(): boolean {
    return this.#first !== undefined;
  }

  /** `mark` is the one that the first piece showed. */
  begin(mark: DecimalMark | undefined): void {
    this.#first ??= { mark };
  }

  /** `known` has the units of the file that was calibrated. */
  fixUnit({ column, name }: Part, known: Map<string, string>): void {
    if (this.begun) column.unit = this.#units.get(name);
    else
      this.#units.set(
        name,
        column.cells.every(lacksValue) ? (known.get(name) ?? "") : unitOf(column),
      );
  }

  /** `find` is the rule for a whole file. */
  markOf(table: Table, { column, name, role }: Part, find: () => DecimalMark): DecimalMark {
    let mark = this.#marks.get(name);
    if (mark) return mark;
    const cells = amountsOf(column);
    const row = cells.findIndex(showsMark);
    if (row < 0) return ".";
    const cell = cells[row];
    if (!this.#first) mark = find();
    else if (role.type === "probability") mark = cell.includes(",") ? "," : ".";
    else
      mark =
        onlyReading<DecimalMark>([".", ","], (own) => parseNumber(cell, own)) ??
        this.#first.mark ??
        (table.format === "json" && !cell.includes(",") ? "." : undefined);
    if (!mark) throw askForMark(table, column, row);
    this.#marks.set(name, mark);
    return mark;
  }

  orderOf(table: Table, column: Column, chosen?: DateOrder): DateOrder | undefined {
    let order = this.#orders.get(column.name);
    if (order) return order;
    const ways: DateOrder[] = ["day-first", "month-first"];
    const row = column.cells.findIndex(
      (cell) => hasYearLast(cell) && !Object.is(parseDate(cell, ways[0]), parseDate(cell, ways[1])),
    );
    if (row < 0) return chosen;
    order = this.begun
      ? (onlyReading(ways, (way) => parseDate(column.cells[row], way)) ?? chosen)
      : findOrder(table, column, chosen);
    if (!order) throw askForOrder(table, column, row);
    this.#orders.set(column.name, order);
    return order;
  }
}
