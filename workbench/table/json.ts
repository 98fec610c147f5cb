// JSON and JSON Lines. Nested values become columns such as `candidates[0].answer`.
import type { Report } from "../base/report";
import { isResponse } from "./responses";
import { addEmptyRow, checkLimit, nameColumns, type Table, TableError } from "./table";

/** As deep as the text of a completion lies in a batch's log. */
const DEEPEST = 6;
/** How many records are searched for a raw response. The first may be the API's errors. */
const RECORDS_SEARCHED = 50;
/** The column of a response that is the whole record. */
const WHOLE_RECORD = "response";

const isNested = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

/** A header such as "[id],y" is not JSON. */
export const isJson = (text: string): boolean =>
  /^\s*(\{\s*["}]|\[\s*([[{\]"]|[-\d.]+\s*,))/.test(text);

/** The first line is a whole value, and another follows it. */
export function isJsonLines(text: string): boolean {
  const [, first] = /^\s*([^\n]*)\n\s*\S/.exec(text) ?? [];
  return first !== undefined && parseLine(first) !== undefined;
}

function parse(text: string): unknown {
  try {
    // Python writes these by default, though JSON has no such values.
    return JSON.parse(
      /NaN|Infinity/.test(text)
        ? text.replace(/"(?:[^"\\]+|\\.)*"?|NaN|-?Infinity/g, (part) =>
            part[0] === '"' ? part : `"${part}"`,
          )
        : text,
    );
  } catch {
    return undefined;
  }
}

/** Lines copied out of a JSON list end in a comma. */
const parseLine = (line: string): unknown => parse(line.trimEnd().replace(/,$/, ""));

/** The names of the values that are raw responses, with "" for a whole record. */
function findResponses(value: unknown, name = "", depth = 0): string[] {
  if (!isNested(value) || depth === DEEPEST) return [];
  if (isResponse(value)) return [name];
  if (Array.isArray(value)) return [];
  return Object.keys(value).flatMap((key) =>
    findResponses(value[key], name ? `${name}.${key}` : key, depth + 1),
  );
}

class Records {
  readonly emptyRuns: Table["emptyRuns"] = [];
  readonly #responses: Set<string>;
  readonly #cells = new Map<string, string[]>();
  readonly #rowNumbers: number[] = [];
  readonly #broken = new Map<number, string>();

  constructor(first: unknown[]) {
    this.#responses = new Set(first.flatMap((record) => findResponses(record)));
  }

  add(record: unknown, number: number): void {
    const row = this.#rowNumbers.push(number) - 1;
    checkLimit("rows", row + 1);
    if (isNested(record)) this.#put(record, "", row, 0);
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

export function readJsonLines(text: string, report: Report): Table {
  const lines = text.replace(/\n$/, "").split("\n");
  const first = lines.findIndex((line) => line.trim() !== "");
  const records = new Records(lines.slice(first, first + RECORDS_SEARCHED).map(parseLine));
  lines.forEach((line, index) => {
    if (index % 4096 === 0) report(index / lines.length);
    if (line.trim() !== "") records.add(parseLine(line), index + 1);
    else if (index > first) addEmptyRow(records, index + 1);
  });
  return records.toTable();
}

/**
 * From a list of records, an object of equally long columns, or an object around one list. It is a
 * single record if it is a response, or if its own lists are among the `expected` columns.
 */
function listRecords(value: Record<string, unknown>, expected: string[]): unknown[] {
  if (Array.isArray(value)) return value;
  const lists = Object.entries(value).filter((entry): entry is [string, unknown[]] =>
    Array.isArray(entry[1]),
  );
  const isExpected = lists.some(([key]) => expected.some((name) => name.startsWith(`${key}[`)));
  if (lists.length === 0 || isExpected || isResponse(value)) return [value];
  const [[firstName, first]] = lists;
  if (lists.length === 1 && first.some(isNested)) return first;
  const uneven = lists.find(([, list]) => list.length !== first.length);
  if (uneven) {
    throw new TableError(
      `The JSON's lists must be equally long, but ${firstName} has ${first.length} values and ${uneven[0]} has ${uneven[1].length}.`,
    );
  }
  return first.map((_, row) => Object.fromEntries(lists.map(([name, list]) => [name, list[row]])));
}

export function readJson(text: string, expected: string[] = []): Table {
  let value = parse(text);
  try {
    // Only to get the parser's own account of what is wrong.
    value ??= JSON.parse(text);
  } catch (error) {
    throw new TableError(`The file is not valid JSON: ${(error as Error).message}.`);
  }
  const list = listRecords(value as Record<string, unknown>, expected);
  checkLimit("rows", list.length);
  const records = new Records(list.slice(0, RECORDS_SEARCHED));
  for (const [index, record] of list.entries()) records.add(record, index + 1);
  return records.toTable();
}
