// Which field of a JSON reply is its answer.

import { type Choices, fold } from "../choices.js";
import { type JsonDocument, type JsonField, unquote } from "./json.js";
import { RESULT, rankOfKey } from "./labels.js";
import { isContested } from "./mentions.js";
import { type Stated, statedAt } from "./stated.js";
import { DOUBT, EXPLANATION, IS_WRONG, NEGATION, OTHER_KEY } from "./words.js";

interface Entry {
  source: string;
  start: number;
  depth: number;
  rank: number;
  stated: Stated | undefined;
}

const ASIDES = [EXPLANATION, DOUBT, NEGATION, OTHER_KEY];

/** A key such as "has error" asks a question, whatever its words. */
const isAside = (key: string) => !/^(is|has) /.test(key) && ASIDES.some((words) => words.test(key));

const WORD = /^"\p{L}[\p{L}_-]{0,23}"$/u;

const isNumber = (source: string) => /^"?-?\d/.test(source);

/** The choice that a value is from `from` on, placed in the reply. */
export function statedIn(choices: Choices, field: JsonField, from = 0): Stated | undefined {
  const { source, start, end } = field;
  const raw = source[0] === '"' ? source.slice(1, -1) : source;
  const value = source[0] === '"' && from <= start ? unquote(source) : raw;
  const text = fold(value);
  const stated = statedAt(choices, text, Math.max(from - start, 0), true);
  if (!stated || isContested(choices, stated.choice, text.slice(stated.stop))) {
    return undefined;
  }
  // Escapes shift the places, so then the whole value counts.
  const [first, last] = value === raw ? [start + stated.start, start + stated.end] : [start, end];
  return { choice: stated.choice, start: first, end: last, closed: end, stop: end };
}

/** The values outside lists of several members, which are options, steps or runners-up. */
function loneValues({ fields }: JsonDocument): JsonField[] {
  const lists = new Set<string>();
  for (const { path } of fields) if (path.at(-1) === 1) lists.add(path.slice(0, -1).join());
  return fields.filter(
    ({ leaf, path }) =>
      leaf && !path.some((key, i) => typeof key === "number" && lists.has(path.slice(0, i).join())),
  );
}

/** A path's keys as words: "finalAnswer" and "final_answer" are "final answer". */
const keysOf = ({ path }: JsonField) =>
  path.flatMap((key) =>
    typeof key === "string" ? fold(key.replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, " ")) : [],
  );

/** The values that could be the answer. There are none if a field such as `correct` is false. */
function entriesOf(choices: Choices, document: JsonDocument): Entry[] {
  const entries: Entry[] = [];
  for (const field of loneValues(document)) {
    const { source, path } = field;
    const keys = keysOf(field);
    if (source === "false" && /\b(correct|valid|selected|value)$/.test(keys.join())) {
      if (!choices.at(source, 0)) return [];
    }
    if (keys.some((key) => isAside(key))) continue;
    const stated = statedIn(choices, field);
    const rank = Math.max(0, ...keys.map(rankOfKey));
    // A score beside a label is not a second answer.
    if (!stated && rank === RESULT && isNumber(source) && choices.largest === -Infinity) continue;
    entries.push({ source, start: field.start, depth: path.length, rank, stated });
  }
  return entries;
}

/** Without a label, the first field is the answer if no other can be, or can take it back. */
function isOnlyAnswer([first, ...others]: readonly Entry[]): boolean {
  if (others.length > 0 && isNumber(first.source)) return false;
  return others.every(({ stated, source }) => !stated && source !== "null" && source !== "false");
}

/** Whether a later field of one word overrules this one, with another choice or as "rejected" does. */
function mayOverrule(later: Entry, entry: Entry): boolean {
  if (later.start <= entry.start || later.depth > entry.depth || !WORD.test(later.source))
    return false;
  if (later.stated) return later.stated.choice !== entry.stated?.choice;
  const word = fold(later.source);
  return entry.rank > RESULT && (DOUBT.test(word) || IS_WRONG.test(word));
}

/** The choice in the outermost fields with the highest label, if they agree, and that label's rank. */
export function jsonAnswer(choices: Choices, document: JsonDocument) {
  const entries = entriesOf(choices, document);
  const rank = entries.reduce((top, entry) => Math.max(top, entry.rank), 0);
  if (rank === 0) {
    const settled = document.complete && entries.length > 0 && isOnlyAnswer(entries);
    return { rank, stated: settled ? entries[0].stated : undefined };
  }
  const labelled = entries.filter((entry) => entry.rank === rank);
  const depth = labelled.reduce((least, entry) => Math.min(least, entry.depth), Infinity);
  const answer = labelled.find((entry) => entry.depth === depth && entry.stated);
  if (!answer || entries.some((later) => mayOverrule(later, answer)))
    return { rank, stated: undefined };
  const { stated } = answer;
  // An answer that lies deeper than another field's choice may be a draft.
  const disputes = (entry: Entry) =>
    (entry.depth < depth || (entry.depth === depth && entry.rank === rank)) &&
    entry.stated !== undefined &&
    entry.stated.choice !== stated?.choice;
  return { rank, stated: entries.some(disputes) ? undefined : stated };
}
