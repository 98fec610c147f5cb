// A model's answers as a gate takes them. They are compared loosely, but keep their own spelling.
import { type Candidate, fromSamples } from "coverset";
import { rollups, sum } from "d3-array";
import { readResponse } from "../table/responses";
import { quote } from "../table/table";
import type { Inputs } from "./inputs";
import { type Rows, setAside, usableRows } from "./rows";
import type { Mapping } from "./tasks";

/** The zeros that make 12.0 of 12 and 0.50 of 0.5. Replace a match with "$1$2". */
export const NEEDLESS_ZEROS = /^(-?\d+)(?:\.0+|,00?)$|^(-?\d+\.\d*[1-9])0+$/;
/** Stands in where a file says only how sure the model was. */
export const UNNAMED = "your model's answer";

const MOST_CHOICES = 26;
const RESPONSES_TRIED = 50;

const keyOf = (text: string): string => text.trim().toLowerCase().replace(NEEDLESS_ZEROS, "$1$2");

/** Each answer once, as it is first spelled. */
function merge(given: Candidate[]): Candidate[] {
  const answered = given.filter(({ answer }) => answer !== "");
  if (answered.length < 2) return answered;
  return rollups(
    answered,
    (same) => ({
      answer: same[0].answer,
      probability: Math.min(
        1,
        sum(same, (one) => one.probability),
      ),
    }),
    ({ answer }) => keyOf(answer),
  ).map(([, candidate]) => candidate);
}

/** Where a few right answers recur, they are the choices, unless that leaves more responses unread. */
function findChoices(rows: Rows): string[] {
  const usable = usableRows(rows);
  const truths = (rows.values.y as (string[] | Float64Array)[]).flatMap((column) =>
    Array.isArray(column) ? Array.from(usable, (row) => column[row]) : [],
  );
  const choices = merge(
    [...new Set(truths)].sort().map((answer) => ({ answer, probability: 0 })),
  ).map(({ answer }) => answer);
  if (choices.length < 2 || choices.length > Math.min(MOST_CHOICES, usable.length / 5)) return [];
  const countRead = (among: string[]): number =>
    usable.subarray(0, RESPONSES_TRIED).filter((row) => {
      const read = readResponse(rows.values.response[0][row] as string, among);
      return typeof read !== "string" && read[0]?.probability > 0;
    }).length;
  return countRead(choices) >= 0.8 * countRead([]) ? choices : [];
}

/** Replaces each raw response with its candidates. */
export function readResponses(rows: Rows, { columns }: Mapping): void {
  rows.conventions.choices ??= findChoices(rows);
  const { choices } = rows.conventions;
  if (choices.length > 0)
    rows.notes.push(`Each response is read as a choice among ${choices.map(quote).join(", ")}.`);
  rows.values.response[0] = (rows.values.response[0] as string[]).map((json, row) => {
    const read = readResponse(json, choices);
    if (typeof read !== "string") return read;
    setAside(rows, row, `${quote(columns.response[0])} ${read}`);
    return [];
  });
}

/** A JSON list that is shorter than the longest ends in blanks, which are no samples. */
export function samplesOf(inputs: Inputs): string[][] {
  const isList = inputs.rows.table.format === "json";
  return inputs
    .lists<string>("samples")
    .map((list) => (isList ? list.slice(0, Math.max(1, list.findLastIndex(Boolean) + 1)) : list));
}

export function candidatesOf(inputs: Inputs, choices: string[]): Candidate[][] {
  const { task } = inputs.mapping;
  if (task === "sampled") {
    return samplesOf(inputs).map((samples) => {
      const spelling = new Map(samples.toReversed().map((text) => [keyOf(text), text]));
      return fromSamples(samples, { normalize: (text) => spelling.get(keyOf(text)) });
    });
  }
  if (inputs.has("response"))
    return inputs.lists<Candidate[]>("response").map(([list]) => merge(list));
  const probabilities =
    task === "choices"
      ? inputs.classScores("probabilities")
      : inputs.lists(task === "graded" ? "confidence" : "confidences");
  const answers = inputs.has("answers") ? inputs.lists<string>("answers") : undefined;
  const fixed = task === "choices" ? choices : [UNNAMED];
  return probabilities.map((list, row) =>
    merge((answers?.[row] ?? fixed).map((answer, k) => ({ answer, probability: list[k] }))),
  );
}

/** For each row, those of its candidates that are right. A grade is about the first. */
export function rightAnswersOf(inputs: Inputs, candidates: Candidate[][]): string[][] {
  const given = inputs.mapping.task === "choices" ? (inputs.outcomes as string[]) : undefined;
  return (given?.map((choice) => [choice]) ?? inputs.lists<string | number>("y")).map(
    (truths, row) => {
      const answers = candidates[row].map(({ answer }) => answer);
      if (typeof truths[0] === "number") return answers.slice(0, truths[0]);
      const keys = truths.map((truth) => keyOf(String(truth)));
      return answers.filter((answer) => keys.includes(keyOf(answer)));
    },
  );
}
