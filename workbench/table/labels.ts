import { greatest, group } from "d3-array";
import { type Column, quote, tidy } from "./table";

/** What two spellings of one label share. A spreadsheet may write class 1 as 1.0. */
export const labelKey = (text: string): string =>
  tidy(text)
    .toLowerCase()
    .replace(/^(-?\d+)[.,]0{1,2}$/, "$1");

/** A spreadsheet saves TRUE and FALSE in its own language. */
const YES =
  "1 true t yes y right correct pass wahr vrai verdadero vero verdadeiro waar ja oui sí sì sim";
const NO = "0 false f no n wrong incorrect fail falsch faux falso onwaar nein nee non não";
const YES_NO = new Map(
  [NO, YES].flatMap((words, value) => words.split(" ").map((word) => [word, value] as const)),
);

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
