import { readOptions, refuseOption } from "../base/inputs/fields.js";
import type { Label } from "../base/inputs/types.js";
import { numberText } from "./answer-text.js";
import type { Candidate } from "./candidates.js";
import { Choices } from "./choices.js";
import { alternativesTo } from "./formats/generation.js";
import { readGenerations } from "./formats/index.js";
import { isRecord } from "./records.js";
import { type Reply, readReply, tokensOf } from "./reply/align.js";
import { findJson, type JsonField, unquote } from "./reply/json.js";
import { statedIn } from "./reply/json-answer.js";
import { type Completion, fromCompletions } from "./samples.js";
import { choiceShares } from "./shares.js";

/** The choices of some fields, by path. */
export type FieldChoices = Readonly<Record<string, readonly Label[]>>;

export interface JsonLogprobOptions<Given extends FieldChoices = FieldChoices> {
  /** These fields get a probability for every choice, and are in the result whatever the reply. */
  choices?: Given;
}

/** Candidates by path, such as "address.city" or "items.0.name". */
export type FieldCandidates<Given extends FieldChoices = FieldChoices> = {
  [Path in keyof Given]: Candidate<`${Given[Path][number]}`>[];
} & Record<string, Candidate[]>;

/** The chance that the value would have gone on at this token, as 1 does to 12. */
function chanceOfMore({ tokens }: Reply, index: number, { source }: JsonField): number {
  const goesOn = source[0] === '"' ? /^[^"]/ : /^[\d.]/;
  return alternativesTo(tokens[index], index)
    .filter(({ token }) => goesOn.test(token))
    .reduce((sum, { logprob }) => sum + Math.exp(logprob), 0);
}

/** @internal A JSON value from `offset` on, with the log-probabilities of its own tokens alone. */
export function valueCompletion(reply: Reply, field: JsonField, offset = 0): Completion[] {
  const { source, end } = field;
  const start = Math.max(offset, field.start);
  if (source === "null" || start >= end) return [];
  const raw = reply.text.slice(start, end);
  const text = source[0] === '"' ? unquote(`"${raw}"`) : numberText(raw);
  const [first, last] = tokensOf(reply, { start, end });
  const logprob = reply.tokens.slice(first, last).map(({ logprob }) => logprob);
  if (last < reply.last && reply.ends[last - 1] === end && /^["\d-]/.test(source)) {
    logprob[logprob.length - 1] += Math.log1p(-Math.min(chanceOfMore(reply, last, field), 1));
  }
  return [{ text, logprob }];
}

/**
 * Candidates for each field of a JSON reply, by path. The response is as for `fromLogprobs`. A
 * field that is null, blank or written twice has none, and one that was never finished is left out.
 */
export function fromJsonLogprobs<const Given extends FieldChoices = Record<never, never>>(
  response: object,
  options?: JsonLogprobOptions<Given>,
): FieldCandidates<Given>;
export function fromJsonLogprobs(response: object, options?: JsonLogprobOptions): FieldCandidates {
  const { choices = {} } = readOptions(options, ["choices"]);
  if (!isRecord(choices)) refuseOption("choices", "must be { [path]: choices }", choices);
  const known = new Map(
    Object.keys(choices).map((path) => [path, Choices.of(choices[path], `choices.${path}`)]),
  );
  const reply = readReply(readGenerations(response)[0]);
  const [document, another] = reply ? findJson(reply.text) : [];
  const found = new Map<string, Candidate[]>();
  for (const field of reply && document && !another ? document.fields : []) {
    if (!reply || !field.leaf || field.path.length === 0) continue;
    const path = field.path.join(".");
    const own = known.get(path);
    if (found.has(path)) found.set(path, []);
    else if (own) found.set(path, choiceShares(own, reply, statedIn(own, field)));
    else found.set(path, fromCompletions(valueCompletion(reply, field)));
  }
  for (const path of known.keys()) if (!found.has(path)) found.set(path, []);
  return Object.fromEntries(found);
}
