// One server on loopback that speaks every provider's API.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { scriptFor } from "./scripts.js";
import * as wire from "./wire.js";

const ROUTES = [
  [/\/chat\/completions/, wire.chat],
  [/\/completions/, wire.completions],
  [/\/responses/, wire.responses],
  [/generateContent/i, wire.gemini],
  [/\/api\/(chat|generate)/, wire.ollama],
  [/\/messages/, wire.anthropic],
];

const asLine = (chunk) => `${JSON.stringify(chunk)}\n`;
const asEvent = (chunk) => `${chunk.type ? `event: ${chunk.type}\n` : ""}data: ${asLine(chunk)}\n`;

async function answer(request, response) {
  const body = await json(request);
  const [, api] = ROUTES.find(([path]) => path.test(request.url));
  const model = /models\/(\w+):/.exec(request.url)?.[1] ?? body.model;
  const { whole, stream } = api(scriptFor(model), body);
  const streams = body.stream || request.url.includes(":stream");
  const events = streams && api !== wire.ollama;
  response.setHeader("content-type", events ? "text/event-stream" : "application/json");
  response.end((streams ? stream : [whole]).map(events ? asEvent : asLine).join(""));
}

export async function startMock() {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}

export async function collect(stream) {
  const chunks = [];
  for await (const chunk of await stream) chunks.push(chunk);
  return chunks;
}
