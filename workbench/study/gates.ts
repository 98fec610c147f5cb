// The two rules of an answer gate.
import { AnswerGate, type Decision } from "coverset";
import { literal } from "../table/write";
import { candidatesOf, NEEDLESS_ZEROS, rightAnswersOf, samplesOf, UNNAMED } from "./answers";
import type { Inputs } from "./inputs";
import {
  type Context,
  judgeHits,
  type Method,
  type Predicted,
  type Reopening,
  snippetHead,
  type Trained,
} from "./trained";

function decideAll(
  gate: AnswerGate,
  rows: Inputs,
  { alpha, classes, graded }: Pick<Reopening, "alpha" | "classes" | "graded">,
): Predicted {
  const { groups } = rows.groups;
  const candidates = candidatesOf(rows, classes);
  const confidences = graded ? rows.numbers("confidence") : undefined;
  const decisions = candidates.map((list, k) => {
    const options = { group: groups?.[k] };
    if (!confidences) return gate.decide(list, options);
    const answer = list[0]?.answer ?? "";
    const decision = gate.decide({ confidence: confidences[k], answer }, options);
    return { ...decision, set: decision.action === "answer" ? [answer] : [] } as Decision;
  });
  return {
    at: (k) => ({ decision: decisions[k], unnamed: candidates[k][0]?.answer === UNNAMED }),
    warnings: gate.warnings,
    judge() {
      const truths = rightAnswersOf(rows, candidates);
      const all = Int32Array.from(decisions.keys());
      const answered = all.filter((k) => decisions[k].action === "answer");
      const judged = gate.rule === "error" ? answered : all;
      const hits = judged.map((k) =>
        Number(
          decisions[k].unbounded || decisions[k].set.some((answer) => truths[k].includes(answer)),
        ),
      );
      const sizes = judged.map((k) => decisions[k].set.length);
      return {
        ...judgeHits(
          hits,
          sizes,
          judged.map((k) => rows.chosen[k]),
          alpha,
        ),
        answerRate: answered.length / all.length,
      };
    },
  };
}

/** The reader that a snippet imports, and its lines that make `candidates` for the first row. */
function candidatesCode(row: Inputs, classes: string[]): [reader: string, code: string] {
  if (row.has("samples")) {
    return [
      ", fromSamples",
      `const samples = ${literal(samplesOf(row)[0])};
// Spellings of one answer count together, as they did in calibration.
const key = (text) => text.trim().toLowerCase().replace(${NEEDLESS_ZEROS}, "$1$2");
const normalize = (text) => samples.find((other) => key(other) === key(text));
const candidates = fromSamples(samples, { normalize });`,
    ];
  }
  const { choices, scales } = row.rows.conventions;
  const lines = [
    choices?.length && `const choices = ${literal(choices)};`,
    choices &&
      `// For a response of your own, call fromLogprobs(response${choices.length > 0 ? ", { choices }" : ""}).`,
    [...scales.values()].some((scale) => scale !== "share") &&
      "// A probability runs from 0 to 1 here, unlike those in your file.",
    `const candidates = ${literal(candidatesOf(row, classes)[0])};`,
  ];
  return ["", lines.filter(Boolean).join("\n")];
}

function trainGate(rows: Inputs, context: Context, level: "maxError" | "alpha"): Trained {
  const { alpha, classes } = context;
  const { clusters } = rows.clusters;
  const { groups } = rows.groups;
  const lists = candidatesOf(rows, classes);
  const truths = rightAnswersOf(rows, lists);
  const gate = AnswerGate.calibrate(
    lists.map((candidates, k) => ({
      candidates,
      truth: truths[k],
      group: groups?.[k],
      cluster: clusters?.[k],
    })),
    level === "alpha" ? { alpha } : { maxError: alpha },
  );
  return {
    predict: (rows) => decideAll(gate, rows, context),
    promise: gate.promise,
    saved: gate,
    snippet(rows) {
      const row = rows.with(rows.chosen.subarray(0, 1));
      const [reader, code] = candidatesCode(row, classes);
      const group = row.groups.groups?.[0];
      return `${snippetHead(`AnswerGate${reader}`)}
const gate = AnswerGate.restore(saved);
${code}
console.log(gate.decide(candidates${group === undefined ? "" : `, ${literal({ group })}`}));
`;
    },
    dispose() {},
  };
}

const open: Method["open"] = (content, context) => {
  const gate = AnswerGate.restore(content);
  return { predict: (rows) => decideAll(gate, rows, context), rule: gate.rule };
};

export const GATES: Method[] = [
  {
    name: "Error rule",
    about: "Counts the answers given that are right",
    train: (rows, context) => trainGate(rows, context, "maxError"),
    open,
  },
  {
    name: "Set rule",
    about: "Counts the sets that hold the truth",
    train: (rows, context) => trainGate(rows, context, "alpha"),
    open,
  },
];
