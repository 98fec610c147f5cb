// Turns the chosen columns into values, and sets aside the rows that cannot be used.
import { group } from "d3-array";
import { type DateOrder, findOrder, isDated, readDates } from "../table/dates";
import { labelKey, parseYesNo, readLabels } from "../table/labels";
import { findMark, shownMark } from "../table/marks";
import {
  isMissing,
  isNumeric,
  looksLikeAmount,
  looksNumeric,
  readNumbers,
  unitOf,
} from "../table/numbers";
import {
  type Column,
  type DecimalMark,
  findColumn,
  lookUpColumn,
  quote,
  type Table,
  TableError,
} from "../table/table";
import { findTotals } from "../table/totals";
import { sameUnit, splitUnit } from "../table/units";
import { readResponses } from "./answers";
import { type Conventions, type Rows, setAside, type Values } from "./rows";
import { LARGEST_SHARE, toShares } from "./shares";
import { isByClass, type Mapping, type Role, TASKS } from "./tasks";

export interface Reading {
  mapping: Mapping;
  mark?: DecimalMark;
  dateOrder?: DateOrder;
  /** For new rows: how the first file was read, and whether any outcomes that they have are wanted. */
  after?: { conventions: Conventions; withOutcomes: boolean };
}

/** One column in one role. */
interface Part {
  key: string;
  role: Role;
  column: Column;
  /** The column's name in the first file. */
  name: string;
  kind: "number" | "date" | "text";
  /** A row can do without it. */
  spare: boolean;
}

const AMOUNTS: Role["type"][] = ["number", "positive", "probability"];
const SCALE_NAMES = { percent: "percentages", log: "log-probabilities" };
/** The package's allowance for probabilities that were rounded. */
const LARGEST_SUM = 1.05;
/** More columns would add time, and no certainty. */
const MOST_TOTALLED = 8;

function kindOf(
  { type }: Role,
  column: Column,
  name: string,
  { kinds }: Conventions,
): Part["kind"] {
  if (type !== "feature" && type !== "time") return AMOUNTS.includes(type) ? "number" : "text";
  const kind =
    kinds.get(name) ?? (isDated(column) ? "date" : isNumeric(column) ? "number" : "text");
  kinds.set(name, kind);
  return kind === "text" && type === "time" ? "date" : kind;
}

function listParts(table: Table, { mapping, after }: Reading, conventions: Conventions): Part[] {
  return Object.entries(TASKS[mapping.task].roles).flatMap(([key, role]) => {
    if (key === "group" && isByClass(mapping)) return [];
    if (after && !after.withOutcomes && (key === "y" || role.relates)) return [];
    const spare = after !== undefined && (key === "y" || role.relates === true);
    return (mapping.columns[key] ?? []).flatMap((name) => {
      const column = spare ? lookUpColumn(table, name) : findColumn(table, name);
      if (!column) return [];
      return { key, role, column, name, spare, kind: kindOf(role, column, name, conventions) };
    });
  });
}

/** An outcome and its predictions must share a unit, and a column must keep its own in new rows. */
function checkUnits(amounts: Part[], { units }: Conventions): void {
  for (const { role, column, name } of amounts) {
    const unit = unitOf(column);
    const alike =
      role.type === "feature" ? [] : amounts.filter((part) => part.role.type === "number");
    const others = [
      { unit: units.get(name) ?? unit, where: "your first file has it" },
      ...alike.map((part) => ({
        unit: unitOf(part.column),
        where: `${quote(part.column.name)} is`,
      })),
    ];
    const other = others.find((other) => unit && other.unit && !sameUnit(unit, other.unit));
    if (other) {
      throw new TableError(
        `${quote(column.name)} is in ${quote(unit)}, but ${other.where} in ${quote(other.unit)}. Convert them to one unit.`,
      );
    }
    if (!units.has(name)) units.set(name, unit);
  }
}

function readText(rows: Rows, { role, column, spare }: Part): Values {
  const { name, cells } = column;
  if (role.type === "answer") return cells.map((cell) => cell.trim());
  if (role.type === "response") return cells;
  if (role.type === "yes-no") return Float64Array.from(cells, parseYesNo);
  const { labels, note } = readLabels(column);
  if (note) rows.notes.push(note);
  if (role.type !== "label" || spare) return labels;
  labels.forEach((label, row) => {
    // "None" may well be a class.
    if (isMissing(label) && labelKey(label) !== "none")
      setAside(rows, row, `${quote(name)} has no value`);
  });
  return labels;
}

function readTimes(
  { table, conventions }: Rows,
  column: Column,
  { dateOrder }: Reading,
): Float64Array {
  const order = findOrder(table, column, dateOrder ?? conventions.dateOrder);
  conventions.dateOrder ??= order;
  return readDates(column, order);
}

