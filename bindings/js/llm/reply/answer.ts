// Finds the choice that a reply's structure settles. Where it settles none, there is no answer.
import { type Choices, fold } from "../choices.js";
import type { Reply } from "./align.js";
import { fieldAt, findJson } from "./json.js";
import { statedIn } from "./json-answer.js";
import { RESULT } from "./labels.js";
import { findMarks, type Mark } from "./marks.js";
import { CONTEXT, isIndex, type Stated, statedAt } from "./stated.js";
import { CONTRAST, EXPLANATION, HAS_WORD, NEGATION, REASON, RETRACTION } from "./words.js";

const EXPLAINS = new RegExp(
  `(?:[\\n.]|<)[ *_#"'-]{0,9}(?:${EXPLANATION.source})[^\\s:>]{0,12}[ *]{0,3}[:>\\n]`,
);

/** Where the reply's own word ends, and a labelled explanation starts, which may name any choice. */
function explanationAfter(text: string, { stop }: Stated): number {
  const at = text.slice(stop).search(EXPLAINS);
  return at < 0 ? text.length : stop + at;
}

const isRetracted = (text: string, { closed }: Stated) => RETRACTION.test(text.slice(closed));

/** Whether nothing after a choice's sentence takes it back or names another. */
function stands(choices: Choices, text: string, stated: Stated, fence?: number): boolean {
  const own = text.slice(stated.stop, fence ?? explanationAfter(text, stated));
  return (
    !choices.isContested(stated.choice, own) &&
    !CONTRAST.test(own) &&
    !RETRACTION.test(text.slice(fence === undefined ? stated.closed : stated.stop))
  );
}

/** Whether more than an explanation follows the answer's sentence. */
const goesOn = (text: string, stated: Stated) =>
  HAS_WORD.test(text.slice(stated.stop, explanationAfter(text, stated)));

/** Whether the words after an opening choice are its caption or its reason, and not other prose. */
function isAnswerLine(choices: Choices, reply: Reply, text: string, stated: Stated): boolean {
  const rest = reply.text.slice(stated.closed, stated.stop + 1).trimEnd();
  const caption = choices.withoutDenied(text.slice(stated.closed, stated.stop)).split(REASON)[0];
  const spelling = choices.spellings[stated.choice];
  // "A:" opens an answer to "Q:".
  if (spelling === "a" && rest[0] === ":") return false;
  if (!HAS_WORD.test(caption) || /^is (the )?(correct|right)/.test(caption)) return true;
  // "No, it is not" answers a question of yes or no, but "Paris, Texas, is small" answers none.
  if (!isIndex(spelling))
    return !/^[,\p{L}]/u.test(rest) || choices.spellings.some((one) => NEGATION.test(one));
  // "(C) looks tempting." is a sentence about C, and "B. F. Skinner" is a name.
  if (/^\W*\p{Ll}(?:.*\.$|(?:\S* ){3})|^\. \p{Lu}\./u.test(rest)) return false;
  // "2. Next comes the style" is an item of a list, as is "A. Paris is in France. It".
  if (/^\d/.test(spelling))
    return !(spelling === "1" ? /^[.)\]]/ : /^\./).test(text.slice(stated.end));
  return spelling !== "a" || !(reply.cut || (rest.endsWith(".") && goesOn(text, stated)));
}

/** The choice that opens the reply: "B", "B) Rome" or "No, it is not." */
function leadingChoice(choices: Choices, reply: Reply, text: string): Stated | undefined {
  const stated = statedAt(choices, text, 0, true);
  if (!stated || stated.closed === text.length) return stated;
  const settled = isAnswerLine(choices, reply, text, stated) && stands(choices, text, stated);
  return settled ? stated : undefined;
}

/** The choice of the highest marks, if they agree and nothing later unsettles it. */
function markedChoice(choices: Choices, text: string, marks: readonly Mark[], cut: boolean) {
  const rank = marks.reduce((top, mark) => (mark.stated ? Math.max(top, mark.rank) : top), 0);
  const from = marks.findIndex((mark) => mark.stated && mark.rank === rank);
  const { stated } = marks[from];
  let last = marks[from];
  for (const mark of marks.slice(from)) {
    const minor = mark.rank === RESULT && (rank > RESULT || !mark.stated);
    if (minor) continue;
    if (mark.stated?.choice !== stated?.choice) return undefined;
    last = mark;
  }
  // "Answer: unknown" is not overruled by a "Score: 1".
  if (!last.stated || (rank === RESULT && marks.some((mark) => mark.rank > RESULT)))
    return undefined;
  // A cut reply may have been thinking aloud, unless the mark is all that it says.
  const loose = () =>
    /[\p{L}\p{N}][.!?。\n]/u.test(text.slice(0, Math.min(last.at, CONTEXT))) ||
    last.at > CONTEXT ||
    (last.stated && goesOn(text, last.stated));
  if (cut && last.fence === undefined && loose()) return undefined;
  return stands(choices, text, last.stated, last.fence) ? stated : undefined;
}

/** The choice that the reply settles by itself. */
export function findAnswer(choices: Choices, reply: Reply): Stated | undefined {
  const text = fold(reply.text);
  const leading = leadingChoice(choices, reply, text);
  if (leading?.closed === text.length) return leading;
  const marks = findMarks(choices, text, findJson(reply.text));
  if (!marks.some(({ stated }) => stated)) {
    return marks.some(({ rank }) => rank > RESULT) ? undefined : leading;
  }
  const marked = markedChoice(choices, text, marks, reply.cut);
  if (!leading) return marked;
  // The model made up its mind where it first gave the choice, so that is where it is read.
  return marks.every(({ stated, rank }) =>
    stated ? stated.choice === leading.choice : rank === RESULT,
  )
    ? leading
    : undefined;
}

/** The choice at the place that the caller points to. */
export function answerAt(choices: Choices, reply: Reply, offset: number): Stated | undefined {
  const field = fieldAt(findJson(reply.text), offset);
  if (field?.leaf) return statedIn(choices, field, offset);
  const text = fold(reply.text);
  const from = offset + (/^[ *"']{0,4}[:=]/.exec(text.slice(offset, offset + 5))?.[0].length ?? 0);
  const stated = statedAt(choices, text, field ? field.start : from);
  return stated && !isRetracted(text, stated) ? stated : undefined;
}
