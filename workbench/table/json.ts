// JSON and JSON Lines.
import type { Report } from "../base/report";
import { asBatch, isBatchLine, markFailure } from "./batch-output";
import { isResult, readPromptfoo, resultsIn } from "./promptfoo";
import { Failed, findResponses, isNested, Records } from "./records";
import { isResponse } from "./responses";
import { addEmptyRow, checkLimit, type Table, TableError } from "./table";

/** How many records are searched for a raw response. The first may be the API's errors. */
const RECORDS_SEARCHED = 50;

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

function responsesIn<Item>(items: Item[], recordOf: (item: Item) => unknown): string[] {
  const first: unknown[] = [];
  for (let k = 0; k < items.length && first.length < RECORDS_SEARCHED; k++) {
    const record = markFailure(recordOf(items[k]));
    if (record !== undefined && !(record instanceof Failed)) first.push(record);
  }
  return first.flatMap((record) => findResponses(record));
}

const firstRecord = (text: string): unknown => parseLine(/\S[^\n]*/.exec(text)?.[0] ?? "");
const linesIn = (text: string): string[] => (text ? text.replace(/\n$/, "").split("\n") : []);

export const isPromptfooLines = (text: string): boolean => isResult(firstRecord(text));

/** Reads JSON Lines a piece at a time. The first piece shows which values are raw responses. */
export class JsonLinesReader {
  #responses?: string[];
  #number = 0;
  #started = false;

  /** `text` is whole lines. */
  read(text: string, report?: Report): Table {
    const lines = linesIn(text);
    this.#responses ??= responsesIn(lines, parseLine);
    const records = new Records(this.#responses);
    lines.forEach((line, index) => {
      if (index % 4096 === 0) report?.(index / lines.length);
      const isFilled = line.trim() !== "";
      this.#number++;
      this.#started ||= isFilled;
      if (isFilled) records.add(markFailure(parseLine(line)), this.#number);
      else if (this.#started) addEmptyRow(records, this.#number);
    });
    return records.toTable();
  }
}

export function readJsonLines(text: string, report: Report, variant?: string): Table {
  if (isPromptfooLines(text)) {
    const entries = linesIn(text).flatMap((line, k): [unknown, number][] =>
      line.trim() ? [[parseLine(line), k + 1]] : [],
    );
    return readPromptfoo(entries, variant);
  }
  const table = new JsonLinesReader().read(text, report);
  return isBatchLine(firstRecord(text)) ? asBatch(table) : table;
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

export function readJson(text: string, expected: string[] = [], variant?: string): Table {
  let value = parse(text);
  try {
    // Only to get the parser's own account of what is wrong.
    value ??= JSON.parse(text);
  } catch (error) {
    throw new TableError(`The file is not valid JSON: ${(error as Error).message}.`);
  }
  const results = resultsIn(isResult(value) ? [value] : value);
  if (results)
    return readPromptfoo(
      results.map((result, k) => [result, k + 1]),
      variant,
    );
  const list = listRecords(value as Record<string, unknown>, expected);
  checkLimit("rows", list.length);
  const records = new Records(responsesIn(list, (record) => record));
  for (const [index, record] of list.entries()) records.add(markFailure(record), index + 1);
  return isBatchLine(list[0]) ? asBatch(records.toTable()) : records.toTable();
}
