// Finds the choice that a reply's structure settles. Where it settles none, there is no answer.

import { type Choices, fold } from "../choices.js";
import type { Reply } from "./align.js";
import { fieldAt, findJson } from "./json.js";
import { statedIn } from "./json-answer.js";
import { RESULT } from "./labels.js";
import { findMarks, isHedged, type Mark } from "./marks.js";
import { endsOnRival, isContested, withoutDenied } from "./mentions.js";
import { CONTEXT, isIndex, type Stated, skip, statedAt } from "./stated.js";
import { CONTRAST, EXPLANATION, HAS_WORD, NEGATION, REASON, RETRACTION } from "./words.js";

const COLON = /[ *"']{0,4}[:=]/y;
const EXPLAINS = new RegExp(
  `(?:[\\n.]|<)[ *_#"'-]{0,9}(?:${EXPLANATION.source})[^\\s:>]{0,12}[ *]{0,3}[:>\\n]`,
);

/** Where the reply's own word ends, and a labelled explanation starts, which may name any choice. */
function explanationAfter(text: string, { stop }: Stated): number {
  const at = text.slice(stop).search(EXPLAINS);
  return at < 0 ? text.length : stop + at;
}

/** What the reply goes on to say after a choice's sentence, short of any explanation. */
const sequel = (text: string, stated: Stated) =>
  text.slice(stated.stop, explanationAfter(text, stated));

const isTakenBack = (text: string, stated: Stated, after: string) =>
  CONTRAST.test(after) || RETRACTION.test(text.slice(stated.closed));

/** Whether nothing after a choice's sentence takes it back or names another. */
function stands(choices: Choices, text: string, stated: Stated, fence?: number): boolean {
  // What follows a tag or explains may name any choice, but to end on one is to conclude with it.
  if (endsOnRival(choices, stated.choice, text.slice(stated.stop))) return false;
  const after = fence === undefined ? sequel(text, stated) : text.slice(stated.stop, fence);
  return !isContested(choices, stated.choice, after) && !isTakenBack(text, stated, after);
}

const goesOn = (text: string, stated: Stated) => HAS_WORD.test(sequel(text, stated));

/** Whether the words after an opening choice are its caption or its reason, and not other prose. */
function isAnswerLine(choices: Choices, reply: Reply, text: string, stated: Stated): boolean {
  const rest = reply.text.slice(stated.closed, stated.stop + 1).trimEnd();
  const caption = withoutDenied(choices, text.slice(stated.closed, stated.stop)).split(REASON)[0];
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

/** A cut reply may have been thinking aloud, unless the marked answer is all that it says. */
const isAllSaid = (text: string, at: number, stated: Stated) =>
  at < CONTEXT && !/[\p{L}\p{N}][.!?。\n]/u.test(text.slice(0, at)) && !goesOn(text, stated);

/** The choice of the highest marks, if they agree and nothing later unsettles it. */
function markedChoice(choices: Choices, text: string, marks: readonly Mark[], cut: boolean) {
  const rank = marks.reduce((top, mark) => (mark.stated ? Math.max(top, mark.rank) : top), 0);
  // "Answer: unknown" is not overruled by a "Score: 1".
  if (rank === RESULT && marks.some((mark) => mark.rank > RESULT)) return undefined;
  const deciding = marks
    .slice(marks.findIndex((mark) => mark.stated && mark.rank === rank))
    .filter((mark) => mark.rank > RESULT || (mark.stated && rank === RESULT));
  const { at, stated, fence } = deciding[deciding.length - 1];
  if (!stated || deciding.some((mark) => mark.stated?.choice !== stated.choice)) return undefined;
  if (cut && fence === undefined && !isAllSaid(text, at, stated)) return undefined;
  return stands(choices, text, stated, fence) ? firstSaid(marks, deciding[0]) : undefined;
}

/** A model is sure of what it only repeats, so its doubt shows where it first gave this answer. */
function firstSaid(marks: readonly Mark[], deciding: Mark): Stated | undefined {
  let first = deciding.stated;
  for (const { stated } of marks.slice(0, marks.indexOf(deciding)).reverse()) {
    if (stated && stated.choice !== first?.choice) break;
    first = stated ?? first;
  }
  return first;
}

/** The choice that the reply settles, at the place where the model first committed to it. */
export function findAnswer(choices: Choices, reply: Reply): Stated | undefined {
  const text = fold(reply.text);
  const leading = leadingChoice(choices, reply, text);
  if (leading?.closed === text.length) return leading;
  const marks = findMarks(choices, text, findJson(reply.text));
  if (!leading) {
    const marked = marks.some(({ stated }) => stated);
    return marked ? markedChoice(choices, text, marks, reply.cut) : undefined;
  }
  const agrees = ({ stated, rank }: Mark) =>
    stated ? stated.choice === leading.choice : rank === RESULT;
  return marks.every(agrees) ? leading : undefined;
}

/** The choice at the place that the caller points to, which `mark` leads up to. */
export function answerAt(choices: Choices, reply: Reply, offset: number, mark = "") {
  const field = fieldAt(findJson(reply.text), offset);
  if (field?.leaf) return statedIn(choices, field, offset);
  const text = fold(reply.text);
  if (mark && isHedged(text, offset - mark.length)) return undefined;
  const stated =
    statedAt(choices, text, field?.start ?? offset) ??
    statedAt(choices, text, skip(COLON, text, offset));
  return stated && !isTakenBack(text, stated, sequel(text, stated)) ? stated : undefined;
}
