import { refuse, type Warning } from "../base/error.js";
import { checkLimit } from "../base/inputs/limits.js";
import type { SetRow } from "./rows.js";

/** A number as JSON can hold it: infinities are the strings "Infinity" and "-Infinity". */
type JsonNumber = number | "Infinity" | "-Infinity";

/** The characters of a number and its comma, or of an object's braces and keys. */
const LONGEST_PART = 26;

function jsonNumber(value: number): JsonNumber {
  return Number.isFinite(value) ? value : value > 0 ? "Infinity" : "-Infinity";
}

/** @internal What a result keeps of the call that made it. A Query is one. */
export interface Origin {
  readonly alpha: number;
  warnings(): Warning[];
}

/** One prediction set for each row. */
export abstract class Sets<Item, Truth> implements Iterable<Item> {
  readonly length: number;
  /** The miss rate that the sets were made for. */
  readonly alpha: number;
  readonly warnings: Warning[];

  /** @internal */
  protected constructor(length: number, origin: Origin) {
    this.length = length;
    this.alpha = origin.alpha;
    this.warnings = origin.warnings();
  }

  /** Each set's width, count, total length or volume. */
  abstract get sizes(): Float64Array;

  /** 1 for each set that holds nothing. */
  abstract get empty(): Uint8Array;

  /** 1 for each set that holds its row's outcome. */
  abstract contains(y: Truth): Uint8Array;

  /** Flat objects for a chart or a table, with at least one for each set. */
  abstract toRows(): SetRow[];

  /** @internal */
  protected abstract item(row: number): Item;

  /** The set of one row. A negative index counts from the end. */
  at(index: number): Item {
    if (!Number.isInteger(index) || index >= this.length || index < -this.length) {
      refuse("index", `must be a whole number below the length, ${this.length}`, index);
    }
    return this.item(index < 0 ? index + this.length : index);
  }

  *[Symbol.iterator](): Iterator<Item> {
    for (let row = 0; row < this.length; row++) yield this.item(row);
  }

  /** The sets as `at` gives them, with infinite bounds as strings. */
  toJSON(): { alpha: number; sets: unknown[]; warnings: Warning[] } {
    checkLimit("the sets", "listedRows", this.length);
    // Counted at their longest, so that neither the heap nor the text can outgrow its limit.
    let characters = 0;
    const keepInfinities = (value: unknown): unknown => {
      characters += typeof value === "string" ? value.length + 3 : LONGEST_PART;
      checkLimit("the sets as JSON", "characters", characters);
      if (typeof value === "number") return jsonNumber(value);
      if (typeof value !== "object" || value === null) return value;
      if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, keepInfinities);
      return Object.fromEntries(
        Object.entries(value).map(([key, part]) => [key, keepInfinities(part)]),
      );
    };
    return { alpha: this.alpha, sets: Array.from(this, keepInfinities), warnings: this.warnings };
  }

  /** @internal What `y` must match. */
  protected get rows(): { field: string; length: number } {
    return { field: "the sets", length: this.length };
  }
}
