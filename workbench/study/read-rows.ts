// Turns the chosen columns into values.
import { group } from "d3-array";
import { findOrder, readDates } from "../table/dates";
import { lacksLabel } from "../table/gaps";
import { parseYesNo, readLabels } from "../table/labels";
import { findMark, likelyMark, shownMark } from "../table/marks";
import { readNumbers } from "../table/numbers";
import { type Column, type DecimalMark, quote, type Table } from "../table/table";
import { readResponses } from "./answers";
import { checkAcross, checkNumbers, checkUnits, setTotalsAside } from "./checks";
import type { Conventions } from "./conventions";
import { listParts, type Part, type Reading } from "./parts";
import { checkPercentSigns } from "./percent-signs";
import { type Rows, setAside, type Values } from "./rows";
import type { Settled } from "./settled";
import { toShares } from "./shares";
import { ALL_TASKS, isForecast, type Role } from "./tasks";

const SCALE_NAMES = { percent: "percentages", log: "log-probabilities" };
function readText(rows: Rows, { role, column, spare }: Part): Values {
  const { name, cells } = column;
  if (role.type === "answer") return cells.map((cell) => cell.trim());
  if (role.type === "response") return cells;
  if (role.type === "yes-no") return Float64Array.from(cells, parseYesNo);
  const { labels, note } = readLabels(column);
  if (note) rows.notes.push(note);
  if (role.type !== "label" || spare) return labels;
  labels.forEach((label, row) => {
    if (lacksLabel(label)) setAside(rows, row, `${quote(name)} has no value`);
  });
  return labels;
}

function readDateColumn(
  { table, conventions }: Rows,
  column: Column,
  { dateOrder }: Reading,
  settled?: Settled,
): Float64Array {
  const chosen = dateOrder ?? conventions.dateOrder;
  const order = settled ? settled.orderOf(table, column, chosen) : findOrder(table, column, chosen);
  if (!settled) conventions.dateOrder ??= order;
  return readDates(column, order);
}

function rescale(rows: Rows, key: string, parts: Part[], checked: boolean): void {
  const { scales } = rows.conventions;
  const columns = parts.map(({ column }) => column);
  const scale = toShares(columns, rows.values[key] as Float64Array[], scales.get(key), checked);
  scales.set(key, scale);
  if (scale === "share" || scale === "own") return;
  const subject = `${quote(columns[0].name)} ${columns.length > 1 ? "and the like are" : "is"}`;
  rows.notes.push(`${subject} read as ${SCALE_NAMES[scale]}.`);
}

/** The columns whose decimal mark counts for this role. A feature may be a version or a code. */
const peersOf = (type: Role["type"], amounts: Part[]): Column[] =>
  amounts
    .filter(({ role }) => type === "feature" || role.type !== "feature")
    .map(({ column }) => column);

function readPart(
  rows: Rows,
  part: Part,
  amounts: Part[],
  reading: Reading,
  settled?: Settled,
): Values {
  const { kind, column, role } = part;
  if (kind === "text") return readText(rows, part);
  if (kind === "date") return readDateColumn(rows, column, reading, settled);
  // No probability is in the thousands.
  const find = (): DecimalMark =>
    role.type === "probability"
      ? likelyMark(column)
      : findMark(rows.table, column, peersOf(role.type, amounts));
  return readNumbers(column, reading.mark ?? settled?.markOf(rows.table, part, find) ?? find());
}

/** With `settled`, the table is one piece of a long file, and the pieces come in order. */
export function readRows(table: Table, reading: Reading, settled?: Settled): Rows {
  // What is judged over many rows is judged once, on the first piece.
  const checked = settled?.begun === true;
  const known = reading.after?.conventions;
  const conventions: Conventions = {
    kinds: new Map(),
    units: new Map(),
    magnitudes: new Map(),
    banded: new Map(),
    scales: new Map(),
    ...known,
  };
  const parts = listParts(table, reading, conventions);
  const amounts = parts.filter(({ kind, role }) => kind === "number" && !role.relates);
  for (const part of parts) if (part.kind === "number") settled?.fixUnit(part, conventions.units);
  if (!checked) checkUnits(amounts, conventions);
  const mark =
    reading.mark ?? shownMark(peersOf("number", amounts)) ?? shownMark(peersOf("feature", amounts));
  const rows: Rows = {
    table,
    values: {},
    problems: new Map(table.broken),
    notes: [],
    conventions,
    mark,
  };
  const values = new Map(
    parts.map((part) => [part, readPart(rows, part, amounts, reading, settled)]),
  );
  const numbers = amounts.map((part) => values.get(part) as Float64Array);
  if (!checked) checkPercentSigns(amounts, numbers, conventions.magnitudes);
  // In a series, a total shows by its lack of a date of its own. A piece lacks the rows that one
  // sums, and a log has none.
  const { task } = reading.mapping;
  const areShares = amounts.every(({ key }) => ALL_TASKS[task].roles[key].type === "probability");
  if (!isForecast(task) && !settled && !table.log) setTotalsAside(rows, numbers, areShares);
  for (const [key, same] of group(parts, (part) => part.key)) {
    rows.values[key] = same.map((part) => values.get(part) as Values);
    if (same[0].role.type === "probability") rescale(rows, key, same, checked);
  }
  for (const [part, read] of values)
    if (read instanceof Float64Array && !part.spare) checkNumbers(rows, part, read);
  checkAcross(rows);
  if (rows.values.response) readResponses(rows, reading.mapping);
  settled?.begin(mark);
  return rows;
}
