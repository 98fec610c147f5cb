// 45% is read as 0.45, so a bare 45 in its place would be a hundred times too large.
import { median } from "d3-array";
import { sampleOf } from "../table/numbers";
import { quote, TableError } from "../table/table";
import type { Magnitude } from "./conventions";
import type { Part } from "./parts";

/** Halfway between the same scale and one that is a hundred times off. */
const TOO_LARGE = 10;

function clash(one: Magnitude, other: Magnitude | undefined): boolean {
  if (!other || one.hasSign === other.hasSign) return false;
  const [signed, bare] = one.hasSign ? [one, other] : [other, one];
  return bare.size > TOO_LARGE * signed.size;
}

/** Compares each column with the first one of amounts, and with itself in the first file, which is `known`. */
export function checkPercentSigns(
  amounts: Part[],
  numbers: Float64Array[],
  known: Map<string, Magnitude>,
): void {
  const lead = amounts.find(({ role }) => role.type === "number");
  amounts.forEach(({ role, column, name }, k) => {
    if (role.type === "probability") return;
    const usual = median(sampleOf(numbers[k]).filter(Boolean), Math.abs) ?? Number.NaN;
    const own = {
      hasSign: sampleOf(column.cells).some((cell) => cell.includes("%")),
      // A calibration's file holds this, and a median is one of the user's cells.
      size: Number(usual.toPrecision(1)),
    };
    const check = (other: string, where: string): void => {
      if (!clash(own, known.get(other))) return;
      throw new TableError(
        `${quote(column.name)} has ${own.hasSign ? "a" : "no"} % sign, unlike ${where}, and 45% is read as 0.45. Write both with the sign, or both without.`,
      );
    };
    check(name, "in your first file");
    if (lead && role.type === "number") check(lead.name, quote(lead.name));
    if (!known.has(name)) known.set(name, own);
  });
}
