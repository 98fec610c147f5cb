// Probabilities that a file gives as percentages or as logarithms.
import { type Column, quote, TableError } from "../table/table";

/** A confidence on its "own" scale is any number. */
export type Scale = "share" | "percent" | "log" | "own";

/** Allows for rounding. */
export const LARGEST_SHARE = 1.000001;
/** Fewer rows above 1 than this are stray values, not percentages. */
const PERCENT_ROWS = 0.2;

function findScale(values: Float64Array[]): Scale {
  let [positive, negative, large] = [0, 0, 0];
  for (let row = 0; row < values[0].length; row++) {
    let extreme = 0;
    for (const column of values)
      if (Math.abs(column[row]) > Math.abs(extreme)) extreme = column[row];
    if (extreme < 0) negative++;
    if (extreme > 0) positive++;
    if (extreme > LARGEST_SHARE) large++;
  }
  if (positive < 0.05 * negative) return "log";
  return large > PERCENT_ROWS * positive ? "percent" : "share";
}

/**
 * Turns one role's numbers into shares, in place, and says what they were. New rows are on the
 * `known` scale of the first file, as a few of them could not show their own. If they are
 * `checked`, earlier rows of their file have been seen to fit it.
 */
export function toShares(
  columns: Column[],
  values: Float64Array[],
  known?: Scale,
  checked = false,
): Scale {
  const scale = known ?? findScale(values);
  if (scale === "share") return scale;
  const passesOne =
    checked || values.some((numbers) => numbers.some((value) => value > LARGEST_SHARE));
  columns.forEach(({ name, cells }, k) => {
    const numbers = values[k];
    for (let row = 0; row < numbers.length; row++) {
      if (scale === "log") {
        numbers[row] = /^\s*[-−]inf/i.test(cells[row]) ? 0 : Math.exp(numbers[row]);
      } else if (numbers[row] > 0 && !cells[row].includes("%")) {
        if (!passesOne)
          throw new TableError(
            `${quote(name)} holds percentages in your first file, but seems to run from 0 to 1 here. Multiply it by 100, or write a % after each value.`,
          );
        numbers[row] /= 100;
      }
    }
  });
  return scale;
}
