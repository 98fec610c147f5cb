// Step 3, the app, which needs only the saved cascade: npm start -- Nantes Kano
import { Cascade } from "coverset";
import { startStages } from "./stages.js";
import { MODELS, NOTE, readJson } from "./task.js";

const cascade = Cascade.restore(readJson("cascade.json"), NOTE);
const models = await startStages();

const given = process.argv.slice(2);
for (const city of given.length > 0 ? given : ["Hiroshima", "Maiduguri", "Dosso"]) {
  const decision = await cascade.run(
    models.map((ask) => (context) => ask(city, context.signal)),
    { signal: AbortSignal.timeout(60_000) },
  );
  const outcome =
    decision.action === "answer"
      ? `${decision.answer}, says ${MODELS[decision.stage]}`
      : `ask a person (${decision.reason})`;
  console.log(`${city}: ${outcome}. The calls cost ${decision.cost}.`);
}
