// Whether the words after an answer speak against it. All texts here are folded.
import { bare, type Choices } from "../choices.js";
import { HAS_WORD, NEGATION } from "./words.js";

const SPACED_WORD =
  /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}])[\p{L}\p{N}]/u;
const DENIED_BEFORE = /\bnot [*_("'`]*$/;
const DENIED_AFTER = new RegExp(`^[*_)"']*(?: \\S{1,4})? ?(?:${NEGATION.source})`);
const DENIAL = 24;

/** A whole word, and not the first of "a city" or "no doubt", or a part of "it's" or "1.5". */
function isMention(text: string, start: number, end: number): boolean {
  const joined = (outer: string | undefined, inner: string) =>
    outer !== undefined && SPACED_WORD.test(outer) && SPACED_WORD.test(inner);
  if (joined(text[start - 1], text[start]) || joined(text[end], text[end - 1])) return false;
  const [before, after] = [text.slice(Math.max(start - 2, 0), start), text.slice(end, end + 9)];
  if (/\w['’]$|\d\.$/.test(before) || /^\.\d/.test(after)) return false;
  return (
    !/^(a|no)$/.test(text.slice(start, end)) ||
    !/^ (?!is|was|fits|seems|or|and|as\b)[a-z]/.test(after)
  );
}

/** "Not A", or "A is wrong". */
const isDenied = (text: string, start: number, end: number) =>
  DENIED_BEFORE.test(text.slice(Math.max(start - DENIAL, 0), start)) ||
  DENIED_AFTER.test(text.slice(end, end + DENIAL));

/** Whether a text denies this choice, or names another without denying it. */
export function isContested({ spellings }: Choices, choice: number, folded: string): boolean {
  const own = spellings[choice];
  return spellings.some((name) => {
    // "Not spam" does not name "spam".
    const text = name !== own && own.includes(name) ? folded.replaceAll(own, " ") : folded;
    for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
      const end = at + name.length;
      if (isMention(text, at, end) && isDenied(text, at, end) === (name === own)) return true;
    }
    return false;
  });
}

/** Whether a text's last word is another choice. A number is not: it may close any sum or scale. */
export function endsOnRival({ spellings }: Choices, choice: number, folded: string): boolean {
  let end = folded.length;
  while (end > 0 && !HAS_WORD.test(folded[end - 1])) end--;
  const endings = spellings.filter((name) => folded.endsWith(name, end));
  const [last] = endings.sort((a, b) => b.length - a.length);
  if (last === undefined || last === spellings[choice] || /^\d/.test(last)) return false;
  return isMention(folded, end - last.length, end) && !isDenied(folded, end - last.length, end);
}

/** A text without its "not B" and the like, which deny nothing but B. */
export function withoutDenied({ spellings }: Choices, text: string): string {
  return text.replace(/\bnot ([^,.;\n]{1,80})/g, (denial, what) =>
    spellings.includes(bare(what)) ? "" : denial,
  );
}
