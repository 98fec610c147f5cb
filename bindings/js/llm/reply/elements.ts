// The parts of a reply that tags set apart under another name than the answer's.
import { rankOfKey } from "./labels.js";
import type { Span } from "./reasoning.js";
import { FENCE, skip } from "./stated.js";
import { HAS_WORD } from "./words.js";

const TAG = /<(\/?)([a-z][\w-]{0,40})(?: [^<>\n]{0,80})?>/g;
/** HTML that only lays the text out, and names for the reply proper. */
const LAYOUT = /^(?:\w\w?|div|span|strong|solution|conclusion|reply)$/;

const isApart = (name: string) => !LAYOUT.test(name) && !rankOfKey(name.replace(/[_-]/g, " "));

/** Whether an offset of this folded text is in such an element as `<draft>` or `<example>`. */
export function findApart(text: string): (at: number) => boolean {
  const spans: Span[] = [];
  const open = new Map<string, number>();
  const opening = skip(/\s*/y, text, skip(FENCE, text, 0));
  let closed = 0;
  for (const { 0: tag, 1: closes, 2: name, index } of text.matchAll(TAG)) {
    if (closes) closed++;
    if (!isApart(name)) continue;
    const start = open.get(name);
    if (!closes) open.set(name, start ?? index);
    else if (start !== undefined) {
      // The root of a document with several fields is the reply itself.
      const isRoot =
        closed > 2 && start === opening && !HAS_WORD.test(text.slice(index + tag.length));
      if (!isRoot) spans.push({ start, end: index });
      open.delete(name);
    }
  }
  // One that is never closed counts only if it opens a line, unlike "List<String>".
  for (const start of open.values()) {
    if (start === 0 || text[start - 1] === "\n") spans.push({ start, end: text.length });
  }
  return (at) => spans.some(({ start, end }) => start < at && at < end);
}
