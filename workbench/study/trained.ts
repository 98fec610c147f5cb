// What every method gives once it has learnt from some rows, whatever the shape of its sets.
import { CoversetError, type Decision, Intervals, type Sets } from "coverset";
import type { Report } from "../base/report";
import { TableError } from "../table/table";
import type { ClassMatch } from "./classes";
import type { Inputs } from "./inputs";
import type { Split } from "./split";

export type AnySets = Sets<unknown, never>;

/** One row's result. */
export type Shown =
  | { pieces: number[][]; mayBreak?: boolean }
  | { labels: string[]; other?: boolean }
  | { decision: Decision; unnamed?: boolean };

/** Sets with their outcomes, as the package's measures take them. */
export interface Judged {
  sets: AnySets;
  y: never;
  /** The table's row for each set. */
  rows: Int32Array;
  answerRate?: number;
}

export interface Predicted {
  at(index: number): Shown;
  /** Only for rows with outcomes. */
  judge(): Judged;
  warnings: { message: string }[];
  /** What the visitor should know of these very rows. */
  remark?: string;
}

export interface Trained {
  predict(rows: Inputs): Predicted;
  /** It learns from outcomes as it goes, so a row's set depends on the rows before it. */
  tracks?: boolean;
  promise: string;
  /** What calibration.json holds. */
  saved: object;
  /** What it holds instead, where that has to be wrapped. */
  file?: object;
  /** A module that opens that file and predicts the first of these rows. */
  snippet(rows: Inputs): string;
  dispose(): void;
}

export interface Context extends Split, ClassMatch {
  alpha: number;
  seed: number;
  report: Report;
  /** The first method's result, which a tracker can build on. */
  first?: Trained;
}

export interface Method {
  name: string;
  about: string;
  train(rows: Inputs, context: Context): Trained;
}

export const CALIBRATION_FILE = "calibration.json";

export const snippetHead = (names: string): string =>
  `import { ${names} } from "coverset";\nimport saved from "./${CALIBRATION_FILE}" with { type: "json" };\n`;

/** Any hits and sizes, as intervals from 0 that hold their outcome exactly on a hit. */
export function judgeHits(
  hits: ArrayLike<number>,
  sizes: ArrayLike<number>,
  rows: Int32Array,
  alpha: number,
): Judged {
  const bounds = { lower: new Float64Array(rows.length), upper: Float64Array.from(sizes) };
  const y = Float64Array.from(hits, (hit) => hit - 1);
  return { sets: Intervals.from(bounds, { alpha }), y: y as never, rows };
}

/** The package counts within the rows that it was given. The visitor knows the file's rows. */
export function explained<Value>({ rows, chosen }: Inputs, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof CoversetError)) throw error;
    const inFile = (_: string, field: string, row: number): string =>
      `${field}, row ${rows.table.rowNumbers[chosen[row]]}`;
    throw new TableError(error.message.replace(/^([\w.]+), row (\d+)/, inFile));
  }
}
