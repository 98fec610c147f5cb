import type { Vector } from "../base/inputs/types.js";
import type { Conditions, LevelOptions } from "../calibration/types.js";
import type { BasisOptions } from "./basis.js";
import type { Features } from "./cells.js";

export interface TableData extends Conditions {
  features: Features;
  /**
   * When each row happened, if that is not a feature: dates, as objects or text, or numbers. A row
   * to predict without it counts as coming soon after the table.
   */
  time?: readonly (Date | string | number)[] | Vector;
}

export interface ColumnOptions {
  /** Keys or positions of columns whose numbers are categories, such as postcodes. */
  categorical?: readonly (string | number)[];
  /** Keys or positions of columns to use even if they only number the rows. */
  keep?: readonly (string | number)[];
}

export interface ForestOptions extends ColumnOptions {
  /** The same seed and data give the same model. Default 0. */
  seed?: number;
  /** Trees in each forest. Default 96 to 300: more for a small table. */
  trees?: number;
  /** The fewest rows in a leaf. By default, out-of-bag error chooses it. */
  leafSize?: number;
  /** Called with the share done, up to 1. Throw to cancel the fit. */
  onProgress?: (done: number) => void;
}

export interface FitOptions extends LevelOptions, ForestOptions {
  /** The share of rows held out for calibration. Default about 0.25, and less past 3,300 rows. */
  calibrationShare?: number;
  /**
   * Feature columns in each of whose groups coverage is promised, such as `["region", "age"]`. A
   * number with over 10 values is cut into 4 bands, unless `bands` gives a count or the cuts.
   */
  basis?:
    | readonly (string | number)[]
    | (Required<Pick<BasisOptions, "columns">> & Pick<BasisOptions, "bands">);
  /** The degree of a linear model's polynomial terms. Default 1; `model: "auto"` also tries 2. */
  degree?: number;
}
