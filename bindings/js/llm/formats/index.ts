// Knows each provider's response by its shape, whole or as a list of stream chunks.
import { CoversetError, refuse, show } from "../../base/error.js";
import type { Fields } from "../../base/inputs/fields.js";
import { isRecord, record } from "../records.js";
import { readGemini } from "./gemini.js";
import {
  addMessage,
  addText,
  addTokens,
  finish,
  type Generation,
  type Generations,
  list,
  newGeneration,
} from "./generation.js";
import {
  CHAT_REMEDY,
  dropRepeats,
  RESPONSES_REMEDY,
  readChoices,
  readResponse,
  readResponseEvent,
} from "./openai.js";
import { isVercel, rawChunks, readVercel, VERCEL_REMEDY } from "./vercel.js";

function readLlamaCpp(chunk: Fields, generations: Generations): void {
  const generation = generations(chunk.index ?? 0, "Set n_probs in the request");
  addText(generation, chunk.content);
  addTokens(generation, chunk.completion_probabilities);
  finish(generation, chunk.stop_type ?? (chunk.stop ? "stop" : chunk.stop === false && "none"));
}

function readOllama(chunk: Fields, generation: Generation): void {
  addMessage(generation, record(chunk.message));
  addText(generation, chunk.response);
  addTokens(generation, chunk.logprobs);
  // Only a stream's chunks have a text before they are done.
  if (generation.text !== undefined && chunk.done !== undefined) {
    finish(generation, chunk.done ? "stop" : null);
  }
  finish(generation, chunk.done_reason);
}

function readChunk(chunk: Fields, generations: Generations): void {
  // A tool's error in a Vercel stream is the app's, and the model may still answer.
  if (chunk.type === "tool-error" || chunk.invalid === true) return;
  const failure = chunk.error ?? record(chunk.response).error ?? (chunk.type === "error" && chunk);
  if (failure) {
    const message = show(record(failure).message ?? failure);
    throw new CoversetError("failed-response", `response: is the API's error, ${message}`);
  }
  if ("choices" in chunk) {
    readChoices(chunk.choices, generations);
  } else if ("candidates" in chunk || "promptFeedback" in chunk) {
    readGemini(chunk, generations);
  } else if (isVercel(chunk)) {
    readVercel(chunk, generations(0, VERCEL_REMEDY));
  } else if (typeof chunk.type === "string" && chunk.type.startsWith("response.")) {
    readResponseEvent(chunk, generations(0, RESPONSES_REMEDY));
  } else if (Array.isArray(chunk.output) && chunk.type === undefined) {
    readResponse(chunk, generations(0, RESPONSES_REMEDY));
  } else if ("response_metadata" in chunk) {
    const choice = { ...record(chunk.response_metadata), message: chunk };
    const remedy = "Give LangChain's model logprobs: true and topLogprobs";
    readChoices([choice], (index) => generations(index, remedy));
  } else if ("completion_probabilities" in chunk || "stop" in chunk) {
    readLlamaCpp(chunk, generations);
  } else if (isRecord(chunk.logprobs) || "finish_reason" in chunk) {
    readChoices([chunk], generations);
  } else if ("logprobs" in chunk || "done" in chunk) {
    readOllama(chunk, generations(0, CHAT_REMEDY));
  } else if ("token" in chunk) {
    addTokens(generations(0, CHAT_REMEDY), [chunk]);
  }
}

function readChunks(chunks: readonly unknown[]): Generation[] {
  const found = new Map<unknown, Generation>();
  const generations: Generations = (index, remedy) => {
    let generation = found.get(index);
    if (!generation) {
      generation = newGeneration(remedy);
      found.set(index, generation);
    }
    return generation;
  };
  for (const chunk of chunks) readChunk(record(chunk), generations);
  // A stream may start with any of its completions.
  const first = found.get(0);
  found.delete(0);
  return first ? [first, ...found.values()] : [...found.values()];
}

const hasTokens = ({ tokens }: Generation) => tokens.length > 0;

/** APIs give no log-probabilities for these, whatever the request says. */
const saysNothing = ({ refused, tools, text, ending }: Generation) =>
  refused || tools !== undefined || (text === undefined ? ending === "cut" : !text.trim());

/** The completions of a response, of which there is at least one. */
export function readGenerations(response: unknown): Generation[] {
  if (typeof response !== "object" || response === null || response instanceof Promise) {
    refuse("response", "must be a parsed response, or an array of its stream chunks", response);
  }
  if (Symbol.asyncIterator in response) {
    throw new CoversetError(
      "invalid-input",
      "response: is a stream. Collect its chunks in an array, and pass that.",
    );
  }
  const chunks = Array.isArray(response) ? list(response) : [response];
  const raw = rawChunks(chunks);
  let all = raw.length > 0 ? readChunks(raw) : [];
  if (!all.some(hasTokens)) all = readChunks(chunks);
  all.forEach(dropRepeats);
  if (all.some(hasTokens) || (all.length > 0 && all.every(saysNothing))) return all;
  const remedy = all[0]?.remedy ?? "It is in no format known to have them";
  throw new CoversetError(
    "no-logprobs",
    `response: has no log-probabilities. ${remedy}. For a model without them, use fromSamples.`,
  );
}
