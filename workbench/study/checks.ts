import { lacksValue } from "../table/gaps";
import { looksLikeAmount, looksNumeric, unitOf } from "../table/numbers";
import { quote, TableError } from "../table/table";
import { findTotals } from "../table/totals";
import { sameUnit, splitUnit } from "../table/units";
import type { Conventions } from "./conventions";
import type { Part } from "./parts";
import { type Rows, setAside } from "./rows";
import { LARGEST_SHARE } from "./shares";

/** The package's allowance for probabilities that were rounded. */
const LARGEST_SUM = 1.05;
/** More columns would add time, and no certainty. */
const MOST_TOTALLED = 8;

const inUnit = (unit: string): string => (unit ? `in ${quote(unit)}` : "without a unit");

/** An outcome and its predictions must share a unit, and a column must keep its own in new rows. */
export function checkUnits(amounts: Part[], { units }: Conventions): void {
  const lead = amounts.find(({ role, column }) => role.type === "number" && unitOf(column));
  for (const { role, column, name } of amounts) {
    if (role.type === "probability" || column.cells.every(lacksValue)) continue;
    const unit = unitOf(column);
    const match = (other: string | undefined, where: string): void => {
      if (other === undefined || sameUnit(unit, other)) return;
      throw new TableError(
        `${quote(column.name)} is ${inUnit(unit)}, but ${where} ${inUnit(other)}. Convert them to one unit.`,
      );
    };
    match(units.get(name), "your first file has it");
    if (lead && role.type !== "feature")
      match(unitOf(lead.column), `${quote(lead.column.name)} is`);
    if (!units.has(name)) units.set(name, unit);
  }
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

export function checkNumbers(rows: Rows, part: Part, numbers: Float64Array): void {
  const { name, cells } = part.column;
  for (let row = 0; row < numbers.length; row++) {
    const problem = objection(part, numbers[row], cells[row]);
    if (problem === undefined) continue;
    if (!lacksValue(cells[row]))
      setAside(rows, row, `${quote(name)} ${problem}: ${quote(cells[row])}`);
    else if (!part.role.blank) setAside(rows, row, `${quote(name)} has no value`);
  }
}

/** The checks that take more than one cell. */
export function checkAcross(rows: Rows): void {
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

/** Probabilities near 0 and 1 add up to each other by chance, so theirs count only at either end. */
export function setTotalsAside(rows: Rows, amounts: Float64Array[], areShares: boolean): void {
  if (amounts.length === 0) return;
  const totals = findTotals(amounts.slice(0, MOST_TOTALLED), amounts[0].length);
  if (areShares) totals.fill(0, totals.indexOf(0), totals.lastIndexOf(0));
  totals.forEach((isTotal, row) => {
    if (isTotal) rows.problems.set(row, "It is a total or an average of other rows");
  });
}
