// The results of `promptfoo eval -o results.json` or `.jsonl`, as one graded answer for each row.
import { greatest, group, sum } from "d3-array";
import { plural } from "../base/format";
import { Failed, isNested, Records } from "./records";
import { type Column, quote, type Table, tidy } from "./table";

/** What is read of promptfoo's `EvaluateResult`. */
interface Result {
  /** Older releases have neither of these. */
  promptIdx?: number;
  testIdx?: number;
  provider?: { id?: string; label?: string };
  prompt?: { label?: string };
  vars?: Record<string, unknown>;
  testCase?: { assert?: unknown[] };
  response?: {
    output?: unknown;
    error?: string;
    logProbs?: unknown;
    metadata?: { confidence?: unknown };
  };
  success: boolean;
  /** A failed assertion sets this too. */
  error?: string;
  failureReason?: number;
  gradingResult?: Grading | null;
  namedScores?: Record<string, number>;
}

interface Grading {
  componentResults?: Grading[];
  metadata?: { graderError?: boolean };
}

/** A result, or undefined for a line that holds none, with its place in the file. */
type Numbered<Value = Result> = [value: Value, number: number];

const FAILED_BY_ERROR = 2;
const LONGEST_LABEL = 60;
const NO_CONFIDENCE =
  "A gate needs to know how sure the model was. Have the provider return log-probabilities, have the model write a JSON field “confidence”, or run promptfoo with --repeat 10.";

/** The columns that can say how sure the model was, the most telling first. */
const CONFIDENCES = {
  confidence: "the confidence that the model or its provider stated",
  probability: "the probability of the output, from its log-probabilities",
  agreement: "the share of a test's repeats that gave its commonest output",
};

export const isResult = (value: unknown): value is Result =>
  isNested(value) &&
  typeof value.success === "boolean" &&
  ((typeof value.promptIdx === "number" && typeof value.testIdx === "number") ||
    [value.provider, value.prompt, value.vars].every(isNested));

/** The results in a whole output file, or in its summary or its list alone. */
export function resultsIn(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return isResult(value[0]) ? value : undefined;
  return isNested(value) ? resultsIn(value.results) : undefined;
}

function failureOf({ response, error, failureReason }: Result): string | undefined {
  const failed = failureReason === FAILED_BY_ERROR || response?.error || response?.output == null;
  return failed ? `The request failed: ${quote(tidy(String(error ?? "no output")))}` : undefined;
}

/** A test without assertions passes, and one whose grader broke down fails. Neither is a grade. */
function gradeOf({ success, testCase, gradingResult }: Result): boolean | undefined {
  const parts = gradingResult?.componentResults ?? [];
  if ([gradingResult, ...parts].some((part) => part?.metadata?.graderError)) return undefined;
  return parts.length > 0 || testCase?.assert?.length ? success : undefined;
}

const textOf = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

function statedConfidence({ response }: Result): unknown {
  let output = response?.output;
  try {
    if (typeof output === "string" && output.includes('"confidence"')) output = JSON.parse(output);
  } catch {
    // Prose that mentions a confidence states none.
  }
  const stated =
    (isNested(output) ? output.confidence : undefined) ?? response?.metadata?.confidence;
  return isNested(stated) ? undefined : stated;
}

function probabilityOf({ response: { logProbs } = {} }: Result): number | undefined {
  const usable = Array.isArray(logProbs) && logProbs.length > 0 && logProbs.every(Number.isFinite);
  return usable ? Math.exp(sum(logProbs)) : undefined;
}

/** Each repeat has a `testIdx` of its own, so a test is known by what it asks. */
const testOf = ([{ vars = {}, testCase, testIdx }, number]: Numbered): string =>
  Object.keys(vars).length > 0
    ? JSON.stringify([vars, testCase?.assert])
    : String(testIdx ?? number);

