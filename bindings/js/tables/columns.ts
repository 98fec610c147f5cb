// What one column of a user's table holds, and how its cells become numbers.
import { place, refuse, show } from "../base/error.js";
import { type Fields, readBoolean, readChoice } from "../base/inputs/fields.js";
import { LabelIndex } from "../base/inputs/labels.js";
import { categoryOf, readCell } from "./cells.js";
import {
  DATE_STYLES,
  type DateStyle,
  findDateStyle,
  isPlaceholder,
  readDate,
} from "./date-columns.js";
import type { Key, Source } from "./source.js";

export interface Column {
  readonly key: Key;
  /** Whether every row of the first table had this key. */
  readonly required: boolean;
  readonly categories?: LabelIndex;
  readonly dates?: DateStyle;
  /** A row counter, which is not read. */
  readonly ignored?: boolean;
}

export function refuseCell(
  source: Source,
  row: number,
  key: Key,
  rule: string,
  advice = "",
): never {
  const where = `${place(source.field, row)}, column ${show(key)}`;
  return refuse(where, rule + advice, source.cell(row, key));
}

/** The categories of one column, in any number of tables. */
export function categoriesOf(sources: readonly Source[], key: Key): LabelIndex {
  const names = new Set<string | undefined>();
  for (const source of sources) {
    for (let row = 0; row < source.length; row++) names.add(categoryOf(source.cell(row, key)));
  }
  names.delete(undefined);
  return LabelIndex.of([...names].sort(), "categories");
}

export function describeColumn(source: Source, key: Key, categorical: boolean): Column {
  const texts: string[] = [];
  let numbers = 0;
  let dates = 0;
  let required = true;
  for (let row = 0; row < source.length; row++) {
    const cell = source.cell(row, key);
    const value = readCell(cell);
    required &&= cell !== undefined;
    if (typeof value === "string") texts.push(value);
    else if (cell instanceof Date) dates++;
    else if (!Number.isNaN(value)) numbers++;
  }
  if (!categorical) {
    // A few words among numbers are more likely typing errors, which reading will refuse.
    if (texts.length + dates <= numbers) return { key, required };
    const order = findDateStyle(texts) ?? (texts.length <= dates ? "plain" : undefined);
    if (order === "ambiguous") {
      let row = 0;
      while (readCell(source.cell(row, key)) !== texts[0]) row++;
      const rule =
        "must be a date that shows whether the day or the month is first, such as 2021-04-03";
      refuseCell(source, row, key, rule, " (or list the column in categorical)");
    }
    if (order) return { key, required, dates: order };
  }
  return { key, required, categories: categoriesOf([source], key) };
}

export function columnFromState(key: Key, state: Fields): Column {
  const { required, categories, dates, ignored } = state;
  return {
    key,
    required: readBoolean(required, "required", false),
    ...(categories !== undefined && { categories: LabelIndex.of(categories, "categories") }),
    ...(dates !== undefined && { dates: readChoice(dates, "dates", DATE_STYLES) }),
    ...(readBoolean(ignored, "ignored", false) && { ignored: true }),
  };
}

/** A cell as a number or a category's code: NaN if it is missing, and -1 for an unseen category. */
export function encodeCell(source: Source, row: number, column: Column): number {
  const { key, categories, dates, required } = column;
  const cell = source.cell(row, key);
  // 20210403 and Unix seconds would both be read as some day in 1970.
  if (dates && typeof cell === "number" && Math.abs(cell) < 1e11)
    refuseCell(source, row, key, "must be a date, as most of its column is");
  if (typeof cell === "number" && !categories && Math.abs(cell) !== Infinity) return cell;
  if (required && cell === undefined && !source.has(row, key))
    refuseCell(source, row, key, "is absent (pass null for a missing value)");
  const value =
    readCell(cell) ??
    refuseCell(source, row, key, "must be a number, text, a boolean, a date or null");
  if (categories) {
    const name = categoryOf(cell);
    return name === undefined ? NaN : categories.find(name);
  }
  if (typeof cell === "string" && !Number.isNaN(value) && (dates || typeof value === "string")) {
    const time = dates ? readDate(String(value), dates) : NaN;
    if (!Number.isNaN(time) || (dates && isPlaceholder(String(value)))) return time;
    const rule = `must be a ${dates ? "date" : "number"}, as most of its column is`;
    refuseCell(source, row, key, rule, " (or list the column in categorical)");
  }
  return Math.abs(value as number) === Infinity
    ? refuseCell(source, row, key, "must be finite")
    : (value as number);
}
