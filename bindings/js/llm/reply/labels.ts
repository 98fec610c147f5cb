// How firmly a label says that its value is the answer.
import { FILLER, FINAL, HAS_WORD, LABEL } from "./words.js";

/** "Final answer" outranks "answer", which outranks "score" and the like. */
export const [RESULT, ANSWER, FINAL_ANSWER] = [1, 2, 3];

/** The rank of a label, or 0 if the words beside it make it another's, as in "wrong answer". */
export function rankOf(label: RegExpMatchArray, beside: string, link = ""): number {
  if (HAS_WORD.test(beside.replace(FILLER, ""))) return 0;
  return FINAL.test(beside + link) ? FINAL_ANSWER : label[1] ? ANSWER : RESULT;
}

/** The same for the words of a JSON key. */
export function rankOfKey(key: string): number {
  const [label] = key.matchAll(LABEL);
  if (!label) return key === "final" ? FINAL_ANSWER : 0;
  return rankOf(label, key.replace(label[0], ""));
}
