// One file, one choice of columns and one split: everything that the later steps draw on.
import type { Report } from "../base/report";
import type { DateOrder } from "../table/dates";
import { type DecimalMark, quote, TableError } from "../table/table";
import { type ClassMatch, knownClasses, matchClasses, quantileLevels } from "./classes";
import { openTable, type Source } from "./files";
import { Inputs } from "./inputs";
import { findLeaks } from "./leaks";
import { methodsFor } from "./methods";
import { fitBasis } from "./overlap";
import { readRows } from "./read-rows";
import { firstProblem, type Rows, usableRows } from "./rows";
import { type Split, splitRows } from "./split";
import { checkMapping, classColumns, groupColumns, type Mapping } from "./tasks";
import { explained, type Method, type Predicted, type Predictor, type Trained } from "./trained";

export interface Plan {
  source: Source;
  mapping: Mapping;
  mark?: DecimalMark;
  dateOrder?: DateOrder;
  alpha: number;
  /** The share of rows kept back to judge the methods. */
  heldOut: number;
  seed: number;
  forecast?: ForecastChoices;
}

export interface ForecastChoices {
  /** For a series. By default, they suit its steps and its length. */
  horizon?: number;
  period?: number;
  /** What to do with different values for one time of a series. By default, the page asks. */
  repeats?: "sum" | "mean";
  joint?: boolean;
  neverNegative?: boolean;
}

export interface Study extends Split, ClassMatch {
  rows: Rows;
  /** One for each method. Some may have been refused, and others not. */
  results: { method: Method; trained?: Trained; error?: string }[];
}

const FEWEST_ROWS = 2;
const MOST_CLASSES = 200;

function findClasses(rows: Rows, mapping: Mapping): ClassMatch {
  const { task, columns } = mapping;
  if (classColumns(mapping)) {
    const match = matchClasses(rows, mapping);
    rows.conventions.classOf = match.classOf;
    return match;
  }
  if (task === "manyQuantiles")
    rows.notes.push(
      `The quantile levels are read as ${quantileLevels(columns.values).join(", ")}.`,
    );
  if (task === "candidates" || task === "sampled" || task === "responses")
    rows.notes.push("Answers are compared without their letter case, and 12.0 counts as 12.");
  if (task !== "classification") return knownClasses([]);
  const classes = new Set(Array.from(usableRows(rows), (row) => rows.values.y[0][row] as string));
  if (classes.size > MOST_CLASSES) {
    throw new TableError(
      `${quote(columns.y[0])} has ${classes.size} different values, and a built-in model takes at most ${MOST_CLASSES} classes. Choose another target, or predict a number.`,
      "y",
    );
  }
  return knownClasses([...classes]);
}

function checkEnough(rows: Rows, source: Source): void {
  const usable = rows.table.rowNumbers.length - rows.problems.size;
  if (usable >= FEWEST_ROWS) return;
  throw new TableError(
    `${quote(source.name)} needs at least ${FEWEST_ROWS} usable rows, and has ${usable}.${firstProblem(rows)}`,
  );
}

async function prepare(plan: Plan, report: Report): Promise<Study> {
  const { source, mapping } = plan;
  const objection = checkMapping(mapping);
  if (objection) throw new TableError(objection);
  const rows = readRows(await openTable(source, report), plan);
  checkEnough(rows, source);
  const match = findClasses(rows, mapping);
  checkEnough(rows, source);
  const all = new Inputs(mapping, rows, usableRows(rows));
  if (all.has("features")) rows.notes.unshift(...findLeaks(all));
  const split = explained(all, () => splitRows(all, plan.heldOut, plan.seed));
  if (groupColumns(mapping).length > 1)
    rows.conventions.basis = explained(all, () => fitBasis(all, split.heldOut));
  return { rows, ...match, ...split, results: [] };
}

let current: { dataKey: string; alpha?: number; study: Study } | undefined;

/** Reads and calibrates only what has changed since the last call. */
export async function openStudy(plan: Plan, report: Report = () => {}): Promise<Study> {
  const { alpha, seed } = plan;
  const dataKey = JSON.stringify({ ...plan, alpha: undefined });
  if (current?.dataKey === dataKey && current.alpha === alpha) return current.study;
  for (const { trained } of current?.study.results.splice(0) ?? []) trained?.dispose();
  const known = current?.dataKey === dataKey ? current.study : undefined;
  current = undefined;
  const study = known ?? (await prepare(plan, report));
  const { calibration, results } = study;
  const methods = methodsFor(plan.mapping, study.dated);
  methods.forEach((method, index) => {
    const progress = (done: number): void => report((index + done) / methods.length);
    progress(0);
    const context = { ...study, alpha, seed, report: progress, first: results[0]?.trained };
    try {
      results.push({
        method,
        trained: explained(calibration, () => method.train(calibration, context)),
      });
    } catch (error) {
      if (!(error instanceof TableError)) throw error;
      results.push({ method, error: error.message });
    }
  });
  current = { dataKey, alpha, study };
  return study;
}

export function trainedOf(study: Study, name: string): Trained {
  const { trained, error } = study.results.find(({ method }) => method.name === name) ?? {};
  if (!trained) throw new TableError(error ?? `${name} does not apply to this file.`);
  return trained;
}

export const applyTo = (trained: Predictor, inputs: Inputs, more?: boolean): Predicted =>
  explained(inputs, () => trained.predict(inputs, more));
