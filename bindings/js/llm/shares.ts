// The probabilities of what a reply wrote, and of what it might have written in its place.
import { refuse, show } from "../base/error.js";
import { type Candidate, fromNamedShares } from "./candidates.js";
import type { Choices } from "./choices.js";
import { alternativesTo, type Token } from "./formats/generation.js";
import { bytesOf, type Reply, tokensOf } from "./reply/align.js";
import { SPECIAL_TOKEN, type Span } from "./reply/reasoning.js";

/** Room for an API's rounding, over all the choices. */
const LARGEST_TOTAL = 1.05;

export interface Written extends Span {
  choice: number;
}

/** A quick test that most tokens pass, and no blank or special one does. */
function endsInWord(token: string): boolean {
  const last = token.charCodeAt(token.length - 1);
  return last > 32 && last < 127 && last !== ">".charCodeAt(0);
}

/** The one choice that a token can mean after a choice's first tokens, or -1. */
function meaningOf(choices: Choices, before: string, path: readonly Token[], other: Token): number {
  // A blank or special token, which may be the end of the text, ends the word.
  const { token } = other;
  const ends = !endsInWord(token) && !token.replace(SPECIAL_TOKEN, "").trim();
  const choice = choices.meantBy(before + (ends ? " " : token));
  if (choice >= 0 || bytesOf(other).length === 0) return choice;
  return choices.meantByBytes([...path, other].flatMap(bytesOf));
}

/**
 * Follows the tokens of the choice that was written, which gets their product. At each one, an
 * alternative's share goes to a choice only if it can mean no other.
 */
function followTokens(choices: Choices, reply: Reply, written: Written, shares: number[]): void {
  const { text, tokens, starts, ends } = reply;
  const [first, last] = tokensOf(reply, written);
  let reached = 1;
  for (let i = first; i < last; i++) {
    const [before, path] = [text.slice(written.start, starts[i]), tokens.slice(first, i)];
    for (const other of alternativesTo(tokens[i], i)) {
      const choice = meaningOf(choices, before, path, other);
      if (choice >= 0) shares[choice] += reached * Math.exp(other.logprob);
    }
    reached *= Math.exp(tokens[i].logprob);
  }
  // After a "1", the next token may still make it "10".
  if (last < reply.last && ends[last - 1] === written.end && choices.canGrow(written.choice)) {
    const whole = text.slice(written.start, written.end);
    let lost = 0;
    for (const { token, logprob } of alternativesTo(tokens[last], last)) {
      if (!token.trim() || !choices.isBegun(whole + token)) continue;
      const [choice, share] = [choices.meantBy(whole + token), reached * Math.exp(logprob)];
      if (choice >= 0) shares[choice] += share;
      lost += share;
    }
    reached = Math.max(reached - lost, 0);
  }
  shares[written.choice] += reached;
  const total = shares.reduce((sum, share) => sum + share);
  if (total > LARGEST_TOTAL) {
    const where = `response, at ${show(tokens[first].token)}`;
    refuse(where, "probabilities must add up to at most 1", total);
  }
}

/** Every choice with its probability, which is 0 for all where none was written. */
export function choiceShares(
  choices: Choices,
  reply: Reply | undefined,
  written: Written | undefined,
): Candidate[] {
  const shares = choices.names.map(() => 0);
  // "1" at the token limit may be the start of "10".
  const unfinished =
    reply?.cut && written?.end === reply.text.length && choices.canGrow(written.choice);
  if (reply && written && !unfinished) followTokens(choices, reply, written, shares);
  return fromNamedShares(choices.names, (i) => shares[i]);
}
