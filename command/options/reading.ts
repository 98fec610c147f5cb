// The flags that settle how a file is read, which every verb that reads one has.
import { checksumOf } from "../../workbench/study/recipe";
import type { DateOrder } from "../../workbench/table/dates";
import { type DecimalMark, type Table, tidy } from "../../workbench/table/table";
import { UsageError } from "../terminal/failure";
import { table } from "../terminal/text";
import type { Flag, Flags } from "./flags";

export const READING: Record<string, Flag> = {
  "decimal-mark": { value: "MARK", about: "point or comma, where the file leaves it open" },
  "date-order": { value: "ORDER", about: "day-first or month-first, likewise" },
  sheet: { value: "NAME", about: "The sheet of a workbook, by name or number" },
  variant: {
    value: "NAME",
    about: "A provider and prompt of promptfoo, by number or part of its name",
  },
};

export const LABELS: Record<string, Flag> = {
  labels: { value: "FILE", about: "A second file with the right answers, as a batch needs" },
  key: { value: "COLUMN", about: "The column that matches the two files (default: custom_id)" },
};

export interface Spelling {
  mark?: DecimalMark;
  dateOrder?: DateOrder;
}

export const spellingOf = (flags: Flags): Spelling => ({
  mark: flags.choice<DecimalMark>("decimal-mark", { point: ".", comma: ",", ".": ".", ",": "," }),
  dateOrder: flags.choice<DateOrder>("date-order", {
    "day-first": "day-first",
    "month-first": "month-first",
  }),
});

/** The sheet or the variant to read. `before` is the checksum of the variant that was calibrated. */
export function pickSheet(
  flags: Flags,
  { sheets, log }: Pick<Table, "sheets" | "log">,
  before?: number,
): string | undefined {
  const [flag, other] = log ? ["variant", "sheet"] : ["sheet", "variant"];
  const wrong = [other, ...(sheets ? [] : [flag])].find((name) => flags.has(name));
  if (wrong) {
    const kind = wrong === "sheet" ? "a workbook" : "promptfoo's results";
    throw new UsageError(`--${wrong} is only for ${kind}.`);
  }
  if (!sheets) return undefined;
  const { names, chosen } = sheets;
  const list = table(
    names.map((name, k) => [String(k + 1), name]),
    [0],
  );
  const wanted = flags.text(flag);
  if (wanted === undefined) {
    if (!log || names.length === 1) return chosen;
    const same = names.find((name) => checksumOf(name) === before);
    if (same !== undefined) return same;
    throw new UsageError(
      `The file has several providers or prompts, and a gate's promise is for only one.\nPass --variant with one of these numbers, or with part of its name:\n${list}`,
    );
  }
  const holding = names.filter((name) => name.toLowerCase().includes(tidy(wanted).toLowerCase()));
  const found =
    names.find((name) => name === wanted) ??
    names[Number(wanted) - 1] ??
    (holding.length === 1 ? holding[0] : undefined);
  if (found !== undefined) return found;
  throw new UsageError(
    `--${flag} “${wanted}” fits ${holding.length > 1 ? "more than one" : "none"} of these:\n${list}`,
  );
}

export const askForLabels = (): UsageError =>
  new UsageError(
    "A batch's output has no right answers.\nPass --labels with a file that has a custom_id and the right answer for each request.",
  );
