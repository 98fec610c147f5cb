// One function for each model, from a city to its candidates. Collecting and the app share them.
import { createOpenAI } from "@ai-sdk/openai";
import { generateText } from "ai";
import { fromLogprobs } from "coverset";
import { serveModel } from "../../scripts/lib/language-model.mjs";
import { COUNTRIES, MODELS, messagesFor } from "./task.js";

const KEPT_CANDIDATES = 3;

async function startStage(name) {
  // Any provider that returns log-probabilities can take the place of these two lines.
  const { url } = await serveModel(name);
  const model = createOpenAI({ baseURL: `${url}/v1`, apiKey: "none" }).chat(name);

  return async (city, abortSignal) => {
    const { providerMetadata } = await generateText({
      model,
      messages: messagesFor(city),
      temperature: 0,
      maxOutputTokens: 1,
      providerOptions: { openai: { logprobs: 10 } },
      abortSignal,
    });
    // The server's text repeats the list that we began, so only the new token is read. Its
    // candidates are cut and rounded here, so that recorded and live ones are alike.
    return fromLogprobs({ providerMetadata }, { choices: COUNTRIES })
      .filter(({ probability }) => probability > 0)
      .slice(0, KEPT_CANDIDATES)
      .map(({ answer, probability }) => ({ answer, probability: Number(probability.toFixed(4)) }));
  };
}

export const startStages = () => Promise.all(MODELS.map(startStage));
