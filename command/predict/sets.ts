// A set for each row of a file of any length.
import { sum } from "d3-array";
import { groupMatcher, linesOf, type Result, resultFinder } from "../../workbench/study/batch";
import { needsSorting } from "../../workbench/study/continuation";
import { resultCells } from "../../workbench/study/csv";
import { Inputs } from "../../workbench/study/inputs";
import type { Opened, SetsRecipe } from "../../workbench/study/recipe";
import { reopen } from "../../workbench/study/reopen";
import { usableRows } from "../../workbench/study/rows";
import { Settled } from "../../workbench/study/settled";
import type { Predicted, Shown } from "../../workbench/study/trained";
import { type StreamOptions, TableStream } from "../../workbench/table/stream";
import type { Table } from "../../workbench/table/table";
import type { OwnSave } from "../adopt/open";
import { recipeFor } from "../adopt/recipe";
import { bytesOf } from "../files/input";
import { hintsOf, otherVariant, readNew } from "../files/new-rows";
import type { Flags } from "../options/flags";
import { pickSheet, type Spelling, spellingOf } from "../options/reading";
import { type Layout, type Lines, valuesOf, type Writer } from "./writer";

const MOST_REMARKS = 5;

/** The predictor, and the way to read a piece of a file for it. */
function prepare(opened: Opened<SetsRecipe>, spelling: Spelling) {
  const { recipe } = opened;
  const { predictor, conventions } = reopen(opened);
  const after = { conventions, withOutcomes: predictor.tracks === true };
  const matchGroups = groupMatcher(recipe.groups);
  const read = (table: Table, settled?: Settled) => {
    const { rows, dialect } = readNew(table, recipe, spelling, after, settled);
    matchGroups(rows);
    return { inputs: new Inputs(recipe.mapping, rows, usableRows(rows)), dialect };
  };
  return { recipe, predictor, read };
}

/** Returns what the user should know of these rows. `sizes` lets a test cut a short file into pieces. */
export async function predictSets(
  opened: Opened<SetsRecipe> | OwnSave,
  path: string,
  flags: Flags,
  writer: Writer,
  sizes: Pick<StreamOptions, "headBytes" | "pieceBytes"> = {},
): Promise<string[]> {
  const spelling = spellingOf(flags);
  const remarks: string[] = [];
  let ready = opened.recipe && prepare(opened, spelling);
  const adopt = (table: Table) => {
    const [recipe, remark] = recipeFor((opened as OwnSave).needs, table, flags, false);
    remarks.push(remark);
    return prepare({ content: opened.content, recipe }, spelling);
  };
  const hints = ready && hintsOf(ready.recipe);
  const stream = new TableStream(bytesOf(path), {
    ...sizes,
    expected: hints?.expected ?? [],
    pickSheet: (table) => pickSheet(flags, table, hints?.variant),
    needsWhole: (head) =>
      ready?.predictor.tracks === true && needsSorting(ready.read(head, new Settled()).inputs),
  });

  const warnings = new Map<string, string>();
  // A warning that counts rows comes again with each slice.
  const heed = (predicted: Predicted): void => {
    if (predicted.remark) remarks.push(predicted.remark);
    for (const { message } of predicted.warnings)
      if (warnings.size < MOST_REMARKS) warnings.set(message.replace(/[\d,]+/g, ""), message);
  };
  let settled: Settled | undefined;
  let layout: Layout<Shown> | undefined;
  /** Pieces wait here while a tracker may still widen their sets. */
  const held: (Lines<Shown> & { sets: number })[] = [];
  const step = async (): Promise<boolean> => {
    const { table, more } = await stream.next();
    ready ??= adopt(table);
    const { recipe, predictor, read } = ready;
    const { fields } = recipe;
    if (more) settled ??= new Settled();
    const { inputs, dialect } = read(table, settled);
    if (!layout) remarks.push(...otherVariant(table, recipe));
    layout ??= {
      dialect,
      fields,
      cells: (result: Result) => resultCells(result, fields, dialect),
      values: valuesOf,
    };
    const find = resultFinder(predictor, inputs, more, heed);
    held.push({ table, lines: linesOf(table), find, sets: inputs.chosen.length });
    while (held.length > 0 && sum(held.slice(1), ({ sets }) => sets) >= (predictor.undecided ?? 0))
      await writer.lines(held.shift() as Lines<Shown>, layout);
    return more;
  };
  while (await step());
  return [...remarks, ...warnings.values()];
}
