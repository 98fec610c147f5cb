// The task: name the country that a city is in.
import { readFileSync } from "node:fs";

/** @param {string} name A JSON file of this folder. */
export const readJson = (name) => JSON.parse(readFileSync(new URL(name, import.meta.url), "utf8"));

const { source, countries } = readJson("cities.data.json");

export const SOURCE = source;
export const COUNTRIES = Object.keys(countries);
export const QUESTIONS = COUNTRIES.flatMap((truth) =>
  countries[truth].map((city) => ({ city, truth })),
);

/** The stages, in the order that they are asked. */
export const MODELS = ["SmolLM2-135M-Instruct", "SmolLM2-360M-Instruct"];

/** The model goes on with the list. Each of the countries is one token. */
export const messagesFor = (city) => [
  { role: "user", content: "Name the country of each city." },
  {
    role: "assistant",
    content: `Aarhus, Denmark\nCork, Ireland\nSalto, Uruguay\nKandy, Sri Lanka\n${city},`,
  },
];

/** What the cascade's promise depends on. */
export const NOTE = { model: MODELS.join(", "), prompt: JSON.stringify(messagesFor("")) };

/** As if the small model ran on the user's device, and the large one behind a paid API. */
export const GOAL = { costs: [0, 10], deferCost: 40, maxError: 0.1, delta: 0.05 };
