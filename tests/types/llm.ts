// Compiles only while the SDKs' own types have the fields that the readers look for.
import type { GenerateContentResponse } from "@google/genai";
import { AnswerGate, fromJsonLogprobs, fromLogits, fromLogprobs, fromSamples } from "coverset";
import type { ChatResponse, GenerateResponse } from "ollama";
import type OpenAI from "openai";

type Chat = OpenAI.ChatCompletion;
type Chunk = OpenAI.ChatCompletionChunk;
type Responses = OpenAI.Responses.Response;
type Event = OpenAI.Responses.ResponseStreamEvent;
type Ollama = ChatResponse | GenerateResponse;

interface Token {
  token?: string;
  logprob?: number;
}
type Steps = (Token & { top_logprobs?: Token[] })[] | null | undefined;

export function accepts(
  response:
    | Chat
    | Chunk[]
    | Responses
    | Event[]
    | OpenAI.Completion
    | GenerateContentResponse
    | Ollama
    | Ollama[],
): string {
  const decision = AnswerGate.calibrate([]).decide(fromLogprobs(response, { choices: ["A", "B"] }));
  return decision.action === "answer" ? decision.answer : decision.message;
}

export function narrows(gate: AnswerGate, response: Chat): ("A" | "B" | "1" | "2" | undefined)[] {
  const choices = ["A", "B"] as const;
  const fields = fromJsonLogprobs(response, { choices: { stars: [1, 2] } });
  // @ts-expect-error Without choices, an answer is any text.
  const free: "A" = fromLogprobs(response)[0].answer;
  // @ts-expect-error So is a field without them.
  const other: "1" | "2" = fields.city[0].answer;
  return [
    free,
    other,
    gate.decide(fromLogprobs(response, { choices })).answer,
    gate.decide(fromLogits([0, 1], { choices })).shortlist[0].answer,
    ...gate.decide(fields.stars).set,
  ];
}

export function oneRule(): void {
  // @ts-expect-error maxError belongs to the error rule, and alpha to the set rule.
  AnswerGate.calibrate([], { alpha: 0.1, maxError: 0.1 });
  // @ts-expect-error So do seed and maxSetSize.
  AnswerGate.calibrate([], { seed: 1, maxSetSize: 2 });
}

export function chat({ choices: [whole] }: Chat, { choices: [part] }: Chunk): Steps[] {
  fromSamples([whole.message.tool_calls, whole.message.refusal, part.delta.refusal, part.index]);
  fromSamples([whole.message.content], { normalize: (text) => text.toLowerCase() });
  const stops: (typeof whole.finish_reason)[] = ["length", "content_filter", "tool_calls"];
  return stops.includes(whole.finish_reason)
    ? [whole.logprobs?.refusal]
    : [whole.logprobs?.content, part.logprobs?.content];
}

export function responses(event: Event): Steps[] {
  if (event.type === "response.output_text.delta") return [event.logprobs];
  if (event.type !== "response.completed" && event.type !== "response.incomplete") return [];
  const { output, incomplete_details } = event.response;
  if (incomplete_details?.reason === "max_output_tokens") return [];
  const parts = output.flatMap((item) => (item.type === "message" ? item.content : []));
  return parts.map((part) => (part.type === "refusal" ? null : part.logprobs));
}

export function legacy({ choices: [{ logprobs }] }: OpenAI.Completion): Steps {
  return logprobs?.tokens?.map((token, i) => ({
    token,
    logprob: logprobs.token_logprobs?.[i] ?? logprobs.top_logprobs?.[i][token],
  }));
}

export function gemini({ candidates, promptFeedback }: GenerateContentResponse): Steps {
  const result = promptFeedback?.blockReason ? undefined : candidates?.[0].logprobsResult;
  const tokens = result?.topCandidates?.[0].candidates ?? result?.chosenCandidates;
  return tokens?.map(({ token, logProbability }) => ({ token, logprob: logProbability }));
}

export function ollama(response: Ollama): Steps {
  return response.done && response.done_reason === "length" ? null : response.logprobs;
}
