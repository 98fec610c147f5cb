import { CoversetError } from "../base/error.js";
import { readNumber, readOptions, refuseOption } from "../base/inputs/fields.js";
import type { Label } from "../base/inputs/types.js";
import type { Normalize } from "./answer-text.js";
import type { Candidate } from "./candidates.js";
import { Choices } from "./choices.js";
import type { Generation } from "./formats/generation.js";
import { readGenerations } from "./formats/index.js";
import { valueCompletion } from "./json-logprobs.js";
import { fromLogits, type LogitOptions } from "./logits.js";
import { isRecord } from "./records.js";
import { type Reply, readReply, readToolName, tokensOf } from "./reply/align.js";
import { answerAt, findAnswer } from "./reply/answer.js";
import { fieldAt, findJson } from "./reply/json.js";
import { type Completion, fromCompletions } from "./samples.js";
import { choiceShares, type Written } from "./shares.js";

export interface LogprobOptions<Choice extends Label = Label> {
  /** The answers to choose among. Without them, each whole completion is a candidate. */
  choices?: readonly Choice[];
  /** The answer follows the last occurrence of this text, such as "Answer:" or a JSON key. */
  after?: string;
  /** The index of the answer's first token. A negative one counts from the end. */
  position?: number;
  /** Without `choices`: maps a completion to the answer that it stands for. */
  normalize?: Normalize<string>;
  /** Without `choices`: use the mean log-probability of the tokens, not the sum. */
  perToken?: boolean;
  /** For a Transformers.js output, which has logits and no text: each choice's token ids. */
  tokenIds?: LogitOptions["tokenIds"];
}

const OPTIONS = ["choices", "after", "position", "normalize", "perToken", "tokenIds"];

/** Where the text goes on after the caller's mark, or -1. */
function offsetAfter({ text }: Reply, after: string): number {
  const at = text.lastIndexOf(after);
  if (at < 0) return -1;
  // In JSON, a deeper field of the same name is about something else, such as a runner-up.
  const { fields = [] } = findJson(text).find(({ start, end }) => start < at && at < end) ?? {};
  let [offset, depth] = [at + after.length, Infinity];
  for (const { keyStart, path } of fields) {
    if (path.length > depth || !text.startsWith(after, keyStart)) continue;
    [offset, depth] = [keyStart + after.length, path.length];
  }
  return offset;
}

/** Where the token at the caller's position starts, or -1 if it is no part of the answer. */
function offsetOfToken({ tokens, first, last, starts }: Reply, position: number): number {
  const index = position < 0 ? tokens.length + position : position;
  if (index < 0 || index >= last) return -1;
  const blank = tokens.slice(index, first).every(({ token }) => !token.trim());
  return blank ? starts[Math.max(index, first)] : -1;
}

/** With a limit of one token, a long choice is never written out. */
function begunChoice(choices: Choices, reply: Reply, { ending }: Generation): Written | undefined {
  if (ending === "stopped" || reply.last - reply.first > 1) return undefined;
  const choice = choices.meantBy(reply.text);
  const begun = choice >= 0 && /^ ?[\p{L}\p{N}]+$/u.test(reply.text);
  return begun ? { choice, start: 0, end: reply.text.length } : undefined;
}

function readChoice(
  generation: Generation,
  choices: Choices,
  after: string | undefined,
  position: number | undefined,
): Candidate[] {
  if (generation.refused || generation.tokens.length === 0) return [];
  const pointed = after !== undefined || position !== undefined;
  const reply = generation.tools && !pointed ? readToolName(generation) : readReply(generation);
  let written: Written | undefined;
  if (reply && pointed) {
    const offset =
      after === undefined ? offsetOfToken(reply, position ?? 0) : offsetAfter(reply, after);
    if (offset >= 0) written = answerAt(choices, reply, offset, after);
  } else if (reply) {
    written = findAnswer(choices, reply);
  }
  if (reply && after === undefined && !position)
    written ??= begunChoice(choices, reply, generation);
  return choiceShares(choices, reply, written);
}

function wholeAnswer(generation: Generation, after: string | undefined): Completion[] {
  const reply = readReply(generation);
  const offset = !reply ? -1 : after === undefined ? 0 : offsetAfter(reply, after);
  if (!reply || offset < 0) return [];
  if (after !== undefined) {
    const documents = findJson(reply.text);
    const field = fieldAt(documents, offset);
    if (field) return valueCompletion(reply, field, offset);
    // The value was never finished.
    if (documents.some(({ start, end }) => start < offset && offset <= end)) return [];
  }
  if (generation.ending === "unreported") {
    throw new CoversetError(
      "invalid-input",
      "response: has no finishReason, so a text that was cut off would pass for an answer. Pass the result of generateText, or `await result.steps` of streamText.",
    );
  }
  if (reply.cut) return [];
  const [first] = tokensOf(reply, { start: offset, end: reply.text.length });
  const tokens = reply.tokens.slice(first, reply.last);
  return [{ text: reply.text.slice(offset), logprob: tokens.map(({ logprob }) => logprob) }];
}

function unused(reason: string, name: string, value: unknown): void {
  if (value !== undefined) refuseOption(name, `must be left out ${reason}`, value);
}

/**
 * Candidates from a model's raw response, or from the array of its stream chunks: OpenAI Chat,
 * Responses and completions, Gemini, Ollama, llama.cpp, WebLLM, the Vercel AI SDK, LangChain or
 * Transformers.js. A reply that settles no answer gives none, so a gate defers.
 */
export function fromLogprobs<Choice extends Label = string>(
  response: object,
  options?: LogprobOptions<Choice>,
): Candidate<`${Choice}`>[];
export function fromLogprobs(response: object, options?: LogprobOptions): Candidate[] {
  const { choices, after, position, normalize, perToken, tokenIds } = readOptions(options, OPTIONS);
  if (isRecord(response) && ("logits" in response || "dims" in response)) {
    for (const [name, value] of Object.entries({ after, position, normalize, perToken }))
      unused("for logits", name, value);
    return fromLogits(
      (response.logits ?? response) as number[],
      { choices, tokenIds } as LogitOptions,
    );
  }
  unused("unless the response has logits", "tokenIds", tokenIds);
  if (after !== undefined && (typeof after !== "string" || !after)) {
    refuseOption("after", "must be a string that is not empty", after);
  }
  if (choices === undefined) {
    unused("without choices", "position", position);
    const completions = readGenerations(response).flatMap((generation) =>
      wholeAnswer(generation, after),
    );
    return fromCompletions(completions, { normalize, perToken } as LogprobOptions);
  }
  unused("with choices", "normalize", normalize);
  unused("with choices", "perToken", perToken);
  if (position !== undefined) unused("with position", "after", after);
  const index =
    position === undefined
      ? undefined
      : readNumber(position, "position", "must be a whole number", Number.isSafeInteger);
  const known = Choices.of(choices);
  return readChoice(readGenerations(response)[0], known, after, index);
}
