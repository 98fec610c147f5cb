import type { Sized } from "./arrays.js";
import { asIndex, Classes, LabelIndex, readLabelList } from "./labels.js";
import type { Label } from "./types.js";

/** Integers by value, then text by code unit, which is the same in every locale. */
export function compareLabels(a: Label, b: Label): number {
  const [first, second] = [asIndex(a), asIndex(b)];
  if (Number.isNaN(first) && Number.isNaN(second)) return a < b ? -1 : Number(a > b);
  return Number(Number.isNaN(first)) - Number(Number.isNaN(second)) || first - second;
}

/** The classes, as given or else those of `y` in sorted order, and each row's index among them. */
export function readClassLabels(
  y: unknown,
  given: unknown,
  like: Sized,
): { classes: Label[]; y: Float64Array; isClass: true } {
  const seen = new LabelIndex();
  seen.encode(readLabelList(y, "y", like), "y");
  const index = LabelIndex.of(given ?? seen.labels.toSorted(compareLabels), "classes");
  const codes = new Classes(index.labels.length, index).encode(y, "y", like);
  return { classes: index.labels, y: Float64Array.from(codes), isClass: true };
}
