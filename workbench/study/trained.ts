// What every method gives once it has learnt from some rows, whatever the shape of its sets.
import { CoversetError, type Decision, Intervals, type Label, type Sets } from "coverset";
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

export interface Predictor {
  /** `more` says that these rows are a piece of a long file, and not its last. */
  predict(rows: Inputs, more?: boolean): Predicted;
  /** It learns from outcomes as it goes, so a row's set depends on the rows before it. */
  tracks?: boolean;
  /** How many of the latest sets may yet change, in place, as more rows come. */
  undecided?: number;
  /** For a gate. */
  rule?: "error" | "set";
}

/** What a tracker must know of its file, beside its save. */
export interface Memory {
  lastTime?: number;
  waits?: Staleness[];
}

/** How a tracker fared when it heard no outcome for `wait` rows. */
export interface Staleness {
  wait: number;
  coverage: number;
  /** If that was short: how many times wider its intervals had to be, or null if none sufficed. */
  factor?: number | null;
}

/** Rows as a tracker takes them, oldest first. An outcome is undefined until it is known. */
export interface Steps {
  history: Record<string, ArrayLike<number | ArrayLike<number>>>;
  outcomes: (Label | undefined)[];
  groups?: string[];
  times?: ArrayLike<number>;
}

export interface Trained extends Predictor {
  promise: string;
  /** The promise holds for each true class. */
  byClass?: boolean;
  /** How many of its rows calibrated it, if others trained its model. */
  calibrated?: number;
  memory?(): Memory;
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

export interface Reopening {
  alpha: number;
  classes: string[];
  tracker?: Memory;
  graded?: boolean;
  /** The first method for this kind of file, which a tracker may build on. */
  first: Method;
}

export interface Method {
  name: string;
  about: string;
  train(rows: Inputs, context: Context): Trained;
  /** Brings it back from what calibration.json holds. */
  open(content: Record<string, unknown>, context: Reopening): Predictor;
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
