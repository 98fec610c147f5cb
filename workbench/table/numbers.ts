// Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5, with a sign, % or a currency.
import { greatest, group, min } from "d3-array";
import { lacksValue } from "./gaps";
import type { Column, DecimalMark } from "./table";
import { sameUnit, splitUnit } from "./units";

const PLAIN = /^-?\d+(\.\d+)?$/;
const LONGEST = 400;
const SAMPLE_ROWS = 2000;

const digits = (group: string, mark: string): RegExp =>
  new RegExp(
    `^((\\d+|[1-9]\\d{0,2}([${group} '’]\\d{2,3})*[${group} '’]\\d{3})([${mark}]\\d*)?|[${mark}]\\d+)(e[-+]?\\d+)?$`,
    "i",
  );

const SPELLINGS = {
  ".": { form: digits(",", "."), groups: /[, '’]/g },
  ",": { form: digits(".", ","), groups: /[. '’]/g },
};

export const isPlain = (cell: string): boolean => PLAIN.test(cell);

/** The finite number that a cell spells with this decimal mark, or NaN. */
export function parseNumber(cell: string, mark: DecimalMark): number {
  if (cell.length > LONGEST) return Number.NaN;
  let text = cell;
  if (mark === "," || !PLAIN.test(cell)) {
    const bare = cell
      .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
      .replace(/\p{Sc}/u, "")
      .replace(/\s+/g, " ")
      .trim();
    const [, before, inner, after] = /^([-−–+(]?) ?(.*?) ?(%?\)?|-)$/.exec(bare) ?? [
      "",
      "",
      "",
      "",
    ];
    const { form, groups } = SPELLINGS[mark];
    const paired = (before === "(") === after.endsWith(")") && !(before && after === "-");
    if (!paired || !form.test(inner)) return Number.NaN;
    const [mantissa, exponent = 0] = inner.replace(groups, "").replace(",", ".").split(/e/i);
    const negative = (before !== "" && before !== "+") || after === "-";
    // Shifting the exponent keeps 7.1% the very same number as 0.071.
    text = `${negative ? "-" : ""}${mantissa}e${Number(exponent) - (after[0] === "%" ? 2 : 0)}`;
  }
  const value = Number(text);
  return Number.isFinite(value) ? value : Number.NaN;
}

export const looksNumeric = (cell: string): boolean =>
  !Number.isNaN(parseNumber(cell, ".")) || !Number.isNaN(parseNumber(cell, ","));

/** Rows spread evenly over a column. */
export function sampleOf<Item>(items: ArrayLike<Item>): Item[] {
  const stride = Math.ceil(items.length / SAMPLE_ROWS);
  return Array.from({ length: Math.ceil(items.length / stride) }, (_, k) => items[k * stride]);
}

/** A number, with or without a unit. */
export const looksLikeAmount = (cell: string): boolean =>
  looksNumeric(cell) || looksNumeric(splitUnit(cell).amount);

const amounts = new WeakMap<string[], { unit: string; cells: string[] }>();

function usualUnit(cells: string[]): string {
  const units = sampleOf(cells)
    .filter((cell) => isPlain(cell) || looksLikeAmount(cell))
    .map((cell) => (isPlain(cell) ? "" : splitUnit(cell).unit));
  return greatest(group(units, String).values(), (same) => same.length)?.[0] ?? "";
}

function withoutUnit(column: Column): { unit: string; cells: string[] } {
  const { cells } = column;
  let found = amounts.get(cells);
  if (found) return found;
  const unit = column.unit ?? usualUnit(cells);
  const strip = (cell: string): string => {
    const parts = splitUnit(cell);
    return sameUnit(parts.unit, unit) ? parts.amount : "?";
  };
  found = { unit, cells: unit ? cells.map(strip) : cells };
  amounts.set(cells, found);
  return found;
}

/** The unit that most of a column's amounts carry, or "". */
export const unitOf = (column: Column): string => withoutUnit(column).unit;

/** A column's cells without its unit. A cell in another unit then holds no number. */
export const amountsOf = (column: Column): string[] => withoutUnit(column).cells;

export function isNumeric(column: Column): boolean {
  const present = sampleOf(column.cells).filter((cell) => !lacksValue(cell));
  return sampleOf(amountsOf(column)).filter(looksNumeric).length > 0.7 * present.length;
}

/** A column's numbers, with NaN where a cell has none. */
export function readNumbers(column: Column, mark: DecimalMark): Float64Array {
  const cells = amountsOf(column);
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < numbers.length; row++) numbers[row] = parseNumber(cells[row], mark);
  return numbers;
}

/** The place that some numbers are rounded to: 0.01 for 1.25 and 3, and 100 for 1,500 and 2,000. */
export function finestPlace(values: ArrayLike<number>): number {
  const lastPlace = (value: number): number => {
    const [digits, exponent] = Math.abs(value).toExponential().split("e");
    return 10 ** (Number(exponent) - Math.max(0, digits.length - 2));
  };
  return min(sampleOf(values).filter(Boolean), lastPlace) ?? 1;
}
