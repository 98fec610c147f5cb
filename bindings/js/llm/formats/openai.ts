// OpenAI's Chat, completions and Responses formats, which many other servers share.
import type { Fields } from "../../base/inputs/fields.js";
import { record } from "../records.js";
import {
  addCall,
  addMessage,
  addText,
  addTokens,
  finish,
  type Generation,
  type Generations,
  list,
  startMessage,
  type Token,
} from "./generation.js";

export const CHAT_REMEDY = "Set logprobs: true and top_logprobs in the request";
export const RESPONSES_REMEDY =
  'Set include: ["message.output_text.logprobs"] and top_logprobs in the request';

/** Chat has a list of tokens, and legacy completions have parallel arrays. */
export function addLogprobs(generation: Generation, logprobs: Fields): void {
  generation.refused ||= list(logprobs.refusal).length > 0;
  addTokens(generation, logprobs.content);
  if (logprobs.tokens === undefined) return;
  const [own, top] = [list(logprobs.token_logprobs), list(logprobs.top_logprobs)];
  addTokens(
    generation,
    list(logprobs.tokens).map((token, i) => ({ token, logprob: own[i], top_logprobs: top[i] })),
  );
}

export function readChoices(choices: unknown, generations: Generations): void {
  let position = 0;
  for (const entry of list(choices)) {
    const { index, text, message, delta, logprobs, finish_reason } = record(entry);
    const remedy = typeof text === "string" ? "Set logprobs: 5 in the request" : CHAT_REMEDY;
    const generation = generations(index ?? position++, remedy);
    // Legacy completions hide no reasoning, so tokens without a text speak for themselves.
    if (text) addText(generation, text);
    addMessage(generation, record(message ?? delta));
    finish(generation, finish_reason);
    addLogprobs(generation, record(logprobs));
    // An empty message may come with no text at all.
    const hasMessage = (message ?? delta ?? text) !== undefined;
    if (finish_reason && hasMessage && generation.tokens.length === 0) addText(generation, "");
    generation.firstChunk ??= generation.tokens.length;
  }
}

const same = (a: Token, b: Token | undefined) => a.token === b?.token && a.logprob === b.logprob;

/**
 * The `stream()` helper of openai 6 appends every chunk's tokens to the first chunk's list, that
 * chunk's own included. Undoes that, unless the message really repeats itself.
 */
export function dropRepeats({ tokens, text, firstChunk = 0 }: Generation): void {
  if (text === undefined || firstChunk < 1 || tokens.length < 2) return;
  const later = tokens.length - firstChunk;
  const appended =
    later > 0 && tokens.every((token, i) => i < firstChunk || same(token, tokens[i - later]));
  if (appended && tokens.map(({ token }) => token).join("") !== text) tokens.length = firstChunk;
  const doubled = firstChunk > 1 && same(tokens[0], tokens[1]);
  const { token } = tokens[0];
  if (doubled && text.startsWith(token) && !text.startsWith(token + token)) tokens.shift();
}

function startItem(generation: Generation, item: Fields): void {
  if (item.type === "function_call" || item.type === "custom_tool_call") {
    addCall(generation, item.name);
  }
  if (item.type !== "message") return;
  generation.aside = item.phase === "commentary";
  if (!generation.aside) startMessage(generation);
}

export function readResponse(response: Fields, generation: Generation): void {
  // Until a message turns up, the model has only reasoned or made comments.
  generation.text = "";
  finish(generation, record(response.incomplete_details).reason ?? response.status);
  for (const entry of list(response.output)) {
    const item = record(entry);
    startItem(generation, item);
    if (item.type !== "message" || generation.aside) continue;
    for (const part of list(item.content)) {
      const { type, text, logprobs } = record(part);
      generation.refused ||= type === "refusal";
      addText(generation, text);
      addTokens(generation, logprobs);
    }
  }
}

export function readResponseEvent(event: Fields, generation: Generation): void {
  const { type } = event;
  if (type === "response.created") readResponse(record(event.response), generation);
  if (type === "response.output_item.added") startItem(generation, record(event.item));
  if (type === "response.refusal.delta") generation.refused = true;
  if (type === "response.function_call_arguments.delta") addCall(generation, undefined);
  if (type === "response.output_text.delta" && !generation.aside) {
    addText(generation, event.delta);
    addTokens(generation, event.logprobs);
  }
  if (type !== "response.completed" && type !== "response.incomplete") return;
  // The final copy is rounded as a whole response is, so a gate sees the same numbers from both.
  const { tokens, text } = generation;
  generation.tokens = [];
  generation.tools &&= [];
  generation.ending = type === "response.completed" ? "stopped" : "cut";
  readResponse(record(event.response), generation);
  if (generation.tokens.length > 0) return;
  generation.tokens = tokens;
  if (list(record(event.response).output).length === 0) generation.text = text;
}
