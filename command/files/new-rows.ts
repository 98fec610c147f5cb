// New rows, read as the file that was calibrated.
import { readNewTable } from "../../workbench/study/batch";
import type { Conventions } from "../../workbench/study/conventions";
import { checksumOf, type Recipe } from "../../workbench/study/recipe";
import type { Rows } from "../../workbench/study/rows";
import type { Settled } from "../../workbench/study/settled";
import type { Table } from "../../workbench/table/table";
import { type Dialect, dialectOf } from "../../workbench/table/write";
import type { Spelling } from "../options/reading";

/** What helps to find the header, the sheet and the variant. */
export const hintsOf = ({ mapping, source }: Recipe): { expected: string[]; variant?: number } => ({
  expected: Object.values(mapping.columns).flat(),
  variant: source.variant,
});

/** A workbook shows no decimal mark, so it is written back with the one that was asked for. */
export const firstDialect = ({ source }: Recipe, { mark = "." }: Spelling): Dialect =>
  dialectOf(source, source.mark, { mark: source.format === "workbook" ? mark : "." });

export function readNew(
  table: Table,
  recipe: Recipe,
  spelling: Spelling,
  after: { conventions: Conventions; withOutcomes: boolean | "required" },
  settled?: Settled,
): { rows: Rows; dialect: Dialect } {
  const { mapping } = recipe;
  const first = firstDialect(recipe, spelling);
  const reading = { mapping, ...spelling, after };
  return readNewTable(table, reading, { first, localMark: spelling.mark }, settled);
}

/** A remark if the results are of another model or prompt than the gate was made for. */
export function otherVariant({ log, sheets }: Table, { source: { variant } }: Recipe): string[] {
  if (!log || !sheets || variant === undefined || checksumOf(sheets.chosen) === variant) return [];
  return [`The calibration is for another provider or prompt than “${sheets.chosen}”.`];
}
