// One completion of a prompt, in the same shape for every provider.
import { refuse } from "../../base/error.js";
import type { Fields } from "../../base/inputs/fields.js";
import { checkLimit } from "../../base/inputs/limits.js";
import { isLogprob, isProbability, readLogprob } from "../candidates.js";
import { isRecord, record } from "../records.js";

export interface Token {
  token: string;
  logprob: number;
  /** The provider's own entry. Its alternatives are read only at the answer. */
  entry: Fields;
}

export interface Generation {
  tokens: Token[];
  /** The message as the user sees it, if the response has it. */
  text: string | undefined;
  /** "unreported": the caller has left the reason out, so the text may be cut. */
  ending: "stopped" | "cut" | "unreported" | undefined;
  /** The model or a filter declined to answer. */
  refused: boolean;
  /** The names of the tools that it calls, where they are known. */
  tools: unknown[] | undefined;
  /** Of a stream: the number of tokens in its first chunk. */
  firstChunk: number | undefined;
  /** Of a stream: the message that is arriving is commentary. */
  aside: boolean;
  /** How to get log-probabilities from this provider. */
  remedy: string;
}

/** Gives the completion with this index, and starts it if it is new. */
export type Generations = (index: unknown, remedy: string) => Generation;

const STOPPED = /^(stop|stop_sequence|eos|eos_token|word|end_turn|completed?)$/i;
const CALLED = /^(tool.calls|function_call)$/;
const REFUSED = /^(content.filter|refusal|SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII)$/;

export function newGeneration(remedy: string): Generation {
  return {
    tokens: [],
    text: undefined,
    ending: undefined,
    refused: false,
    tools: undefined,
    firstChunk: undefined,
    aside: false,
    remedy,
  };
}

export function list(value: unknown): readonly unknown[] {
  if (!Array.isArray(value)) return [];
  checkLimit("response", "columns", value.length);
  return value;
}

const where = (index: number) => `response, token ${index}`;

function readToken(entry: unknown, index: number): Token {
  if (!isRecord(entry))
    refuse(where(index), "must be an object with a token and its logprob", entry);
  const token = entry.token ?? entry.tok_str ?? entry.content ?? "";
  if (typeof token !== "string") refuse(where(index), "token must be a string", token);
  const { prob } = entry;
  if (prob !== undefined && prob !== null && !isProbability(prob)) {
    refuse(where(index), "prob must be a number from 0 to 1", prob);
  }
  const given = typeof prob === "number" ? Math.log(prob) : (entry.logprob ?? entry.logProbability);
  const logprob = isLogprob(given) ? Math.min(given, 0) : readLogprob(given, where(index));
  return { token, logprob, entry };
}

/** The top list at a token, and the index of that token in it, or -1. */
function topList({ token, logprob, entry }: Token, index: number): [Token[], number] {
  const top = entry.top_logprobs ?? entry.top_probs ?? entry.probs;
  const entries = isRecord(top)
    ? Object.entries(top).map(([token, logprob]) => ({ token, logprob }))
    : list(top);
  const tokens = new Array<Token>(entries.length);
  const { id } = entry;
  let own = -1;
  for (let i = 0; i < entries.length; i++) {
    const other = readToken(entries[i], index);
    tokens[i] = other;
    if (own >= 0 && other.logprob !== logprob) continue;
    // Two tokens may have one text, and llama.cpp gives the written one the text that it sent.
    if (id === undefined ? other.token === token : other.entry.id === id) own = i;
  }
  return [tokens, own];
}

/** The tokens that the model might have written in place of this one. */
export function alternativesTo(token: Token, index: number): Token[] {
  const [tokens, own] = topList(token, index);
  if (own >= 0) tokens.splice(own, 1);
  return tokens;
}

export function addTokens({ tokens }: Generation, entries: unknown): void {
  for (const entry of list(entries)) {
    const token = readToken(entry, tokens.length);
    // Some servers give the written token's probability only in the top list.
    if (token.logprob === -Infinity) {
      const [top, own] = topList(token, tokens.length);
      token.logprob = top[own]?.logprob ?? -Infinity;
    }
    tokens.push(token);
  }
}

export function addText(generation: Generation, text: unknown): void {
  if (typeof text === "string") generation.text = (generation.text ?? "") + text;
}

/** A call arrives in pieces, and only the first has its name. */
export function addCall(generation: Generation, name: unknown): void {
  generation.tools ??= [];
  if (name) generation.tools.push(name);
}

/** Forgets the message so far, because only the last one is the answer. */
export function startMessage(generation: Generation): void {
  generation.tokens = [];
  generation.text = undefined;
}

/** Any reason that is not known as a natural end counts as a cut. So does `null`, "not yet". */
export function finish(generation: Generation, reason: unknown): void {
  if (reason === null) generation.ending ??= "cut";
  if (typeof reason !== "string" || !reason) return;
  if (CALLED.test(reason)) addCall(generation, undefined);
  generation.refused ||= REFUSED.test(reason);
  generation.ending = STOPPED.test(reason) || CALLED.test(reason) ? "stopped" : "cut";
}

/** Adds the text and the calls of a chat message, or of a piece of one. */
export function addMessage(generation: Generation, message: Fields): void {
  const { content } = message;
  if (content !== undefined || message.reasoning_content || message.reasoning) {
    addText(generation, typeof content === "string" ? content : "");
  }
  for (const part of list(content)) {
    if (record(part).type === "text") addText(generation, record(part).text);
  }
  generation.refused ||= Boolean(message.refusal);
  for (const call of list(message.tool_calls)) {
    const fields = record(call);
    addCall(generation, record(fields.function ?? fields.custom ?? fields).name);
  }
}
