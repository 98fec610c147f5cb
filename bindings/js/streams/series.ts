// Which stream of a tracker a call is about: the codes of its series, and steps ahead.
import { place, refuse } from "../base/error.js";
import type { List } from "../base/inputs/arrays.js";
import { LabelIndex, readLabel } from "../base/inputs/labels.js";
import type { Label } from "../base/inputs/types.js";
import type { AdaptiveConformal as Native } from "../generated/types.js";
import { MOST } from "./tracker-settings.js";

/** StreamKey::kUnnamed and StreamKey::kAll in C++. */
export const UNNAMED = -1;
export const ALL = -2;

export function readStep(value: unknown, fallback?: number, row = -1): number {
  const step = value as number;
  if (Number.isInteger(step) && step >= 1 && step <= MOST) return step;
  if (value === undefined && fallback !== undefined) return fallback;
  const field = row < 0 ? "step" : place("steps", row);
  return refuse(field, `must be a whole number from 1 to ${MOST}`, value);
}

/** A label gets its code only once a call with it has succeeded, and gives it back when dropped. */
export class SeriesBook {
  readonly #codes = new Map<string, number>();
  /** By code. A free code has none. */
  readonly #labels: (Label | undefined)[] = [];
  /** The lowest last, so that a restored tracker hands out the same ones. */
  readonly #free: number[] = [];

  get followed(): Label[] {
    return this.#labels.filter((label) => label !== undefined);
  }

  /** A save needs a distinct label at each code, also where there is no series. */
  saved(): Label[] {
    return this.#labels.map((label, code) => {
      let filler = `dropped ${code}`;
      while (label === undefined && this.#codes.has(filler)) filler += "'";
      return label ?? filler;
    });
  }

  /** Series that were added in C++ have no names, and go by their codes. */
  restore(native: Native, names: readonly Label[] = []): void {
    for (let left = native.seriesCount(); left > 0; left--) this.#labels.push(undefined);
    for (let code = this.#labels.length - 1; code >= 0; code--) {
      if (native.follows(code)) this.#name(code, names[code] ?? code);
      else this.#free.push(code);
    }
  }

  find(label: unknown): number | undefined {
    return this.#codes.get(String(readLabel(label, "series")));
  }

  known(label: unknown): number {
    const rule = "must be one that the tracker follows";
    return this.find(label) ?? refuse("series", rule, label, "unknown-label");
  }

  drop(native: Native, label: unknown): void {
    const code = this.known(label);
    native.drop(code);
    this.#codes.delete(String(this.#labels[code]));
    this.#labels[code] = undefined;
    this.#free.push(code);
    this.#free.sort((a, b) => b - a);
  }

  withCodes<Result>(list: List, work: (codes: Int32Array) => Result): Result {
    const index = new LabelIndex();
    const rows = index.encode(list, "series");
    const free = this.#free;
    let added = 0;
    const next = () => free.at(-++added) ?? this.#labels.length + added - 1 - free.length;
    const codes = index.labels.map((label) => this.#codes.get(String(label)) ?? next());
    const result = work(rows.map((row) => codes[row]));
    free.length = Math.max(0, free.length - added);
    for (const [i, code] of codes.entries())
      this.#name(code, this.#labels[code] ?? index.labels[i]);
    return result;
  }

  #name(code: number, label: Label): void {
    this.#labels[code] = label;
    this.#codes.set(String(label), code);
  }
}