/** Its `score` is left out: that is the grade, which a new question will not have. */
function recordOf(result: Result, test: number, agreement?: number): object {
  const failure = failureOf(result);
  const own = {
    test,
    output: textOf(result.response?.output),
    correct: failure ? undefined : gradeOf(result),
    confidence: statedConfidence(result),
    probability: probabilityOf(result),
    agreement,
  };
  const vars = Object.entries(result.vars ?? {}).map(([name, value]) => [
    name in own ? `vars.${name}` : name,
    textOf(value),
  ]);
  const scores = Object.entries(result.namedScores ?? {}).map(([name, score]) => [
    `scores.${name}`,
    score,
  ]);
  const known = Object.entries(own).filter(([name, value]) => value != null || name === "correct");
  const record = Object.fromEntries([...known, ...vars, ...scores]);
  return failure ? new Failed(failure, record) : record;
}

/** One of the repeats that gave the commonest output stands for them all. */
function vote(repeats: Numbered[], test: number): Numbered<object> {
  const answered = repeats.filter(([result]) => !failureOf(result));
  const byOutput = group(answered, ([{ response }]) =>
    tidy(textOf(response?.output)).toLowerCase(),
  );
  const same = greatest(byOutput.values(), (own) => own.length);
  const [result, number] = (same ?? repeats)[0];
  return [recordOf(result, test, same && same.length / repeats.length), number];
}

/** Each provider with each prompt, by name. A gate's promise is for only one of them. */
function variantsOf(results: Numbered[]): Map<string, Numbered[]> {
  const variants = new Map<string, Numbered[]>();
  const inOrder = results.toSorted(([a], [b]) => (a.promptIdx ?? 0) - (b.promptIdx ?? 0));
  const keyOf = ([{ promptIdx, provider, prompt }]: Numbered): unknown =>
    promptIdx ?? JSON.stringify([provider?.id, provider?.label, prompt?.label]);
  for (const own of group(inOrder, keyOf).values()) {
    const [[{ provider, prompt }]] = own;
    const label = tidy(String(prompt?.label ?? "")).slice(0, LONGEST_LABEL);
    const base = `${provider?.label || provider?.id}: ${label}`;
    let name = base;
    for (let copy = 2; variants.has(name); copy++) name = `${base} (${copy})`;
    variants.set(name, own);
  }
  return variants;
}

/** Reads one provider with one prompt: the one that is named, or else the first. */
export function readPromptfoo(entries: Numbered<unknown>[], variant?: string): Table {
  const results = entries.filter((entry): entry is Numbered => isResult(entry[0]));
  const variants = variantsOf(results);
  const names = [...variants.keys()];
  const chosen = names.find((name) => name === variant) ?? names[0];
  // Results are written as they finish, which differs from run to run.
  const own = (variants.get(chosen) ?? []).sort(([a], [b]) => (a.testIdx ?? 0) - (b.testIdx ?? 0));
  const tests = [...group(own, testOf).values()];
  const isSure = ([result]: Numbered): boolean =>
    (statedConfidence(result) ?? probabilityOf(result)) != null;
  const repeated = tests.length < own.length;
  const votes = 2 * tests.length <= own.length && !own.some(isSure);
  const rows = tests.flatMap((repeats, k): Numbered<object>[] =>
    votes
      ? [vote(repeats, k + 1)]
      : repeats.map(([result, number]) => [recordOf(result, k + 1), number]),
  );
  const records = new Records([]);
  for (const [record, number] of rows) records.add(record, number);
  const table = records.toTable();

  const find = (name: string): Column | undefined =>
    table.columns.find((column) => column.name === name && column.cells.some(Boolean));
  const [source, meaning] = Object.entries(CONFIDENCES).find(([name]) => find(name)) ?? [""];
  const roles = { correct: "y", output: "answers", [source]: "confidence" };
  for (const [name, role] of Object.entries({
    ...roles,
    ...(repeated && !votes && { test: "cluster" }),
  })) {
    const column = table.columns.find((other) => other.name === name);
    if (column) column.role = role;
  }
  const stray = entries.length - results.length;
  const notes = [
    `These are promptfoo's results for ${JSON.stringify(chosen)}.`,
    find("correct")
      ? "An output counts as right if its test passed."
      : "No test has assertions, so no output is graded.",
    meaning ? `${quote(source)} is ${meaning}.` : NO_CONFIDENCE,
    ...(stray > 0 ? [`Skipped ${plural(stray, "line")} with no result.`] : []),
  ];
  return { ...table, log: "promptfoo", sheets: { names, chosen }, notes };
}
