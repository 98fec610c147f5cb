import { AnswerGate, type Candidate, type Decision } from "coverset";
import recorded from "../../../../examples/support-inbox/recorded.data.json";
import { level } from "../../../../workbench/base/format";
import { seeded, splitRows } from "../../samples/random";
import { alpha, choice, count, range, seed, type Values } from "../../state/settings";

export const settings = {
  rule: choice("Rule", { cascade: "Cascade", error: "Limit the errors", set: "One label" }),
  maxError: range("Most wrong answers", 0.1, [0.01, 0.4, 0.01], level),
  alpha,
  n: count("Calibration questions", 300, [10, 20, 50, 100, 150, 200, 250, 300, 350]),
  labelled: count("Examples", 500, [20, 50, 100, 200, 300, 400, 500, 600]),
  largeCost: range("Cost of a call", 10, [1, 30, 1]),
  deferCost: range("Cost of a person", 40, [5, 100, 5]),
  seed,
  show: choice("Show", { all: "All", answered: "Answered", wrong: "Wrong", deferred: "Deferred" }),
};

export type Setup = Values<typeof settings>;
export type GateRule = Exclude<Setup["rule"], "cascade">;

export interface Question {
  question: string;
  truth: string;
  candidates: Candidate[];
}

export const credit = `${recorded.source}.`;

export function divide({
  n,
  seed,
}: Pick<Setup, "n" | "seed">): Record<"known" | "heldOut", Question[]> {
  const [known, heldOut] = splitRows(recorded.rows.length, n, seeded(seed)).map((rows) =>
    Array.from(rows, (row) => recorded.rows[row]),
  );
  return { known, heldOut };
}

export const asExamples = (questions: Question[]): Omit<Question, "question">[] =>
  questions.map(({ candidates, truth }) => ({ candidates, truth }));

export interface Trial {
  gate: AnswerGate;
  decided: (Question & { decision: Decision; outcome: "answered" | "wrong" | "deferred" })[];
  answered: number;
  wrong: number;
  covered: number;
}

/** Calibrates one rule, and counts what it does on the held-out questions. */
export function tryRule(
  rule: GateRule,
  setup: Setup,
  { known, heldOut }: ReturnType<typeof divide>,
): Trial {
  const gate = AnswerGate.calibrate(
    asExamples(known),
    rule === "error" ? { maxError: setup.maxError } : { alpha: setup.alpha },
  );
  const decided = heldOut.map((row): Trial["decided"][0] => {
    const decision = gate.decide(row.candidates);
    if (decision.action === "defer") return { ...row, decision, outcome: "deferred" };
    return { ...row, decision, outcome: decision.answer === row.truth ? "answered" : "wrong" };
  });
  return {
    gate,
    decided,
    answered: decided.filter(({ outcome }) => outcome !== "deferred").length,
    wrong: decided.filter(({ outcome }) => outcome === "wrong").length,
    covered: decided.filter(
      ({ decision, truth }) => decision.unbounded || decision.set.includes(truth),
    ).length,
  };
}
