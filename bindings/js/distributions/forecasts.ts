import { refuse } from "../base/error.js";
import { call, type Frame, forEachChunk } from "../base/frame.js";
import {
  checkColumns,
  checkLength,
  type Numbers,
  readMatrix,
  readVector,
} from "../base/inputs/arrays.js";
import { type Fields, readChoice, readFields, readPositive } from "../base/inputs/fields.js";
import type { Matrix, Vector } from "../base/inputs/types.js";
import { distributionCore, type ForecastBlocks } from "./core.js";

/** One entry, or one matrix row, for each example. A single number serves every example. */
export type Distribution =
  /** For "logNormal", the mean and sd of the log. */
  | { family: "normal" | "logNormal"; mean: Vector; sd: Vector | number }
  | { family: "studentT"; location: Vector; scale: Vector | number; df: Vector | number }
  | { family: "laplace"; location: Vector; scale: Vector | number }
  | { family: "mixture"; weights: Matrix; means: Matrix; sds: Matrix }
  | ({ family: "quantiles"; levels: Vector; values: Matrix } & Tails)
  | ({ family: "samples"; values: Matrix } & Tails);

interface Tails {
  /** The least scale of the exponential tails past a row's extreme values, in the units of y. */
  tailScale?: number;
}

/** Each family's parameters, in the order of Family and of Forecasts in C++. */
const PARAMETERS = {
  normal: ["mean", "sd"],
  logNormal: ["mean", "sd"],
  studentT: ["location", "scale", "df"],
  laplace: ["location", "scale"],
  mixture: ["means", "sds", "weights"],
  quantiles: ["values", "levels", "tailScale"],
  samples: ["values", "tailScale"],
};
/** A level set takes time in proportion to the components times its pieces. */
const MOST_COMPONENTS = 256;
type Family = keyof typeof PARAMETERS;
const FAMILIES = Object.keys(PARAMETERS) as Family[];

/** @internal A checked `distribution`. */
export class Forecasts {
  readonly field: string;
  readonly family: Family;
  readonly length: number;
  readonly bytesPerRow: number;
  readonly #parts: Numbers[];
  readonly #shared: Float64Array;

  constructor(value: unknown, field = "distribution") {
    if (typeof value !== "object" || !value)
      refuse(field, "must be an object with a family", value);
    const family = readChoice((value as Fields).family ?? null, `${field}.family`, FAMILIES);
    const [firstName, ...others] = PARAMETERS[family];
    const given = readFields(value, field, ["family", firstName, ...others]);
    const code = FAMILIES.indexOf(family);
    const read = code < 4 ? readVector : readMatrix;
    const first = read(given[firstName], `${field}.${firstName}`);
    if (family === "mixture" && first.columns > MOST_COMPONENTS) {
      const rule = `must have at most ${MOST_COMPONENTS} components; for more, use the "samples" family`;
      refuse(first.field, rule, first.columns, "too-large");
    }
    this.#parts = [first];
    for (const name of firstName === "values" ? [] : others) {
      const entry = given[name];
      const values = typeof entry === "number" ? new Float64Array(first.length).fill(entry) : entry;
      const part = read(values, `${field}.${name}`, first);
      checkColumns(part, first.columns, `as ${first.field} has`);
      this.#parts.push(part);
    }
    const levels = family === "quantiles" ? readVector(given.levels, `${field}.levels`) : undefined;
    if (levels) checkColumns(first, levels.length, "one for each of the levels");
    this.#shared = new Float64Array(2 + (levels?.length ?? 0));
    this.#shared[0] = code;
    this.#shared[1] = readPositive(given.tailScale, `${field}.tailScale`, 0);
    levels?.copyRows(0, levels.length, this.#shared, 2);
    this.field = first.field;
    this.family = family;
    this.length = first.length;
    this.bytesPerRow = first.bytesPerRow * this.#parts.length + 16;
  }

  load(frame: Frame): ForecastBlocks {
    const [first, second, third] = this.#parts;
    return [frame.all(this.#shared), frame.input(first), frame.input(second), frame.input(third)];
  }
}

/**
 * The log density that `CTI` uses, of each row's forecast at its y. A distribution of one row is
 * evaluated at every y, as a plot needs.
 */
export function logDensity(distribution: Distribution, y: Vector): Float64Array {
  const forecasts = new Forecasts(distribution);
  const outcomes = readVector(y, "y");
  const values = new Float64Array(outcomes.length);
  const work = (frame: Frame) =>
    distributionCore().logDensities(
      ...forecasts.load(frame),
      frame.input(outcomes),
      frame.out(values),
    );
  if (forecasts.length === 1) {
    call(work);
  } else {
    checkLength("y", outcomes.length, forecasts);
    forEachChunk(outcomes.length, forecasts.bytesPerRow, work);
  }
  return values;
}
