// Runs each SDK that the docs name against the mock, with the request options that the docs give.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { createAzure } from "@ai-sdk/azure";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { ChatOpenAI } from "@langchain/openai";
import { generateText, jsonSchema, streamText } from "ai";
import { fromJsonLogprobs, fromLogprobs, fromSamples } from "coverset";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { shares } from "../support/replies.js";
import { collect, startMock } from "./mock-server.js";
import { CALLS } from "./scripts.js";
import { webLlm } from "./web-llm.js";

const { url, stop } = await startMock();
after(stop);

const prompt = "Spam?";
const messages = [{ role: "user", content: prompt }];
const server = { baseURL: `${url}/v1`, apiKey: "none" };
const openai = new OpenAI(server);
const google = new GoogleGenAI({ apiKey: "none", httpOptions: { baseUrl: url } });
const ollama = new Ollama({ host: url });
const anthropic = new Anthropic({ ...server, baseURL: url });
const langChain = (model, on) =>
  new ChatOpenAI({ model, apiKey: "none", configuration: server, logprobs: on, topLogprobs: 20 });

// Each request asks for log-probabilities if `on` is true.
const chat = (model, on) => ({ model, messages, ...(on && { logprobs: true, top_logprobs: 5 }) });
const legacy = (model, on) => ({ model, prompt, ...(on && { logprobs: 5 }) });
const responses = (model, on) => ({
  model,
  input: prompt,
  ...(on && { include: ["message.output_text.logprobs"], top_logprobs: 20 }),
});
const gemini = (model, on) => ({
  model,
  contents: prompt,
  config: on ? { responseLogprobs: true, logprobs: 20 } : {},
});
const generate = (model, on) => ({ ...chat(model, on), messages: undefined, prompt });
const throughJson = (value) => JSON.parse(JSON.stringify(value));

/** Both ways of calling an API that streams when the request says so. */
const plainAndStreamed = (name, remedy, request, create) => [
  [name, remedy, (...args) => create(request(...args))],
  [
    `${name}, streamed`,
    remedy,
    (...args) => collect(create({ ...request(...args), stream: true })),
  ],
];

function streamHelper(user) {
  const start = (...args) => openai.chat.completions.stream({ ...chat(...args), user });
  return Object.entries({
    chunks: (...args) => collect(start(...args)),
    "stored chunks": async (...args) => throughJson(await collect(start(...args))),
    "final completion": (...args) => start(...args).finalChatCompletion(),
  }).map(([part, ask]) => [`openai stream(), ${user}, ${part}`, "logprobs: true", ask]);
}

function vercel(name, remedy, request, needsRawChunks = false) {
  const stream = (...args) =>
    streamText({ prompt, includeRawChunks: needsRawChunks, ...request(...args) });
  return Object.entries({
    generateText: (...args) => generateText({ prompt, ...request(...args) }),
    fullStream: (...args) => collect(stream(...args).fullStream),
    ...(!needsRawChunks && { steps: (...args) => stream(...args).steps }),
  }).map(([part, ask]) => [`Vercel ${name}, ${part}`, remedy, ask]);
}

const withOptions = (make, provider, options) => (model, on) => ({
  model: make(model),
  providerOptions: on ? { [provider]: options } : {},
});

function vercelGoogle(model, on) {
  const asking = (address, init) => {
    const body = JSON.parse(init.body);
    Object.assign(body.generationConfig, { responseLogprobs: on, logprobs: 20 });
    return fetch(address, { ...init, body: JSON.stringify(body) });
  };
  return { model: createGoogleGenerativeAI({ ...server, fetch: asking })(model) };
}

const [vercelOpenAi, azure] = [createOpenAI(server), createAzure(server)];
const compatible = createOpenAICompatible({ ...server, name: "local" });
const twenty = { logprobs: 20 };

const READERS = [
  ...plainAndStreamed("openai chat", "logprobs: true", chat, (r) =>
    openai.chat.completions.create(r),
  ),
  ...streamHelper("opening"),
  ...streamHelper("no opening"),
  ...plainAndStreamed("openai completions", "logprobs: 5", legacy, (r) =>
    openai.completions.create(r),
  ),
  ...plainAndStreamed("openai responses", "include", responses, (r) => openai.responses.create(r)),
  [
    "openai responses stream()",
    "include",
    (...args) => collect(openai.responses.stream(responses(...args))),
  ],
  ["Gemini", "responseLogprobs", (...args) => google.models.generateContent(gemini(...args))],
  [
    "Gemini, streamed",
    "responseLogprobs",
    (...args) => collect(google.models.generateContentStream(gemini(...args))),
  ],
  ...plainAndStreamed("Ollama chat", "logprobs: true", chat, (r) => ollama.chat(r)),
  ...plainAndStreamed("Ollama generate", "logprobs: true", generate, (r) => ollama.generate(r)),
  ...plainAndStreamed("WebLLM", "logprobs: true", chat, (r) =>
    webLlm(r.model).chat.completions.create(r),
  ),
  ["LangChain", "topLogprobs", (...args) => langChain(...args).invoke(prompt)],
  ["LangChain, streamed", "topLogprobs", (...args) => collect(langChain(...args).stream(prompt))],
  ...vercel("openai chat", "for openai", withOptions(vercelOpenAi.chat, "openai", twenty)),
  ...vercel("openai responses", "for openai", withOptions(vercelOpenAi, "openai", twenty)),
  ...vercel("azure chat", "azure", withOptions(azure.chat, "openai", twenty), true),
  ...vercel("azure responses", "azure", withOptions(azure, "azure", twenty)),
  ...vercel("google", "responseLogprobs", vercelGoogle, true),
  ...vercel(
    "compatible",
    "top_logprobs",
    withOptions(compatible, "local", { logprobs: true, top_logprobs: 20 }),
    true,
  ),
];

