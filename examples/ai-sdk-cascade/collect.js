// Step 1: put every question with a known answer to every model. It takes a few minutes.
import { writeFileSync } from "node:fs";
import { startStages } from "./stages.js";
import { MODELS, QUESTIONS, SOURCE } from "./task.js";

const models = await startStages();
const lines = [];
for (const { city, truth } of QUESTIONS) {
  const stages = [];
  for (const ask of models) stages.push(await ask(city));
  lines.push(JSON.stringify({ city, truth, stages }));
  if (lines.length % 50 === 0) console.log(`${lines.length} of ${QUESTIONS.length}`);
}

const source = `Output of ${MODELS.join(" and ")} (Apache-2.0, by Hugging Face) in 8 bits. ${SOURCE}`;
writeFileSync(
  new URL("recorded.data.json", import.meta.url),
  `{"models":${JSON.stringify(MODELS)},"source":${JSON.stringify(source)},"rows":[\n${lines.join(",\n")}\n]}\n`,
);
