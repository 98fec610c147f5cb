import { AnswerGate, type Candidate, Cascade, type CascadeOutcome } from "coverset";
import recorded from "../../../../examples/ai-sdk-cascade/recorded.data.json";
import { seeded, splitRows } from "../../samples/random";
import type { Setup } from "./data";

export interface City {
  city: string;
  truth: string;
  stages: Candidate[][];
}

export type Cities = Record<"known" | "heldOut", City[]>;

export const MODELS = recorded.models.map((name) => name.replace("-Instruct", ""));
export const credit = `${recorded.source}. The costs are made up.`;

export function divideCities({ labelled, seed }: Pick<Setup, "labelled" | "seed">): Cities {
  const [known, heldOut] = splitRows(recorded.rows.length, labelled, seeded(seed)).map((rows) =>
    Array.from(rows, (row) => recorded.rows[row]),
  );
  return { known, heldOut: heldOut.sort((a, b) => a.city.localeCompare(b.city, "en")) };
}

export const asExamples = (cities: City[]): Omit<City, "city">[] =>
  cities.map(({ stages, truth }) => ({ stages, truth }));

/** The small model stands for one that runs on the user's device. */
export const costsOf = ({ largeCost }: Setup): number[] => [0, largeCost];

/** One way to deal with the held-out questions. Its costs are for each question. */
export interface Strategy {
  name: string;
  calls: number;
  people: number;
  answered: number;
  wrong: number;
}

export interface Routed extends City {
  question: string;
  decision: CascadeOutcome;
  /** Whether each stage was called. */
  asked: boolean[];
  outcome: "answered" | "wrong" | "deferred";
}

function route(cascade: Cascade, row: City): Routed {
  const heard: Candidate[][] = [];
  let decision = cascade.decide(heard);
  while (decision.action === "escalate") {
    heard[decision.stage] = row.stages[decision.stage];
    decision = cascade.decide(heard);
  }
  const { action, answer } = decision;
  return {
    ...row,
    question: row.city,
    decision,
    asked: row.stages.map((_, stage) => stage in heard),
    outcome: action === "defer" ? "deferred" : answer === row.truth ? "answered" : "wrong",
  };
}

/** Calibrates the cascade, and sets it against what an app could do with one model. */
export function tryCascade(
  setup: Setup,
  { known, heldOut }: Cities,
): { cascade: Cascade; routed: Routed[]; strategies: Strategy[] } {
  const { maxError, deferCost } = setup;
  const costs = costsOf(setup);
  const cascade = Cascade.calibrate(asExamples(known), { costs, deferCost, maxError });
  const routed = heldOut.map((row) => route(cascade, row));

  const strategy = (name: string, calls: number, answers: (string | undefined)[]): Strategy => {
    const given = heldOut.filter((_, row) => answers[row] !== undefined);
    const right = heldOut.filter(({ truth }, row) => answers[row] === truth);
    const people = deferCost * (1 - given.length / heldOut.length);
    return { name, calls, people, answered: given.length, wrong: given.length - right.length };
  };
  const gated = (name: string, stage: number): Strategy => {
    const examples = known.map(({ stages, truth }) => ({ candidates: stages[stage], truth }));
    const gate = AnswerGate.calibrate(examples, { maxError });
    const answers = heldOut.map(({ stages }) => gate.decide(stages[stage]).answer);
    // An app would not call a model whose gate never answers.
    return strategy(name, gate.answerRate > 0 ? costs[stage] : 0, answers);
  };
  const spent = routed.reduce((total, { decision }) => total + decision.cost, 0);
  const strategies = [
    strategy(
      "The cascade",
      spent / routed.length,
      routed.map(({ decision }) => decision.answer),
    ),
    gated("A gate on the large model", 1),
    gated("A gate on the small model", 0),
    strategy("A person for everything", 0, []),
    strategy(
      "The large model with no gate",
      costs[1],
      heldOut.map(({ stages }) => stages[1][0]?.answer),
    ),
  ];
  return { cascade, routed, strategies };
}
