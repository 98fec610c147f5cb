// A real generative model behind llama-server, from its responses to a restored gate.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, streamText } from "ai";
import { AnswerGate, fromJsonLogprobs, fromLogprobs } from "coverset";
import OpenAI from "openai";
import { serveModel } from "../../scripts/lib/language-model.mjs";
import { seeded, times } from "../support/random.js";
import { reading } from "../support/replies.js";
import { collect } from "./mock-server.js";

const { url } = await serveModel("SmolLM2-360M-Instruct", { slots: 2 });
const settings = { baseURL: `${url}/v1`, apiKey: "none" };
const { completions } = new OpenAI(settings).chat;

const turn = (question, answer) => [
  { role: "user", content: question },
  ...(answer ? [{ role: "assistant", content: answer }] : []),
];
const sum = (question) => [...turn("2 + 3", "5"), ...turn("40 + 17", "57"), ...turn(question)];

const openai = (messages, limit = 8) => ({
  model: "small",
  messages,
  temperature: 0,
  max_tokens: limit,
  logprobs: true,
  top_logprobs: 10,
});
const vercel = (messages, limit = 8) => ({
  model: createOpenAI(settings).chat("small"),
  messages,
  temperature: 0,
  maxOutputTokens: limit,
  providerOptions: { openai: { logprobs: 10 } },
});
const CLIENTS = [
  (...args) => completions.create(openai(...args)),
  (...args) => collect(completions.stream(openai(...args))),
  (...args) => generateText(vercel(...args)),
  (...args) => streamText(vercel(...args)).steps,
];

// The model writes a number digit by digit, so most of these choices share their beginnings.
const choices = times(1000, (i) => i);

test("every client gives the same answer, and none for a number that is cut", async () => {
  const read = [];
  for (const ask of CLIENTS) {
    read.push(fromLogprobs(await ask(sum("7 + 5")), { choices })[0]);
    const cut = await ask(sum("7 + 5"), 1);
    assert.deepEqual([fromLogprobs(cut), reading(fromLogprobs(cut, { choices }))], [[], null]);
  }
  for (const { answer, probability } of read) {
    assert.equal(answer, "12");
    assert.ok(Math.abs(probability - read[0].probability) < 0.05);
  }
});

test("a restored gate keeps its promise on new questions", async (context) => {
  const random = seeded(0);
  const rows = [];
  for (let i = 0; i < 160; i++) {
    const multiplies = random.below(3) === 0;
    const [a, b] = times(2, () => 2 + random.below(multiplies ? 29 : 48));
    const response = await CLIENTS[i % 4](sum(`${a} ${multiplies ? "*" : "+"} ${b}`));
    rows.push({
      candidates: fromLogprobs(response, { choices }),
      truth: multiplies ? a * b : a + b,
    });
  }
  const note = { model: "SmolLM2-360M-Instruct" };
  const saved = JSON.stringify(
    AnswerGate.calibrate(rows.slice(0, 100), { maxError: 0.2, delta: 0.1, ...note }),
  );
  const gate = AnswerGate.restore(saved, note);

  const isRight = ({ candidates, truth }) => reading(candidates) === String(truth);
  const fresh = rows.slice(100);
  const given = fresh.filter(({ candidates }) => gate.decide(candidates).action === "answer");
  const wrong = given.filter((row) => !isRight(row)).length;
  const right = rows.filter(isRight).length;
  context.diagnostic(
    `right on ${right} of 160; the gate answered ${given.length} of 60, ${wrong} wrongly`,
  );
  assert.ok(right < 0.8 * rows.length, "the model alone would keep the promise");
  assert.ok(given.length >= 20);
  assert.ok(wrong <= 0.2 * given.length);
});

test("a JSON field is not lowered by the fields after it", async () => {
  const properties = { city: { type: "string" }, fact: { type: "string", maxLength: 40 } };
  const schema = { type: "object", properties, required: ["city", "fact"] };
  const response = await completions.create({
    ...openai(turn("Give the capital of France, and a fact about it, as JSON."), 60),
    response_format: { type: "json_schema", json_schema: { name: "capital", schema } },
  });
  const { city, fact } = fromJsonLogprobs(response);
  assert.equal(city[0].answer, "Paris");
  assert.ok(city[0].probability > 0.5 && fact[0].probability < 0.5);
  assert.deepEqual(fromLogprobs(response, { after: '"city":' }), city);
});

test("llama.cpp's own API gives several completions, plain and streamed", async () => {
  const prompt = "2 + 3 = 5\n7 + 5 =";
  for (const stream of [false, true]) {
    const request = {
      prompt,
      n_probs: 5,
      n_cmpl: 2,
      n_predict: 8,
      temperature: 0,
      stop: ["\n"],
      stream,
    };
    const response = await fetch(`${url}/completion`, {
      method: "POST",
      body: JSON.stringify(request),
    });
    const chunks = (await response.text())
      .trim()
      .split(/\n*data: /)
      .filter(Boolean);
    const candidates = fromLogprobs(chunks.flatMap((chunk) => JSON.parse(chunk)));
    assert.deepEqual(
      candidates.map(({ answer }) => answer),
      ["12"],
    );
  }
});
