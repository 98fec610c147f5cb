export interface Column {
  name: string;
  /** Each row's text, as the file has it. */
  cells: string[];
  /** Each cell is a model's whole response, as JSON. */
  responses?: boolean;
  /** The part that it plays, where the file's format tells. A "label" came from a second file. */
  role?: string;
  /** The unit of its amounts, where earlier rows of the file have settled it. */
  unit?: string;
}

export type DecimalMark = "." | ",";

export interface Table {
  columns: Column[];
  /** Where each row is in the file: its number in a spreadsheet, or its place among JSON records. */
  rowNumbers: number[];
  /** Rows that do not fit the table, by their index in it, with the reason. */
  broken: Map<number, string>;
  /** The row numbers of the empty rows below the header, as runs with both ends included. */
  emptyRuns: [first: number, last: number][];
  format: "delimited" | "json" | "workbook";
  /** The separator of a delimited file. A single column shows none. */
  delimiter?: string;
  /** The tool that wrote it, if that is known by its shape. */
  log?: "promptfoo" | "batch";
  /** The sheets of a workbook or the providers and prompts of a log, and the one that was read. */
  sheets?: { names: string[]; chosen: string };
  /** What was skipped or assumed. */
  notes: string[];
}

/** What only the file's owner can settle. */
export type Question =
  "mark" | "dateOrder" | "classes" | "repeats" | "series" | "time" | "key" | "y";

/** A problem with the visitor's file or choices, in words that say what to do. */
export class TableError extends Error {
  constructor(
    message: string,
    readonly question?: Question,
  ) {
    super(message);
  }
}

export const LIMITS = {
  bytes: 200_000_000,
  rows: 2_000_000,
  columns: 2_000,
  cells: 20_000_000,
};

export function checkLimit(what: keyof typeof LIMITS, count: number): void {
  if (count <= LIMITS[what]) return;
  const limit =
    what === "bytes" ? `${LIMITS.bytes / 1e6} MB` : `${LIMITS[what].toLocaleString("en")} ${what}`;
  throw new TableError(
    `The file is past the limit of ${limit}. Use a random sample of it, or the package.`,
  );
}

/** A cell or a name as a message shows it. */
export const quote = (text: string): string =>
  `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`;

/** Text without the differences that nobody means: spacing, and how an accent is encoded. */
export const tidy = (text: string): string => text.normalize().replace(/\s+/g, " ").trim();

/** The words of a name, in lower case: "yPred", "Y_pred" and "y pred" are the same. */
export const wordsOf = (name: string): string =>
  tidy(name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/[_-]/g, " ")).toLowerCase();

/** Counts the cells of a row that are among these names. */
export function nameCounter(names: string[]): (row: string[]) => number {
  const known = new Set(names.map(wordsOf));
  return (row) => row.filter((cell) => known.has(wordsOf(cell))).length;
}

export function addEmptyRow({ emptyRuns }: Pick<Table, "emptyRuns">, number: number): void {
  const run = emptyRuns.at(-1);
  if (run?.[1] === number - 1) run[1] = number;
  else emptyRuns.push([number, number]);
}

export const countEmptyRows = ({ emptyRuns }: Table): number =>
  emptyRuns.reduce((total, [first, last]) => total + last - first + 1, 0);

/** New rows may spell a name in another case. */
export const lookUpColumn = ({ columns }: Table, name: string): Column | undefined =>
  columns.find((other) => other.name === name) ??
  columns.find((other) => wordsOf(other.name) === wordsOf(name));

export function findColumn(table: Table, name: string): Column {
  const column = lookUpColumn(table, name);
  if (!column) throw new TableError(`These rows have no column ${quote(name)}.`);
  return column;
}

/** Makes every name present and different. */
export function nameColumns(names: readonly string[]): Column[] {
  const taken = new Set<string>();
  return names.map((given, index) => {
    const base = tidy(given) || `Column ${index + 1}`;
    let name = base;
    for (let copy = 2; taken.has(name); copy++) name = `${base} (${copy})`;
    taken.add(name);
    return { name, cells: [] };
  });
}
