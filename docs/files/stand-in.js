// A stand-in for a language model's API, for the tutorial: node stand-in.js
// It replies as OpenAI's Chat Completions API does, from the recording in questions.json.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const PORT = 8787;

const { rows } = JSON.parse(readFileSync("questions.json", "utf8"));
const recorded = new Map(rows.map(({ question, candidates }) => [question, candidates]));

function choiceFor(question) {
  const top_logprobs = (recorded.get(question) ?? [{ answer: "unknown", probability: 1 }])
    .filter(({ probability }) => probability > 0)
    .map(({ answer, probability }) => ({ token: answer, logprob: Math.log(probability) }));
  return {
    index: 0,
    finish_reason: "stop",
    message: { role: "assistant", content: top_logprobs[0].token },
    logprobs: { content: [{ ...top_logprobs[0], top_logprobs }] },
  };
}

createServer(async (request, response) => {
  const reply = (status, body) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  try {
    const { model, messages } = await json(request);
    reply(200, { object: "chat.completion", model, choices: [choiceFor(messages.at(-1).content)] });
  } catch {
    reply(400, { error: { message: "Post JSON with a list of messages." } });
  }
}).listen(PORT, "127.0.0.1", () => console.log(`Listening on http://127.0.0.1:${PORT}/v1`));
