// Shapes some rows of a table as the package takes them.
import { type Candidate, fromSamples, type GateExample } from "coverset";
import { rollup, sum } from "d3-array";
import { take } from "../base/take";
import type { Rows } from "./rows";
import type { Mapping } from "./tasks";

export const BLANK_GROUP = "(blank)";

/** How answers are compared. The snippet repeats it. */
export const normalize = (text: string): string => text.trim().toLowerCase();

export class Inputs {
  constructor(
    readonly mapping: Mapping,
    readonly rows: Rows,
    readonly chosen: Int32Array,
  ) {}

  numbers(role: string): Float64Array {
    return take(this.rows.values[role][0] as Float64Array, this.chosen);
  }

  texts(role: string): string[] {
    return Array.from(this.chosen, (row) => this.rows.values[role][0][row] as string);
  }

  /** For each row, its value in each of a role's columns. */
  lists<Value = number>(role: string): Value[][] {
    const columns = this.rows.values[role];
    return Array.from(this.chosen, (row) => columns.map((column) => column[row] as Value));
  }

  get groups(): { groups?: string[] } {
    return this.rows.values.group
      ? { groups: this.texts("group").map((group) => group || BLANK_GROUP) }
      : {};
  }

  get features(): object[] {
    const names = this.mapping.columns.features;
    return this.lists<unknown>("features").map((cells) =>
      Object.fromEntries(names.map((name, k) => [name, cells[k]])),
    );
  }

  /** A column for each class. One column alone is the second of two classes. */
  classScores(role: "probabilities" | "logits"): number[][] {
    const lists = this.lists(role);
    if (this.mapping.columns[role].length > 1) return lists;
    return lists.map(([value]) => [role === "logits" ? 0 : Math.max(0, 1 - value), value]);
  }

  /** A JSON list that is shorter than the longest ends in blanks, which are no samples. */
  get samples(): string[][] {
    const isList = this.rows.table.delimiter === undefined;
    return this.lists<string>("samples").map((list) =>
      isList ? list.slice(0, Math.max(1, list.findLastIndex(Boolean) + 1)) : list,
    );
  }

  candidates(choices: string[]): Candidate[][] {
    const pair = (answers: string[], probabilities: number[]): Candidate[] => {
      const given = [...answers.keys()].filter((k) => answers[k] !== "");
      const merged = rollup(
        given,
        (same) =>
          Math.min(
            1,
            sum(same, (k) => probabilities[k]),
          ),
        (k) => normalize(answers[k]),
      );
      return Array.from(merged, ([answer, probability]) => ({ answer, probability }));
    };
    const { task } = this.mapping;
    if (task === "sampled") return this.samples.map((list) => fromSamples(list, { normalize }));
    if (task === "graded")
      return this.lists("confidence").map((list) => pair(["the answer"], list));
    if (task === "choices")
      return this.classScores("probabilities").map((list) => pair(choices, list));
    const confidences = this.lists("confidences");
    return this.lists<string>("answers").map((answers, row) => pair(answers, confidences[row]));
  }

  get rightAnswers(): string[][] {
    if (this.mapping.task === "graded")
      return this.lists("y").map(([right]) => [right ? "the answer" : "another"]);
    return this.lists<string>("y").map((answers) => answers.filter(Boolean).map(normalize));
  }

  examples(choices: string[]): GateExample[] {
    const { rightAnswers } = this;
    const { groups } = this.groups;
    return this.candidates(choices).map((candidates, row) => ({
      candidates,
      truth: rightAnswers[row],
      group: groups?.[row],
    }));
  }
}
