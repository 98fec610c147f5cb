// Whether a choice stands by itself at a place in a reply. All texts here are folded.
import type { Choices } from "../choices.js";
import { isContested, withoutDenied } from "./mentions.js";
import type { Span } from "./reasoning.js";
import { CARRIES_ON, DOUBT, NEGATION, REASON } from "./words.js";

export interface Stated extends Span {
  choice: number;
  /** Past the choice's closing marks and scale. */
  closed: number;
  /** The end of its sentence. */
  stop: number;
}

const OPENER =
  /[\s▁*_`"'“‘„«「『【([{$]|\\[([]|\\(?:boxed|fbox|text|textbf|mathbf|mathrm)\s?\{|#{1,6} |[>-] (?!\d)|(?:option|choice) |<(?:b|strong)>|选项/y;
export const FENCE = /\s*```\w{0,9}\n/y;
const MOST_OPENERS = 32;
const ZEROS = /\.0+(?!\d)/y;
const UNIT = / (?:stars?|points?)\b/y;
const SCALE = /[ *,]{0,3}(?:\/|out of) ?(\d+)/y;
const CLOSERS = /(?:[ \t\r*_`"'”’“»」』】)\]}$]|\\[)\]]|<\/(?:b|strong)>){0,32}/y;
/** Punctuation that ends a word, and is no part of "1.5", "1,000", "e.g.", "5 - 2" or "A...". */
const BREAK =
  /^(?:$|[\n。、✅✔✓]|\((?!\d|out of)[^)]*(?:\)(?! ?\w)|$)|<\/|\[\/|[.!](?![\w.])|[,;:](?!\d)|(?:[—–]|- )(?! ?\d))/;
const SENTENCE_END = /[.!?](?!\w)|[。\n]|<\/|$/g;
/** How much text beside a choice is judged. */
export const CONTEXT = 400;

/** The end of a sticky pattern's match at this offset, or the offset if there is none. */
export function skip(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

/** The choice that the text spells next, after any quotes, brackets, Markdown and LaTeX. */
function choiceAfter(choices: Choices, text: string, from: number) {
  let start = skip(FENCE, text, from);
  for (let i = 0; i < MOST_OPENERS; i++) {
    const form = choices.at(text, start);
    if (form) return { choice: form.choice, start, end: start + form.text.length };
    const next = skip(OPENER, text, start);
    if (next === start) break;
    start = next;
  }
  return undefined;
}

/** A letter or a number, which a caption may follow: "B) Rome". */
export const isIndex = (spelling: string) => /^(?:[a-z]|\d+)$/.test(spelling);

/**
 * The choice that comes next, if it is a whole value and the rest of its sentence leaves it alone.
 * With `captioned`, a full stop after a letter or a number does not end that sentence.
 */
export function statedAt(
  choices: Choices,
  text: string,
  from: number,
  captioned = false,
): Stated | undefined {
  const found = choiceAfter(choices, text, from);
  if (!found) return undefined;
  const { choice, start } = found;
  const spelling = choices.spellings[choice];
  let { end } = found;
  if (end === text.length) return { choice, start, end, closed: end, stop: end };
  if (/^\d+$/.test(spelling)) end = skip(ZEROS, text, end);
  SCALE.lastIndex = end;
  const scale = SCALE.exec(text);
  if (scale && Number(scale[1]) !== choices.largest) return undefined;
  const closed = skip(CLOSERS, text, skip(UNIT, text, scale ? SCALE.lastIndex : end));
  const closers = text.slice(end, closed);
  const onward = text.slice(closed, closed + CONTEXT);
  const standsAlone =
    BREAK.test(onward) ||
    (closers.includes(")") && /^[\p{L}\p{N}]/u.test(onward)) ||
    (CARRIES_ON.test(onward) && (closers !== "" || onward[0] > "z"));
  // "No. 5" is an abbreviation.
  if (/^\p{L}{2}$/u.test(spelling) && /^\. \d/.test(text.slice(end, end + 3))) return undefined;
  // "Spam: no" makes the word a key.
  if (!standsAlone || (onward[0] === ":" && !isIndex(spelling))) return undefined;

  SENTENCE_END.lastIndex = Number(captioned && isIndex(spelling) && onward[0] === ".");
  const length = SENTENCE_END.exec(onward)?.index ?? 0;
  const stated = { choice, start, end, closed, stop: closed + length };
  if (length === 0) return stated;
  const [claim] = onward.slice(0, length + 1).split(REASON, 1);
  const denied = NEGATION.test(withoutDenied(choices, claim)) && !NEGATION.test(spelling);
  const contested = isContested(choices, choice, claim);
  return denied || contested || DOUBT.test(claim) ? undefined : stated;
}
