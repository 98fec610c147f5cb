// What the mock model says. A request picks a script by its model's name.
import { step, sure } from "../support/replies.js";

const label = [...sure("Label", ":"), step({ " not": 0.75, " spam": 0.25 }), ...sure(" spam")];
const city = [...sure('{"', "city", '":"'), step({ Oslo: 0.5 }), ...sure('","', "why", '":"')];

const SCRIPTS = {
  label: { steps: label },
  cut: { steps: label, cut: true },
  json: { steps: [...city, step({ Cold: 0.01 }), ...sure('"}')] },
  empty: { steps: [] },
  tools: { steps: [] },
};

/** Said before the answer, by the APIs that have reasoning or commentary. */
export const ASIDE = sure("Label", ":", " spam", "?", " Let", " me", " look", ".\n");

export const CALLS = [
  { name: "find", input: { city: "Oslo", days: 2 } },
  { name: "pay", input: { sum: 5 } },
];

export const textOf = (steps) => steps.map(({ token }) => token).join("");

let requests = 0;

/** Each request gets the calls with new ids, and in another order than the last. */
export function scriptFor(model) {
  const order = ++requests % 2 ? CALLS : CALLS.toReversed();
  const calls = order.map((call, i) => ({ ...call, id: `call_${requests}_${i}` }));
  const script = SCRIPTS[model];
  return { ...script, text: textOf(script.steps), calls: model === "tools" ? calls : [] };
}
