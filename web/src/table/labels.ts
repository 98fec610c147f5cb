import { greatest, group } from "d3-array";
import { type Column, quote, tidy } from "./table";

/** What two spellings of one label share. A spreadsheet may write class 1 as 1.0. */
export const labelKey = (text: string): string =>
  tidy(text)
    .toLowerCase()
    .replace(/^(-?\d+)[.,]0{1,2}$/, "$1");

const YES_NO = new Map([
  ...["1", "true", "yes", "y", "right", "correct", "pass"].map((word) => [word, 1] as const),
  ...["0", "false", "no", "n", "wrong", "incorrect", "fail"].map((word) => [word, 0] as const),
]);

/** 1, 0 or NaN. */
export const parseYesNo = (cell: string): number => YES_NO.get(labelKey(cell)) ?? Number.NaN;

/** Each cell as the commonest spelling of its label, with a note if letter case was merged. */
export function readLabels({ name, cells }: Column): { labels: string[]; note?: string } {
  const counts = new Map<string, number>();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  const usual = new Map<string, string>();
  let note: string | undefined;
  for (const spellings of group(counts.keys(), labelKey).values()) {
    const label = tidy(greatest(spellings, (spelling) => counts.get(spelling)) ?? "");
    for (const spelling of spellings) {
      usual.set(spelling, label);
      if (tidy(spelling) === label) continue;
      note ??= `In ${quote(name)}, spellings such as ${quote(tidy(spelling))} and ${quote(label)} count as one.`;
    }
  }
  return { labels: cells.map((cell) => usual.get(cell) ?? ""), note };
}
