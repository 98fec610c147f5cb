// JSON records as a table. Nested values become columns such as `candidates[0].answer`.
import { isResponse } from "./responses";
import { checkLimit, nameColumns, type Table } from "./table";

/** As deep as the text of a completion lies in a batch's log. */
const DEEPEST = 6;
/** The column of a response that is the whole record. */
const WHOLE_RECORD = "response";

export const isNested = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

/** A record that cannot be used, with what can still be shown of it. */
export class Failed {
  constructor(
    readonly reason: string,
    readonly shown: object,
  ) {}
}

/** The names of the values that are raw responses, with "" for a whole record. */
export function findResponses(value: unknown, name = "", depth = 0): string[] {
  if (!isNested(value) || depth === DEEPEST) return [];
  if (isResponse(value)) return [name];
  if (Array.isArray(value)) return [];
  return Object.keys(value).flatMap((key) =>
    findResponses(value[key], name ? `${name}.${key}` : key, depth + 1),
  );
}

export class Records {
  readonly emptyRuns: Table["emptyRuns"] = [];
  readonly #responses: Set<string>;
  readonly #cells = new Map<string, string[]>();
  readonly #rowNumbers: number[] = [];
  readonly #broken = new Map<number, string>();

  constructor(responses: string[]) {
    this.#responses = new Set(responses);
  }

  add(record: unknown, number: number): void {
    const row = this.#rowNumbers.push(number) - 1;
    checkLimit("rows", row + 1);
    if (record instanceof Failed) {
      this.#put(record.shown, "", row, 0);
      this.#broken.set(row, record.reason);
    } else if (isNested(record)) this.#put(record, "", row, 0);
    else
      this.#broken.set(row, record === undefined ? "It is not valid JSON" : "It is not an object");
    checkLimit("cells", (row + 1) * this.#cells.size);
  }

  #put(value: unknown, name: string, row: number, depth: number): void {
    if (isNested(value) && this.#responses.has(name)) {
      this.#cellsOf(name || WHOLE_RECORD)[row] = JSON.stringify(value);
      // A log may add its own fields, such as the right answer, to the response itself.
      if (name || Array.isArray(value)) return;
      for (const [key, part] of Object.entries(value)) {
        const isList = Array.isArray(part) && !part.some(isNested);
        if (key !== WHOLE_RECORD && (isList || !isNested(part))) this.#put(part, key, row, 1);
      }
    } else if (isNested(value) && depth < DEEPEST) {
      for (const key of Object.keys(value)) {
        const inner = Array.isArray(value) ? `${name}[${key}]` : name ? `${name}.${key}` : key;
        this.#put(value[key], inner, row, depth + 1);
      }
    } else this.#cellsOf(name)[row] = isNested(value) ? "(nested too deep)" : String(value ?? "");
  }

  #cellsOf(name: string): string[] {
    const cells = this.#cells.get(name) ?? [];
    this.#cells.set(name, cells);
    checkLimit("columns", this.#cells.size);
    return cells;
  }

  toTable(): Table {
    const cells = [...this.#cells.values()];
    const names = [...this.#cells.keys()];
    const responses = [...this.#responses].map((name) => name || WHOLE_RECORD);
    const columns = nameColumns(names).map(({ name }, column) => ({
      name,
      cells: this.#rowNumbers.map((_, row) => cells[column][row] ?? ""),
      ...(responses.includes(names[column]) && { responses: true }),
    }));
    const { emptyRuns } = this;
    return {
      columns,
      rowNumbers: this.#rowNumbers,
      broken: this.#broken,
      emptyRuns,
      format: "json",
      notes: [],
    };
  }
}
