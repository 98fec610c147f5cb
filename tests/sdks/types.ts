// Compiles only while the readers take what these SDKs return.
import type Anthropic from "@anthropic-ai/sdk";
import type { AIMessage, AIMessageChunk } from "@langchain/core/messages";
import type { ChatCompletion, ChatCompletionChunk } from "@mlc-ai/web-llm";
import { generateText, streamText } from "ai";
import { type Candidate, fromJsonLogprobs, fromLogprobs, fromSamples } from "coverset";

export async function vercel(): Promise<Candidate[][]> {
  const request = { model: "model", prompt: "prompt" };
  const whole = await generateText(request);
  const steps = await streamText(request).steps;
  return [fromLogprobs(whole), fromJsonLogprobs(steps).city, fromSamples([whole.toolCalls])];
}

export const others = (
  response: AIMessage | AIMessageChunk[] | ChatCompletion | ChatCompletionChunk[],
  messages: (AIMessage | Anthropic.Message)[],
): Candidate[][] => [fromLogprobs(response), fromSamples(messages)];
