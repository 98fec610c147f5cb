// The Vercel AI SDK's results, steps and stream parts.
import { CoversetError } from "../../base/error.js";
import type { Fields } from "../../base/inputs/fields.js";
import { isRecord, record } from "../records.js";
import { addLogprobsResult } from "./gemini.js";
import {
  addCall,
  addText,
  addTokens,
  finish,
  type Generation,
  list,
  newGeneration,
} from "./generation.js";
import { addLogprobs } from "./openai.js";

export const VERCEL_REMEDY = [
  "Set providerOptions: { openai: { logprobs: 20 } } for openai and azure.chat, and the same under azure for azure's Responses",
  "For openai-compatible, set { logprobs: true, top_logprobs: 20 } under the provider's name",
  "For google, add responseLogprobs: true and logprobs to generationConfig in the provider's fetch",
  "From version 7, generateText needs include: { responseBody: true } for those two",
  "With streamText, also set includeRawChunks: true, and pass the parts of its fullStream",
].join(". ");

const PARTS = /^(start|start-step|finish-step|abort|text-(start|delta)|tool-call)$/;

export const isVercel = (chunk: Fields) =>
  "providerMetadata" in chunk || (typeof chunk.type === "string" && PARTS.test(chunk.type));

/** The key is the provider's name, which an app may choose. */
const metadataOf = (holder: Fields) => Object.values(record(holder.providerMetadata)).map(record);

const isCommentary = (part: Fields) => metadataOf(part).some(({ phase }) => phase === "commentary");

function readPart(part: Fields, generation: Generation): void {
  const { type } = part;
  if (type === "start-step") Object.assign(generation, newGeneration(generation.remedy));
  if (type === "start-step" || type === "abort") generation.ending = "cut";
  if (type === "text-start" || type === "text") generation.aside = isCommentary(part);
  if (type === "start-step" || type === "text-delta" || type === "text") {
    addText(generation, generation.aside ? "" : (part.text ?? ""));
  }
  if (type === "tool-call") addCall(generation, part.toolName);
}

/** The provider's own response or chunks, which the SDK passes on when asked. */
export function rawChunks(chunks: readonly unknown[]): unknown[] {
  let raw: unknown[] = [];
  for (const chunk of chunks) {
    const fields = record(chunk);
    if (fields.type === "raw") raw.push(fields.rawValue);
    if (fields.type === "start-step") raw = [];
    if (!("providerMetadata" in fields)) continue;
    if ("fullStream" in fields || fields.providerMetadata instanceof Promise) {
      throw new CoversetError(
        "invalid-input",
        "response: is still streaming, and must be awaited. Pass `await result.steps`, or an array of the parts of result.fullStream.",
      );
    }
    const { body } = record(fields.response);
    if (fields.type === undefined) raw = isRecord(body) ? [body] : [];
  }
  return raw;
}

export function readVercel(chunk: Fields, generation: Generation): void {
  if (chunk.type !== undefined && chunk.type !== "finish-step") {
    readPart(chunk, generation);
    return;
  }
  if (Array.isArray(chunk.content)) {
    readPart({ type: "start-step" }, generation);
    for (const part of list(chunk.content)) readPart(record(part), generation);
  } else {
    addText(generation, chunk.text);
  }
  if (chunk.type === undefined) generation.ending = "unreported";
  finish(generation, record(chunk.finishReason).unified ?? chunk.finishReason);
  const { logprobs, logprobsResult } =
    metadataOf(chunk).find((own) => own.logprobs ?? own.logprobsResult) ?? {};
  // The Responses API has a list for each part of the text.
  for (const entry of list(logprobs)) addTokens(generation, Array.isArray(entry) ? entry : [entry]);
  addLogprobs(generation, record(logprobs));
  addLogprobsResult(generation, logprobsResult);
}
