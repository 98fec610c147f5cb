import {
  coverageAlong,
  coverageByGroup,
  evaluate,
  Intervals,
  LabelSets,
  type Summary,
} from "coverset";
import { amount } from "../base/format";
import type { Report } from "../base/report";
import { take } from "../base/take";
import { readLabels } from "../table/labels";
import { isNumeric, readNumbers } from "../table/numbers";
import { TableError } from "../table/table";
import { BLANK_GROUP } from "./inputs";
import type { AnySets, Trained } from "./methods";
import { findColumn, type Rows } from "./rows";
import { applyTo, openStudy, type Plan, type Study, trainedOf } from "./study";

export interface Verdict {
  name: string;
  about: string;
  /** Missing if the method was refused, or if a gate gave no answer to judge. */
  summary?: Summary;
  answerRate?: number;
  error?: string;
  warnings: { message: string }[];
}

export interface Unusable {
  count: number;
  first: { row: number; reason: string }[];
}

export interface Comparison {
  plan: Plan;
  calibrationRows: number;
  heldOutRows: number;
  unusable: Unusable;
  notes: string[];
  /** What the last column of the comparison measures. */
  measure: "Mean width" | "Mean labels" | "Answered";
  methods: Verdict[];
  /** For quantiles: how the band does as it is. */
  uncalibrated?: Summary;
}

const UNUSABLE_SHOWN = 50;
const MOST_PARTS = 15;
const BINS = 6;

export function listUnusable({ table, problems }: Pick<Rows, "table" | "problems">): Unusable {
  const first = Int32Array.from(problems.keys()).sort().subarray(0, UNUSABLE_SHOWN);
  return {
    count: problems.size,
    first: Array.from(first, (row) => ({
      row: table.rowNumbers[row],
      reason: problems.get(row) ?? "",
    })),
  };
}

interface Tested {
  sets: AnySets;
  y: never;
  /** The table's row for each set. */
  rows: Int32Array;
  answerRate?: number;
}

function test(study: Study, trained: Trained, alpha: number): Tested {
  const { heldOut } = study;
  const result = applyTo(trained, heldOut, study.classes);
  if (!Array.isArray(result)) {
    const y = result instanceof LabelSets ? heldOut.texts("y") : heldOut.numbers("y");
    return { sets: result, y: y as never, rows: heldOut.chosen };
  }
  // A gate's promise is about hits and misses. As the interval [1, 1], `evaluate` can measure them.
  const truths = heldOut.rightAnswers;
  const answered = [...result.keys()].filter((k) => result[k].action === "answer");
  const judged = "gate" in trained && trained.gate.rule === "error" ? answered : [...result.keys()];
  const hits = judged.map((k) =>
    Number(result[k].unbounded || result[k].set.some((answer) => truths[k].includes(answer))),
  );
  const ones = hits.map(() => 1);
  return {
    sets: Intervals.from({ lower: ones, upper: ones }, { alpha }),
    y: hits as never,
    rows: Int32Array.from(judged, (k) => heldOut.chosen[k]),
    answerRate: answered.length / result.length,
  };
}

function judgeOwnBand({ heldOut }: Study): Summary {
  const [first, second] = [heldOut.numbers("lower"), heldOut.numbers("upper")];
  const lower = first.map((end, row) => Math.min(end, second[row]));
  const upper = first.map((end, row) => Math.max(end, second[row]));
  return evaluate(Intervals.from({ lower, upper }), heldOut.numbers("y"));
}

export async function compareMethods(plan: Plan, report?: Report): Promise<Comparison> {
  const study = await openStudy(plan, report);
  const methods = study.results.map(({ method: { name, about }, trained, error }): Verdict => {
    if (!trained) return { name, about, error, warnings: [] };
    try {
      const { sets, y, answerRate } = test(study, trained, plan.alpha);
      const warnings = [
        ...("gate" in trained ? trained.gate : trained.model).warnings,
        ...sets.warnings,
      ];
      return {
        name,
        about,
        answerRate,
        warnings,
        summary: sets.length > 0 ? evaluate(sets, y) : undefined,
      };
    } catch (refusal) {
      if (!(refusal instanceof TableError)) throw refusal;
      return { name, about, error: refusal.message, warnings: [] };
    }
  });
  const gated = methods.some(({ answerRate }) => answerRate !== undefined);
  return {
    plan,
    calibrationRows: study.calibration.chosen.length,
    heldOutRows: study.heldOut.chosen.length,
    unusable: listUnusable(study.rows),
    notes: study.rows.notes.slice(0, 4),
    measure: gated ? "Answered" : study.classes.length > 0 ? "Mean labels" : "Mean width",
    methods,
    uncalibrated: plan.mapping.task === "quantiles" ? judgeOwnBand(study) : undefined,
  };
}

/** Held-out coverage in each group or range of one column. Of many groups, the least covered. */
export async function coverageByColumn(
  { plan, method, column: name }: { plan: Plan; method: string; column: string },
  report?: Report,
): Promise<{ parts: (Summary & { label: string })[]; hidden: number }> {
  const study = await openStudy(plan, report);
  const { sets, y, rows } = test(study, trainedOf(study, method), plan.alpha);
  if (rows.length === 0) return { parts: [], hidden: 0 };
  const { table } = study.rows;
  const column = findColumn(table, name);
  const cells = Array.from(rows, (row) => column.cells[row]);
  if (isNumeric(column) && new Set(cells).size > MOST_PARTS) {
    const { strata } = coverageAlong(sets, y, take(readNumbers(table, column, plan.mark), rows), {
      bins: BINS,
    });
    // Years and other whole numbers keep every digit.
    const show = (value: number): string =>
      Number.isInteger(value) || Math.abs(value) >= 100
        ? String(Number(value.toPrecision(6)))
        : amount(value);
    const label = (min: number, max: number): string =>
      Number.isNaN(min) ? "(no number)" : min === max ? show(min) : `${show(min)} to ${show(max)}`;
    return {
      parts: strata.map((part) => ({ ...part, label: label(part.min, part.max) })),
      hidden: 0,
    };
  }
  const { labels } = readLabels({ name, cells });
  const { strata } = coverageByGroup(
    sets,
    y,
    labels.map((label) => label || BLANK_GROUP),
  );
  if (strata.length > MOST_PARTS)
    strata.sort((a, b) => a.coverageInterval[1] - b.coverageInterval[1]);
  const parts = strata.slice(0, MOST_PARTS).map((part) => ({ ...part, label: String(part.label) }));
  return { parts, hidden: strata.length - parts.length };
}
