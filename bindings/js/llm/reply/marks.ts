// Finds the places where a reply marks its answer: a label, a tag, a box or a JSON field.
import type { Choices } from "../choices.js";
import { findApart } from "./elements.js";
import type { JsonDocument } from "./json.js";
import { jsonAnswer } from "./json-answer.js";
import { ANSWER, RESULT, rankOf } from "./labels.js";
import { CONTEXT, type Stated, skip, statedAt } from "./stated.js";
import { DOUBT, HAS_WORD, LABEL, LINK, NEGATION } from "./words.js";

export interface Mark {
  at: number;
  rank: number;
  /** Nothing if what it marks is not a choice. */
  stated: Stated | undefined;
  /** The end of the tag or the JSON that holds the value, outside which mentions do not count. */
  fence: number | undefined;
}

const BOX = /\\(?:boxed|fbox)\s?\{/g;
/** A line that ends in a colon leads into the next. */
const SENTENCE_START = /^.*(?:[.!?](?!\w)|。|(?<!:\s{0,9})\n|>)/s;
const IN_SENTENCE = /^[ `*]*[\p{L}\p{N}?:-]/u;
const CLAUSE_START = /^.*[,;、\n{]/s;

/** The part of its sentence that leads up to this offset. */
const leadUp = (text: string, at: number) =>
  text.slice(Math.max(at - CONTEXT, 0), at).replace(SENTENCE_START, "");

/** Whether what leads up to a mark makes it a supposition, a quotation or a denial. */
export function isHedged(text: string, at: number): boolean {
  const sentence = leadUp(text, at);
  const clause = sentence.slice(sentence.lastIndexOf(",") + 1);
  return DOUBT.test(sentence) || NEGATION.test(clause) || sentence.includes("~~");
}

function labelMark(choices: Choices, text: string, label: RegExpMatchArray): Mark | undefined {
  const at = label.index ?? 0;
  const linked = skip(LINK, text, at + label[0].length);
  if (linked === at + label[0].length) return undefined;
  const link = text.slice(at, linked);
  const clause = leadUp(text, at).replace(CLAUSE_START, "");
  const name = link.endsWith(">") ? /<([\w -]*)$/.exec(clause)?.[1] : clause;
  const quoted = /["“«]/.test(clause) && !/["']/.test(link);
  const rank = name === undefined || name.endsWith("/") || quoted ? 0 : rankOf(label, name, link);
  if (rank === 0) return undefined;
  const stated = isHedged(text, at) ? undefined : statedAt(choices, text, linked);
  let fence: number | undefined;
  if (stated && link.endsWith(">")) {
    const closing = text.slice(stated.end, stated.end + CONTEXT).indexOf("</");
    if (closing >= 0) fence = stated.end + closing;
    const onward = text.slice(fence, (fence ?? 0) + CONTEXT).replace(/^<[^>]*>/, "");
    // A tag in the middle of a sentence is being talked about.
    if (fence && HAS_WORD.test(clause.replace(/<.*/s, "")) && IN_SENTENCE.test(onward)) {
      return { at, rank, stated: undefined, fence };
    }
  }
  return { at, rank, stated, fence };
}

function jsonMark(choices: Choices, text: string, document: JsonDocument): Mark {
  const { start, end } = document;
  const { rank, stated } = jsonAnswer(choices, document);
  const inSentence = IN_SENTENCE.test(text.slice(end, end + CONTEXT));
  const stands = stated && !(document.complete && inSentence) && !isHedged(text, start);
  return {
    at: start,
    rank: Math.max(rank, RESULT),
    stated: stands ? { ...stated, closed: end, stop: end } : undefined,
    fence: end,
  };
}

/** Every mark of a folded reply, in order. */
export function findMarks(choices: Choices, text: string, json: readonly JsonDocument[]): Mark[] {
  const marks = json.map((document) => jsonMark(choices, text, document));
  // What JSON's strings say is not the reply's own word.
  let prose = "";
  for (const { start, end } of json) {
    prose += text.slice(prose.length, start) + "\n".repeat(end - start);
  }
  prose += text.slice(prose.length);
  for (const label of prose.matchAll(LABEL)) {
    const mark = labelMark(choices, prose, label);
    if (mark) marks.push(mark);
  }
  for (const { index: at } of prose.matchAll(BOX)) {
    const stated = isHedged(prose, at) ? undefined : statedAt(choices, prose, at);
    marks.push({ at, rank: ANSWER, stated, fence: undefined });
  }
  marks.sort((a, b) => a.at - b.at);
  // A mark in a draft or an example gives no answer, but may dispute one that came before it.
  const isApart = findApart(prose);
  const first = marks.findIndex(({ at, stated }) => stated && !isApart(at));
  return marks.flatMap((mark, i) => {
    if (!isApart(mark.at)) return mark;
    const agrees = mark.stated?.choice === marks[first]?.stated?.choice;
    return i < first || agrees ? [] : { ...mark, stated: undefined };
  });
}
