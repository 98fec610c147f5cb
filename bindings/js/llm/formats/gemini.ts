import type { Fields } from "../../base/inputs/fields.js";
import { isRecord, record } from "../records.js";
import {
  addCall,
  addText,
  addTokens,
  finish,
  type Generation,
  type Generations,
  list,
} from "./generation.js";

const REMEDY = "Set responseLogprobs: true and logprobs in the request";

export function addLogprobsResult(generation: Generation, result: unknown): void {
  const { chosenCandidates, topCandidates } = record(result);
  const entries = list(chosenCandidates).map((chosen, i) =>
    isRecord(chosen)
      ? { ...chosen, top_logprobs: record(list(topCandidates)[i]).candidates }
      : chosen,
  );
  addTokens(generation, entries);
}

export function readGemini(response: Fields, generations: Generations): void {
  if (record(response.promptFeedback).blockReason) generations(0, REMEDY).refused = true;
  for (const [position, entry] of list(response.candidates).entries()) {
    const { index, finishReason, logprobsResult, content } = record(entry);
    const generation = generations(index ?? position, REMEDY);
    finish(generation, finishReason);
    for (const part of list(record(content).parts)) {
      const { text, thought, functionCall } = record(part);
      addText(generation, thought ? "" : text);
      if (functionCall) addCall(generation, record(functionCall).name);
    }
    addLogprobsResult(generation, logprobsResult);
    // An empty message has no parts.
    if (finishReason && generation.tokens.length === 0) addText(generation, "");
  }
}
