// Rows with their results, as CSV or as JSON Lines.
import { plural } from "../../workbench/base/format";
import { cellsOf } from "../../workbench/study/csv";
import { UNUSABLE_SHOWN, type Unusable } from "../../workbench/study/rows";
import type { Shown } from "../../workbench/study/trained";
import type { Table } from "../../workbench/table/table";
import { type Dialect, ownCells, writeCsv } from "../../workbench/table/write";
import type { Output } from "../files/output";
import { showProgress } from "../terminal/progress";

const PLAIN: Dialect = { delimiter: ",", mark: "." };
/** Small enough that a slice's cells are garbage before they are old. */
const SLICE_ROWS = 2000;

/** The fields of CSV, as values. An infinite bound becomes null. */
export function valuesOf(result: Shown | string): object {
  if (typeof result === "string") return { status: "not used", problem: result };
  const { status } = cellsOf(result, PLAIN);
  if ("labels" in result) return { labels: result.labels, other: result.other === true, status };
  if ("decision" in result) {
    const { action, answer = null, set, reason, confidence } = result.decision;
    return { action, ...(!result.unnamed && { answer, labels: set }), reason, confidence, status };
  }
  const { pieces, mayBreak } = result;
  const [lower = null, upper = null] = [pieces[0]?.[0], pieces.at(-1)?.[1]];
  return { lower, upper, ...(mayBreak && { pieces }), status };
}

/** Some lines of a table, and the way to get and to write each one's result. */
export interface Lines<Result> {
  table: Table;
  lines: Int32Array;
  find(lines: Int32Array): (Result | string)[];
}

export interface Layout<Result> {
  dialect: Dialect;
  fields: string[];
  cells(result: Result | string): string[];
  values(result: Result | string): object;
}

export class Writer {
  count = 0;
  readonly unusable: Unusable = { count: 0, first: [] };
  #hasHeader = false;

  constructor(
    private readonly output: Output,
    readonly json: boolean,
  ) {}

  /** A file is as the playground's download, for a spreadsheet. A pipe gets plain lines. */
  async csv(header: string[], rows: string[][], { delimiter }: Dialect): Promise<void> {
    const { isStandard } = this.output;
    const mark = this.#hasHeader || isStandard ? "" : "\uFEFF";
    const all = this.#hasHeader ? rows : [header, ...rows];
    this.#hasHeader = true;
    await this.#write(mark + writeCsv(all, delimiter, isStandard ? "\n" : "\r\n"), rows.length);
  }

  records(records: object[]): Promise<void> {
    const text = records.map((record) => `${JSON.stringify(record)}\n`).join("");
    return this.#write(text, records.length);
  }

  async lines<Result>(
    { table, lines, find }: Lines<Result>,
    layout: Layout<Result>,
  ): Promise<void> {
    const { names, at } = ownCells(table, this.json ? PLAIN : layout.dialect);
    const header = [...names, ...layout.fields.map((field) => `set_${field}`)];
    const numberOf = (line: number): number => (line < 0 ? -line : table.rowNumbers[line]);
    const inputAt = (line: number): object =>
      Object.fromEntries(at(line).map((cell, k) => [names[k], cell]));
    for (let start = 0; start < lines.length; start += SLICE_ROWS) {
      const slice = lines.subarray(start, start + SLICE_ROWS);
      const results = find(slice);
      results.forEach((reason, k) => {
        if (typeof reason === "string" && this.unusable.count++ < UNUSABLE_SHOWN)
          this.unusable.first.push({ row: numberOf(slice[k]), reason });
      });
      const recordOf = (result: Result | string, k: number): object => ({
        row: numberOf(slice[k]),
        input: inputAt(slice[k]),
        ...layout.values(result),
      });
      const rowOf = (result: Result | string, k: number): string[] =>
        at(slice[k]).concat(layout.cells(result));
      await (this.json
        ? this.records(results.map(recordOf))
        : this.csv(header, results.map(rowOf), layout.dialect));
    }
  }

  async #write(text: string, rows: number): Promise<void> {
    await this.output.write(text);
    this.count += rows;
    if (!this.output.isStandard || !process.stdout.isTTY)
      showProgress(`Predicting… ${plural(this.count, "row")}`);
  }
}
