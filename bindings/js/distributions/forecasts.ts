import { refuse } from "../base/error.js";
import { type Block, call, type Frame, forEachChunk, type RowSource } from "../base/frame.js";
import { checkColumns, checkLength, readMatrix, readVector } from "../base/inputs/arrays.js";
import { type Fields, readChoice, readFields, readPositive } from "../base/inputs/fields.js";
import type { Matrix, Vector } from "../base/inputs/types.js";
import core from "../generated/distributions/forecasts.js";
import type { Family as NativeFamily } from "../generated/types.js";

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

/** Each family's parameters, in the order that Forecasts in C++ takes them. */
const PARAMETERS = {
  normal: ["mean", "sd"],
  logNormal: ["mean", "sd"],
  studentT: ["location", "scale", "df"],
  laplace: ["location", "scale"],
  mixture: ["means", "sds", "weights"],
  quantiles: ["values", "levels", "tailScale"],
  samples: ["values", "tailScale"],
};
type Family = keyof typeof PARAMETERS;
const FAMILIES = Object.keys(PARAMETERS) as Family[];
type Doubles = Block<Float64Array>;

const repeated = (value: number, length: number): RowSource => ({
  length,
  columns: 1,
  kind: Float64Array,
  copyRows: (start, end, to, offset) => to.fill(value, offset, offset + end - start),
});

/** @internal A checked `distribution`. */
export class Forecasts {
  readonly field: string;
  readonly family: NativeFamily;
  readonly length: number;
  readonly bytesPerRow: number;
  readonly #parts: RowSource[];
  readonly #levels: Float64Array | undefined;
  readonly #tailScale: number;

  constructor(value: unknown, field = "distribution") {
    if (typeof value !== "object" || !value)
      refuse(field, "must be an object with a family", value);
    const family = readChoice((value as Fields).family ?? null, `${field}.family`, FAMILIES);
    const [firstName, ...others] = PARAMETERS[family];
    const given = readFields(value, field, ["family", firstName, ...others]);
    const read = family === "mixture" || firstName === "values" ? readMatrix : readVector;
    const first = read(given[firstName], `${field}.${firstName}`);
    if (family === "mixture" && first.columns > core().mostComponents) {
      const rule = `must have at most ${core().mostComponents} components; for more, use the "samples" family`;
      refuse(first.field, rule, first.columns, "too-large");
    }
    this.#parts = [first];
    for (const name of firstName === "values" ? [] : others) {
      const entry = given[name];
      if (typeof entry === "number" && read === readVector) {
        this.#parts.push(repeated(entry, first.length));
        continue;
      }
      const part = read(entry, `${field}.${name}`, first);
      checkColumns(part, first.columns, `as ${first.field} has`);
      this.#parts.push(part);
    }
    const levels = family === "quantiles" ? readVector(given.levels, `${field}.levels`) : undefined;
    if (levels) checkColumns(first, levels.length, "one for each of the levels");
    this.#tailScale = readPositive(given.tailScale, `${field}.tailScale`, 0);
    this.#levels = levels?.toFloat64();
    this.field = first.field;
    this.family = core().Family[family];
    this.length = first.length;
    this.bytesPerRow = first.bytesPerRow * this.#parts.length + 16;
  }

  load(
    frame: Frame,
  ): [
    family: NativeFamily,
    first: Doubles,
    second: Doubles,
    third: Doubles,
    levels: Doubles,
    tailScale: number,
  ] {
    const [first, second, third] = this.#parts;
    return [
      this.family,
      frame.input(first),
      frame.input(second),
      frame.input(third),
      frame.all(this.#levels),
      this.#tailScale,
    ];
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
    core().logDensities(...forecasts.load(frame), frame.input(outcomes), frame.out(values));
  if (forecasts.length === 1) {
    call(work);
  } else {
    checkLength("y", outcomes.length, forecasts);
    forEachChunk(outcomes.length, forecasts.bytesPerRow, work);
  }
  return values;
}
