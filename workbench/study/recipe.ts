// What a calibration's file says beside the save: how to read new rows, and what was promised.
// `restore` passes over it.
import type { DateOrder } from "../table/dates";
import { isNested } from "../table/records";
import { type DecimalMark, type Table, TableError } from "../table/table";
import type { Conventions } from "./conventions";
import type { Cases } from "./promised";
import type { Rows } from "./rows";
import type { Scale } from "./shares";
import { ALL_TASKS, checkMapping, type Mapping } from "./tasks";
import type { Memory } from "./trained";

export const VERSION = 1;

/** Names are in lists of pairs, so that any name is only data. */
interface Basics {
  version: number;
  mapping: Mapping;
  alpha: number;
  promise: string;
  /** How the first file was written. `variant` is a checksum, because its name quotes the prompt. */
  source: Pick<Table, "format" | "delimiter"> & { mark?: DecimalMark; variant?: number };
  conventions: {
    kinds: [string, "number" | "date" | "text"][];
    units: [string, string][];
    magnitudes: [string, { hasSign: boolean; size: number | null }][];
    banded: [string, boolean][];
    scales: [string, Scale][];
    dateOrder?: DateOrder;
    choices?: string[];
  };
}

export interface SetsRecipe extends Basics {
  gives: "sets";
  method: string;
  classes: string[];
  /** How the first file spelled each class. */
  spelling: string[];
  /** For each column of groups, the groups that it had. */
  groups: string[][];
  /** The columns that a set is written in. */
  fields: string[];
  byClass: boolean;
  cases: Cases;
  tracker?: Memory;
  /** It is a gate that takes a confidence in the place of candidates. */
  graded?: boolean;
}

export interface BacktestsRecipe extends Basics {
  gives: "cones";
  joint: boolean;
  /** The time of each series' last outcome. */
  latest: [series: string, time: number][];
  /** How many of the backtests share no outcome. */
  cases: number;
}

export interface SeriesRecipe extends Basics {
  gives: "forecast";
  /** The columns that name a series, and each series' cells in them. */
  headings: string[];
  keys: string[][];
  calendar: boolean;
}

export type Recipe = SetsRecipe | BacktestsRecipe | SeriesRecipe;

export function basicsOf(
  { table, mark, conventions }: Rows,
  { mapping, alpha }: { mapping: Mapping; alpha: number },
  promise: string,
): Basics {
  const { kinds, units, magnitudes, banded, scales, dateOrder, choices } = conventions;
  const variant = table.log && table.sheets && checksumOf(table.sheets.chosen);
  return {
    version: VERSION,
    mapping,
    alpha,
    promise,
    source: { format: table.format, delimiter: table.delimiter, mark, variant },
    conventions: {
      kinds: [...kinds],
      units: [...units],
      magnitudes: [...magnitudes],
      banded: [...banded],
      scales: [...scales],
      dateOrder,
      choices,
    },
  };
}

export const conventionsOf = ({ conventions: saved }: Recipe): Conventions => ({
  kinds: new Map(saved.kinds),
  units: new Map(saved.units),
  magnitudes: new Map(
    saved.magnitudes.map(([name, { hasSign, size }]) => [
      name,
      { hasSign, size: size ?? Number.NaN },
    ]),
  ),
  banded: new Map(saved.banded),
  scales: new Map(saved.scales),
  dateOrder: saved.dateOrder,
  choices: saved.choices,
});

/** FNV-1a. Keys are sorted, because a database or a formatter may put them in any order. */
export function checksumOf(content: unknown): number {
  const text = JSON.stringify(content, (_, value) =>
    isNested(value) && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
  let sum = 0x811c9dc5;
  for (let k = 0; k < text.length; k++) sum = Math.imul(sum ^ text.charCodeAt(k), 0x01000193);
  return sum >>> 0;
}

/** The text of calibration.json. `content` is a save, or an object of several. */
export function writeCalibration(content: object, recipe: Recipe): string {
  const own = "toJSON" in content ? (content as { toJSON(): object }).toJSON() : content;
  return JSON.stringify({ ...own, recipe: { ...recipe, checksum: checksumOf(recipe) } });
}

export interface Opened<Kind extends Recipe = Recipe> {
  content: Record<string, unknown>;
  recipe: Kind;
}

/** A save that the user's own code wrote has no recipe. */
export function readCalibration(
  text: string,
): Opened | { content: Opened["content"]; recipe?: undefined } {
  let content: unknown;
  try {
    content = JSON.parse(text);
  } catch {
    throw new TableError("It is not JSON, so it is no calibration.");
  }
  if (!isNested(content) || !isNested(content.recipe)) {
    if (isNested(content) && content.format === "coverset") return { content };
    throw new TableError("It is no calibration that Coverset wrote.");
  }
  const { checksum, ...rest } = content.recipe;
  if (rest.version !== VERSION)
    throw new TableError("It was written by a later release of Coverset. Update the package.");
  const recipe = rest as unknown as Recipe;
  if (
    checksum !== checksumOf(rest) ||
    !(recipe.mapping.task in ALL_TASKS) ||
    checkMapping(recipe.mapping)
  )
    throw new TableError("Its recipe was changed after it was saved, so the checksum differs.");
  return { content, recipe };
}