for (const [name, remedy, ask] of READERS) {
  describe(name, () => {
    test("gives the choice, the whole text and a JSON field", async () => {
      const label = await ask("label", true);
      const choices = ["spam", "not spam"];
      assert.deepEqual(shares(fromLogprobs(label, { choices })), { "not spam": 0.75, spam: 0.25 });
      assert.deepEqual(shares(fromLogprobs(label)), { "Label: not spam": 0.75 });
      assert.deepEqual(shares(fromJsonLogprobs(await ask("json", true)).city), { Oslo: 0.5 });
    });

    test("gives nothing for a text that is cut or empty", async () => {
      for (const model of ["cut", "empty"])
        assert.deepEqual(fromLogprobs(await ask(model, true)), []);
    });

    test("names the option that a request lacks", async () => {
      const response = await ask("label", false);
      assert.throws(() => fromLogprobs(response), {
        code: "no-logprobs",
        message: new RegExp(remedy),
      });
    });
  });
}

test("a Vercel result that is still streaming is told what to pass", async () => {
  const result = streamText({ prompt, model: vercelOpenAi.chat("label") });
  assert.throws(() => fromLogprobs(result), /await result\.steps/);
  await result.consumeStream();
});

test("Azure's chat stream keeps only its last token without raw chunks, so it gives no answer", async () => {
  const steps = await streamText({
    prompt,
    ...withOptions(azure.chat, "openai", twenty)("label", true),
  }).steps;
  assert.deepEqual(shares(fromLogprobs(steps, { choices: ["spam"] })), { spam: 0 });
});

describe("equal tool calls are one answer", () => {
  const model = "tools";
  const parameters = { type: "object", properties: {} };
  const tools = CALLS.map(({ name }) => ({
    type: "function",
    function: { name, parameters, strict: true },
  }));
  const request = { model, messages, tools };
  const custom = CALLS.map(({ name }) => ({ type: "custom", custom: { name } }));
  const vercelRequest = {
    prompt,
    model: vercelOpenAi.chat(model),
    tools: Object.fromEntries(
      CALLS.map(({ name }) => [name, { inputSchema: jsonSchema(parameters) }]),
    ),
  };
  const messageOf = async (completion) => (await completion).choices[0].message;
  const { completions } = openai.chat;
  const toAnthropic = { model, messages, max_tokens: 9 };
  const expected = CALLS.map(({ name, input }) => ({ name, arguments: input }));

  for (const [name, ask] of Object.entries({
    "openai message": () => messageOf(completions.create(request)),
    "openai parse()": async () => (await messageOf(completions.parse(request))).tool_calls,
    "openai stream()": () => completions.stream(request).finalMessage(),
    "openai custom tools": () => messageOf(completions.create({ ...request, tools: custom })),
    "openai responses": async () => (await openai.responses.parse(responses(model))).output,
    "Gemini calls": async () => (await google.models.generateContent(gemini(model))).functionCalls,
    "Gemini content": async () =>
      (await google.models.generateContent(gemini(model))).candidates[0].content,
    Ollama: async () => (await ollama.chat(request)).message,
    Anthropic: () => anthropic.messages.create(toAnthropic),
    "Anthropic, streamed": async () =>
      (await anthropic.messages.stream(toAnthropic).finalMessage()).content,
    "LangChain message": () => langChain(model).invoke(prompt),
    "LangChain, streamed": async () =>
      (await collect(langChain(model).stream(prompt))).reduce((all, chunk) => all.concat(chunk))
        .tool_calls,
    Vercel: async () => (await generateText(vercelRequest)).toolCalls,
    "Vercel, streamed": () => streamText(vercelRequest).toolCalls,
  })) {
    test(name, async () => {
      const [{ answer, probability }] = fromSamples([await ask(), await ask()]);
      assert.deepEqual([JSON.parse(answer), probability], [expected, 1]);
    });
  }

  test("and no answer to fromLogprobs", async () => {
    assert.deepEqual(fromLogprobs(await completions.create({ ...request, logprobs: true })), []);
    assert.deepEqual(fromLogprobs(await collect(streamText(vercelRequest).fullStream)), []);
  });
});
