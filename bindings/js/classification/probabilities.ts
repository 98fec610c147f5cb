import { refuse, type Warning } from "../base/error.js";
import { checkLimit } from "../base/inputs/limits.js";
import { evenStarts, splitRows } from "../base/inputs/ragged.js";
import type { Label } from "../base/inputs/types.js";
import { listRows } from "../sets/rows.js";

/** `Value` is a number for the second of two classes, or a list with an entry for each class. */
export interface ProbabilityBounds<Value> {
  lower: Value;
  upper: Value;
  probability: Value;
}

/** The probability of one class for one row. */
export interface ProbabilityRow extends ProbabilityBounds<number> {
  /** The index of your input row. */
  row: number;
  label: Label;
}

type Column<Value> = Value extends number ? Float64Array : Float64Array[];

/** Calibrated probabilities and their bounds, in the shape of the model's output. */
export class Probabilities<Value extends number | number[] = number>
  implements Iterable<ProbabilityBounds<Value>>
{
  readonly length: number;
  readonly warnings: Warning[];
  readonly #parts: Float64Array[];
  readonly #rows: Float64Array[][] = [];
  readonly #width: number;
  readonly #labels: readonly Label[];

  /** @internal The parts are the lower bounds, the upper bounds and the probabilities. */
  constructor(
    length: number,
    labels: readonly Label[],
    parts: Float64Array[],
    warnings: Warning[],
  ) {
    this.length = length;
    this.warnings = warnings;
    this.#parts = parts;
    this.#width = labels.length;
    this.#labels = labels;
  }

  get lower(): Column<Value> {
    return this.#column(0);
  }

  get upper(): Column<Value> {
    return this.#column(1);
  }

  /** Fit to pass on as `probabilities`. */
  get probability(): Column<Value> {
    return this.#column(2);
  }

  /** One row. A negative index counts from the end. */
  at(index: number): ProbabilityBounds<Value> {
    if (!Number.isInteger(index) || index >= this.length || index < -this.length) {
      refuse("index", `must be a whole number below the length, ${this.length}`, index);
    }
    const width = this.#width;
    const start = (index < 0 ? index + this.length : index) * width;
    const [lower, upper, probability] = this.#parts.map(
      (part) => (width === 1 ? part[start] : [...part.subarray(start, start + width)]) as Value,
    );
    return { lower, upper, probability };
  }

  *[Symbol.iterator](): Iterator<ProbabilityBounds<Value>> {
    for (let row = 0; row < this.length; row++) yield this.at(row);
  }

  /** A flat object for each class of each row. One number a row gives the second class alone. */
  toRows(): ProbabilityRow[] {
    const rowsOf = (_: unknown, row: number) =>
      this.#labels.map((label, column) => {
        const [lower, upper, probability] = this.#parts.map(
          (part) => part[row * this.#width + column],
        );
        return { row, label, lower, upper, probability };
      });
    return listRows(this, rowsOf, this.#width);
  }

  toJSON(): { rows: ProbabilityBounds<Value>[]; warnings: Warning[] } {
    checkLimit("the probabilities as JSON", "characters", this.length * (75 * this.#width + 40));
    return { rows: [...this], warnings: this.warnings };
  }

  #column(part: number): Column<Value> {
    if (this.#width === 1) return this.#parts[part] as Column<Value>;
    this.#rows[part] ??= splitRows(this.#parts[part], evenStarts(this.length, this.#width));
    return this.#rows[part] as Column<Value>;
  }
}
