// The one spelling of an answer, so that equal answers count together and match their truth.
import { callBack, refuse } from "../base/error.js";
import { refuseOption } from "../base/inputs/fields.js";
import { isRecord } from "./records.js";
import { type ToolCall, toolCall, toolCalls, unwrapMessage } from "./tool-calls.js";

const DEEPEST = 64;
const MOST_VALUES = 1_000_000;
// Escapes are matched apart from quotes, so that a long string needs no deep backtracking.
const JSON_LEXEMES = /\\.|["[\]{}]|-?\d[\d.eE+-]*/g;

/** Whether parsing would change a number. Two long ids must not become one answer. */
const losesDigits = (number: string) =>
  number !== String(Number(number)) && (number.length > 15 || /e[+-]?\d{3}/i.test(number));

/** A JSON literal, with a number spelled as a truth would be: 1.50 is 1.5. */
export function numberText(literal: string): string {
  return /^[\d-]/.test(literal) && !losesDigits(literal) ? String(Number(literal)) : literal;
}

/** Whether JSON keeps its numbers as data, and leaves room under the limit for a call around it. */
function survivesParsing(json: string): boolean {
  let inString = false;
  let depth = 0;
  for (const [lexeme] of json.matchAll(JSON_LEXEMES)) {
    if (lexeme === '"') inString = !inString;
    else if (inString) continue;
    else if (lexeme === "{" || lexeme === "[") depth++;
    else if (lexeme === "}" || lexeme === "]") depth--;
    else if (losesDigits(lexeme)) return false;
    if (depth > DEEPEST - 2) return false;
  }
  return true;
}

/** The object or array that a trimmed text spells, or else the text. */
function parseIfJson(text: string): unknown {
  if (text[0] !== "{" && text[0] !== "[") return text;
  try {
    const parsed: unknown = JSON.parse(text);
    return survivesParsing(text) ? parsed : text;
  } catch {
    return text;
  }
}

function sortedJson(root: unknown, where: string): string {
  let values = 0;
  const write = (given: unknown, depth: number): string => {
    if (depth > DEEPEST || ++values > MOST_VALUES) {
      const rule = `must nest at most ${DEEPEST} deep and hold at most ${MOST_VALUES} values`;
      refuse(where, rule, root, "too-large");
    }
    const value = given instanceof Date ? given.toJSON() : given;
    if (Array.isArray(value))
      return `[${Array.from(value, (item) => write(item, depth + 1)).join()}]`;
    if (isRecord(value) && Object.prototype.toString.call(value) === "[object Object]") {
      const keys = Object.keys(value).filter((key) => value[key] !== undefined);
      return `{${keys
        .sort()
        .map((key) => `${JSON.stringify(key)}:${write(value[key], depth + 1)}`)
        .join()}}`;
    }
    const plain = typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
    if (plain || value === null) return JSON.stringify(value);
    return refuse(where, "must be text, a finite number or JSON data", value);
  };
  const writeCall = ({ name, arguments: input }: ToolCall) =>
    write({ name, arguments: typeof input === "string" ? parseIfJson(input.trim()) : input }, 1);
  const calls = Array.isArray(root) && toolCalls(root);
  // Parallel calls have no order.
  if (calls) return `[${calls.map(writeCall).sort().join()}]`;
  const call = toolCall(root);
  return call ? writeCall(call) : write(root, 0);
}

/** ASCII that is neither a space nor, with its case bit set, an opening bracket or brace. */
const isPlain = (code: number) => code > 32 && code < 127 && (code | 32) !== 123;

/** Trimmed text, or JSON with sorted keys. It is "" where there is no answer. */
export function answerText(value: unknown, where: string): string {
  const plain =
    typeof value === "string" &&
    value !== "" &&
    isPlain(value.charCodeAt(0)) &&
    isPlain(value.charCodeAt(value.length - 1));
  return plain ? value : respell(unwrapMessage(value), where);
}

function respell(value: unknown, where: string): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "string") return sortedJson(value, where);
  const text = value.trim();
  const parsed = parseIfJson(text);
  if (typeof parsed === "string") return text;
  try {
    return sortedJson(parsed, where);
  } catch {
    // A model may write JSON past our limits. It is still an answer, compared as text.
    return text;
  }
}

/** Maps a raw answer to the one that counts. `null`, `undefined`, NaN or "" means no answer. */
export type Normalize<Raw> = (raw: Raw) => unknown;

/** The same after a user's `normalize` option, which never sees a blank answer. */
export function readNormalize(option: unknown): (raw: unknown, where: string) => string {
  if (option === undefined) return answerText;
  if (typeof option !== "function") refuseOption("normalize", "must be a function", option);
  return (raw, where) => {
    if (raw === null || raw === undefined || (typeof raw === "string" && !raw.trim())) return "";
    const answer: unknown = callBack(`normalize, at ${where}`, () => option(raw));
    return Number.isNaN(answer) ? "" : answerText(answer, `normalize, at ${where}`);
  };
}