function objection(
  { role: { type }, kind, column }: Part,
  value: number,
  cell: string,
): string | undefined {
  if (!Number.isNaN(value)) {
    if (type === "positive" && value <= 0) return "is not above 0";
    return type === "probability" && (value < 0 || value > LARGEST_SHARE)
      ? "is not a probability"
      : undefined;
  }
  if (kind !== "number") return kind === "date" ? "is not a date" : "is not yes or no";
  if (looksLikeAmount(cell) && splitUnit(cell).unit !== unitOf(column)) return "is in another unit";
  return looksNumeric(splitUnit(cell).amount) ? "has the other decimal mark" : "is not a number";
}

function checkNumbers(rows: Rows, part: Part, numbers: Float64Array): void {
  const { name, cells } = part.column;
  for (let row = 0; row < numbers.length; row++) {
    const problem = objection(part, numbers[row], cells[row]);
    if (problem === undefined) continue;
    if (!isMissing(cells[row]))
      setAside(rows, row, `${quote(name)} ${problem}: ${quote(cells[row])}`);
    else if (!part.role.blank) setAside(rows, row, `${quote(name)} has no value`);
  }
}

/** The checks that take more than one cell. */
function checkAcross(rows: Rows): void {
  const { probabilities, weights, answers, confidences } = rows.values;
  const shares = (probabilities ?? weights ?? []) as Float64Array[];
  const y = rows.values.y?.[0] instanceof Float64Array ? undefined : rows.values.y;
  const textTruth = y && (answers || rows.values.samples || rows.values.response);
  for (let row = 0; row < rows.table.rowNumbers.length; row++) {
    let total = 0;
    for (const column of shares) total += column[row];
    if (total > LARGEST_SUM || (weights && total < 2 - LARGEST_SUM))
      setAside(
        rows,
        row,
        `Its ${weights ? "weights" : "probabilities"} add up to ${total.toFixed(2)}`,
      );
    if (confidences?.some((column, k) => answers[k][row] !== "" && Number.isNaN(column[row])))
      setAside(rows, row, "An answer has no confidence");
    if (textTruth && y.every((column) => column[row] === ""))
      setAside(rows, row, "It has no right answer");
  }
}

function setTotalsAside(rows: Rows, amounts: Float64Array[]): void {
  if (amounts.length === 0) return;
  findTotals(amounts.slice(0, MOST_TOTALLED), amounts[0].length).forEach((isTotal, row) => {
    if (isTotal) rows.problems.set(row, "It is a total or an average of other rows");
  });
}

function rescale(rows: Rows, key: string, columns: Column[]): void {
  const { scales } = rows.conventions;
  const scale = toShares(columns, rows.values[key] as Float64Array[], scales.get(key));
  scales.set(key, scale);
  if (scale === "share") return;
  const subject = `${quote(columns[0].name)} ${columns.length > 1 ? "and the like are" : "is"}`;
  rows.notes.push(`${subject} read as ${SCALE_NAMES[scale]}.`);
}

export function readRows(table: Table, reading: Reading): Rows {
  const conventions = reading.after?.conventions ?? {
    kinds: new Map(),
    units: new Map(),
    scales: new Map(),
  };
  const parts = listParts(table, reading, conventions);
  const amounts = parts.filter(({ kind, role }) => kind === "number" && !role.relates);
  checkUnits(amounts, conventions);
  // A feature may be a version or a code, whose point is no decimal mark.
  const [everyPeer, peers] = [amounts, amounts.filter(({ role }) => role.type !== "feature")].map(
    (some) => some.map(({ column }) => column),
  );
  const mark = reading.mark ?? shownMark(peers) ?? shownMark(everyPeer);
  const rows: Rows = {
    table,
    values: {},
    problems: new Map(table.broken),
    notes: [],
    conventions,
    mark,
  };
  const values = new Map<Part, Values>();
  for (const part of parts) {
    const { key, kind, column } = part;
    const own = (): DecimalMark =>
      findMark(table, column, peers.includes(column) ? peers : everyPeer);
    const read =
      kind === "text"
        ? readText(rows, part)
        : kind === "date"
          ? readTimes(rows, column, reading)
          : readNumbers(column, reading.mark ?? own());
    values.set(part, read);
    rows.values[key] ??= [];
    rows.values[key].push(read);
  }
  setTotalsAside(
    rows,
    amounts.map((part) => values.get(part) as Float64Array),
  );
  for (const [key, same] of group(parts, (part) => part.key))
    if (same[0].role.type === "probability")
      rescale(
        rows,
        key,
        same.map(({ column }) => column),
      );
  for (const [part, read] of values)
    if (read instanceof Float64Array && !part.spare) checkNumbers(rows, part, read);
  checkAcross(rows);
  if (rows.values.response) readResponses(rows, reading.mapping);
  return rows;
}
