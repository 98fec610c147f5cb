// The playground's path from a file to its sets, without a browser.
import { exportFile } from "../../workbench/study/export";
import { describeFile } from "../../workbench/study/files";
import { findSeries } from "../../workbench/study/forecast/guess";
import { guessMapping } from "../../workbench/study/guess";
import { guessColumns } from "../../workbench/study/guess-columns";

let files = 0;

export const sourceOf = (text) => ({ id: ++files, name: "file", file: new Blob([text]) });

/** The page's own guesses, or those for a task that the visitor chose. */
export async function planFor(text, task) {
  const source = sourceOf(text);
  const { columns } = await describeFile(source);
  const mapping = task ? guessColumns(task, columns) : guessMapping(columns);
  return { source, mapping, alpha: 0.1, heldOut: 0.5, seed: 1 };
}

export const exported = async (request, what) =>
  (await exportFile({ ...request, what })).blob.text();

/** The plan after a press on the page's offer of a forecast. */
export async function seriesPlanFor(text, forecast) {
  const source = sourceOf(text);
  const mapping = findSeries((await describeFile(source)).columns);
  return { source, mapping, alpha: 0.1, heldOut: 0.25, seed: 1, forecast };
}
