// Finds the JSON in a reply, and the place of each of its values.
import type { Span } from "./reasoning.js";

/** A value's span leaves a string's quotes out. */
export interface JsonField extends Span {
  /** The keys and indices that lead to it. */
  path: readonly (string | number)[];
  /** Where its key starts. */
  keyStart: number;
  /** Its JSON text. */
  source: string;
  /** It holds no other value. */
  leaf: boolean;
}

export interface JsonDocument extends Span {
  /** The values that were written to their end, inner ones first. */
  fields: JsonField[];
  complete: boolean;
}

const DEEPEST = 64;
const OPENING = /^\s*\[\s*[\d[-]|(?<!\w)\{\s*"|\[\s*[{"]/g;
const LITERAL = /(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)(?=[\s,\]}])/y;
const NEXT = /\S|$/g;

/** The end of the string or literal at this offset, or -1 if it is none or unfinished. */
function scalarEnd(text: string, start: number): number {
  if (text[start] !== '"') {
    LITERAL.lastIndex = start;
    return LITERAL.test(text) ? LITERAL.lastIndex : -1;
  }
  for (let at = start + 1; at < text.length; at += text[at] === "\\" ? 2 : 1) {
    if (text[at] === '"') return at + 1;
  }
  return -1;
}

/** A string's text. Models put raw line breaks and stray backslashes in them, which stay. */
export function unquote(source: string): string {
  try {
    return source.includes("\\") ? JSON.parse(source) : source.slice(1, -1);
  } catch {
    return source.slice(1, -1);
  }
}

/** Reads as far as the text is JSON. JSON.parse gives no places, and nothing of a cut text. */
function scan(text: string, opening: number): JsonDocument {
  const fields: JsonField[] = [];
  let at = opening;
  const peek = () => {
    NEXT.lastIndex = at;
    at = NEXT.exec(text)?.index ?? at;
    return text[at];
  };
  const take = (mark: string) => peek() === mark && ++at > 0;

  function members(path: JsonField["path"], closer: string): boolean {
    for (let index = 0; !take(closer); index++) {
      const keyStart = at;
      let key: string | number = index;
      if (closer === "}") {
        const end = text[at] === '"' ? scalarEnd(text, at) : -1;
        if (end < 0) return false;
        key = unquote(text.slice(at, end));
        at = end;
        if (!take(":")) return false;
      }
      if (!value([...path, key], keyStart)) return false;
      if (!take(",") && peek() !== closer) return false;
    }
    return true;
  }

  function value(path: JsonField["path"], keyStart: number): boolean {
    const first = peek();
    const [start, before] = [at, fields.length];
    if (first === "{" || first === "[") {
      at++;
      if (path.length >= DEEPEST || !members(path, first === "{" ? "}" : "]")) return false;
    } else {
      const end = scalarEnd(text, at);
      if (end < 0) return false;
      at = end;
      // An unescaped quote inside a string would otherwise pass for its end.
      const next = peek();
      at = end;
      if (next !== undefined && !",]}".includes(next)) return false;
    }
    const quote = Number(first === '"');
    const [source, leaf] = [text.slice(start, at), fields.length === before];
    fields.push({ path, keyStart, start: start + quote, end: at - quote, source, leaf });
    return true;
  }

  const complete = value([], opening);
  // What follows an unfinished string is inside it.
  return { start: opening, end: complete || text[at] !== '"' ? at : text.length, fields, complete };
}

/** The JSON objects and arrays in a text. */
export function findJson(text: string): JsonDocument[] {
  const documents: JsonDocument[] = [];
  OPENING.lastIndex = 0;
  for (let found = OPENING.exec(text); found; found = OPENING.exec(text)) {
    const document = scan(text, found.index + found[0].search(/[[{]/));
    documents.push(document);
    OPENING.lastIndex = Math.max(document.end, OPENING.lastIndex);
  }
  return documents;
}

/** The end of the JSON object that opens a text, or 0. Its strings may quote any mark. */
export function endOfOpeningJson(text: string): number {
  const opening = /^\s*(?:```\w*\s*)?\{/.exec(text);
  const document = opening && scan(text, opening[0].length - 1);
  return document?.complete ? document.end : 0;
}

/** The innermost field whose key or value holds this offset. */
export function fieldAt(documents: readonly JsonDocument[], offset: number): JsonField | undefined {
  const holds = (start: number, end: number) => start <= offset && offset <= end;
  const document = documents.find(({ start, end }) => holds(start, end));
  return document?.fields.find(({ keyStart, end }) => holds(keyStart, end));
}
