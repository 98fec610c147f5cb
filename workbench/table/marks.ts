// Whether a file writes 1.5 or 1,5. Only the columns in use have a say: a version or a month may
// look like a number too.
import { amountsOf, isPlain, parseNumber, sampleOf } from "./numbers";
import { type Column, type DecimalMark, quote, type Table, TableError } from "./table";

interface Evidence {
  /** The marks that some cell can only be read with, the commoner first. */
  marks: DecimalMark[];
  /** The first cell that is another number with each mark, such as 1,234. */
  doubtful: number;
}

function weigh(cells: readonly string[]): Evidence {
  const votes = { ".": 0, ",": 0 };
  let doubtful = -1;
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (!cell.includes(",") && !cell.includes(".")) continue;
    // Most cells are settled without parsing them twice.
    const plain = isPlain(cell) && (cell[cell.length - 4] !== "." || cell[0] === "0");
    const point = plain || !Number.isNaN(parseNumber(cell, "."));
    const comma = !plain && !Number.isNaN(parseNumber(cell, ","));
    if (point !== comma) votes[point ? "." : ","]++;
    else if (point && doubtful < 0) doubtful = row;
  }
  const marks = ([".", ","] as const).filter((mark) => votes[mark] > 0);
  return { marks: marks.sort((a, b) => votes[b] - votes[a]), doubtful };
}

/** The one decimal mark that these columns show, if they agree. */
export function shownMark(columns: Column[]): DecimalMark | undefined {
  const marks = new Set(columns.flatMap((column) => weigh(sampleOf(amountsOf(column))).marks));
  return marks.size === 1 ? [...marks][0] : undefined;
}

/** For a guess, or for values that cannot be large: a lone separator is taken for a decimal mark. */
export function likelyMark(column: Column): DecimalMark {
  const cells = sampleOf(amountsOf(column));
  const { marks, doubtful } = weigh(cells);
  return marks[0] ?? (cells[doubtful]?.includes(",") ? "," : ".");
}

/** The mark that a column shows, or else its `peers`. Where none does, the visitor must say. */
export function findMark(table: Table, column: Column, peers: Column[]): DecimalMark {
  const cells = amountsOf(column);
  const { marks, doubtful } = weigh(cells);
  if (doubtful < 0 || marks.length === 1) return marks[0] ?? ".";
  // JSON and workbooks write 1.234 for a little over one. So does a comma-separated file, but hardly beside 950.
  const pointsUsual =
    !cells.some((cell) => cell.includes(",")) &&
    (table.format !== "delimited" ||
      (table.delimiter === "," && !cells.some((cell) => /^\d{3}$/.test(cell))));
  const mark = marks.length > 0 ? undefined : (shownMark(peers) ?? (pointsUsual ? "." : undefined));
  if (mark) return mark;
  throw askForMark(table, column, doubtful);
}

export const askForMark = (table: Table, { name, cells }: Column, row: number): TableError =>
  new TableError(
    `In row ${table.rowNumbers[row]}, ${quote(name)} is ${quote(cells[row])}, which could have decimals or thousands. Choose the decimal mark.`,
    "mark",
  );
