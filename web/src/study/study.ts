// One file, one choice of columns and one split: everything that the later steps draw on.
import { CoversetError, type Decision } from "coverset";
import type { Report } from "../base/report";
import { seeded, splitRows } from "../samples/random";
import { isNumeric } from "../table/numbers";
import { type DecimalMark, quote, TableError } from "../table/table";
import { matchClasses, quantileLevels } from "./classes";
import { openTable, type Source } from "./files";
import { Inputs } from "./inputs";
import { type AnySets, METHODS, type Method, type Trained } from "./methods";
import { findColumn, type Reading, type Rows, readRows, usableRows } from "./rows";
import { checkMapping, type Mapping } from "./tasks";

export interface Plan {
  source: Source;
  mapping: Mapping;
  mark?: DecimalMark;
  alpha: number;
  /** The share of rows kept back to judge the methods. */
  heldOut: number;
  seed: number;
}

export interface Study {
  reading: Reading;
  rows: Rows;
  classes: string[];
  calibration: Inputs;
  heldOut: Inputs;
  /** One for each method. Some may have been refused, and others not. */
  results: { method: Method; trained?: Trained; error?: string }[];
}

const FEWEST_ROWS = 2;
const MOST_CLASSES = 200;

/** The package counts within the rows that it was given. The visitor knows the file's rows. */
export function explain(error: unknown, { rows, chosen }: Inputs): string {
  if (!(error instanceof CoversetError)) throw error;
  return error.message.replace(
    /^([\w.]+), row (\d+)/,
    (_, field, row) => `${field}, row ${rows.table.rowNumbers[chosen[row]]}`,
  );
}

function readClasses(rows: Rows, { task, columns }: Mapping): string[] {
  const names = columns.probabilities ?? columns.logits;
  if (names) return matchClasses(rows, names);
  if (task === "manyQuantiles")
    rows.notes.push(
      `The quantile levels are read as ${quantileLevels(columns.values).join(", ")}.`,
    );
  if (task === "candidates" || task === "sampled")
    rows.notes.push("Answers are compared without their letter case.");
  if (task !== "classification") return [];
  const classes = new Set(Array.from(usableRows(rows), (row) => rows.values.y[0][row] as string));
  if (classes.size > MOST_CLASSES) {
    throw new TableError(
      `${quote(columns.y[0])} has ${classes.size} different values, and the playground fits at most ${MOST_CLASSES} classes. Choose another target, or predict a number.`,
    );
  }
  return [...classes];
}

async function prepare(
  { source, mapping, mark, heldOut, seed }: Plan,
  report: Report,
): Promise<Study> {
  const objection = checkMapping(mapping);
  if (objection) throw new TableError(objection);
  const table = await openTable(source, report);
  const numericFeatures = new Set(
    mapping.columns.features?.filter((name) => isNumeric(findColumn(table, name))),
  );
  const reading = { mapping, mark, numericFeatures, withOutcome: true };
  const rows = readRows(table, reading);
  const classes = rows.problems.size < table.rowNumbers.length ? readClasses(rows, mapping) : [];
  const usable = usableRows(rows);
  if (usable.length < FEWEST_ROWS) {
    const [[row, reason] = []] = rows.problems;
    const example = row === undefined ? "" : ` In row ${table.rowNumbers[row]}: ${reason}.`;
    throw new TableError(
      `${quote(source.name)} needs at least ${FEWEST_ROWS} usable rows, and has ${usable.length}.${example}`,
    );
  }
  const kept = Math.max(1, Math.round(heldOut * usable.length));
  const [test, calibration] = splitRows(usable.length, kept, seeded(seed)).map(
    (part) => new Inputs(mapping, rows, part.map((k) => usable[k]).sort()),
  );
  return { reading, rows, classes, calibration, heldOut: test, results: [] };
}

let current: { dataKey: string; alpha?: number; study: Study } | undefined;

function discardResults(): void {
  for (const { trained } of current?.study.results.splice(0) ?? []) {
    if (trained && "model" in trained) trained.model.dispose?.();
  }
}

/** Reads and calibrates only what has changed since the last call. */
export async function openStudy(plan: Plan, report: Report = () => {}): Promise<Study> {
  const { alpha, seed } = plan;
  const dataKey = JSON.stringify({ ...plan, alpha: undefined });
  if (current?.dataKey === dataKey && current.alpha === alpha) return current.study;
  discardResults();
  const study = current?.dataKey === dataKey ? current.study : undefined;
  current = undefined;
  const ready = study ?? (await prepare(plan, report));
  const methods = METHODS[plan.mapping.task](plan.mapping);
  ready.results = methods.map((method, index) => {
    const progress = (done: number): void => report((index + done) / methods.length);
    progress(0);
    try {
      return {
        method,
        trained: method.train(ready.calibration, {
          alpha,
          seed,
          classes: ready.classes,
          report: progress,
        }),
      };
    } catch (error) {
      return { method, error: explain(error, ready.calibration) };
    }
  });
  current = { dataKey, alpha, study: ready };
  return ready;
}

export function trainedOf(study: Study, name: string): Trained {
  const { trained, error } = study.results.find(({ method }) => method.name === name) ?? {};
  if (!trained) throw new TableError(error ?? `${name} does not apply to this file.`);
  return trained;
}

export function applyTo(trained: Trained, inputs: Inputs, classes: string[]): AnySets | Decision[] {
  try {
    if ("model" in trained) return trained.model.predict(trained.input(inputs) as never);
    const { groups } = inputs.groups;
    return inputs
      .candidates(classes)
      .map((candidates, row) => trained.gate.decide(candidates, { group: groups?.[row] }));
  } catch (error) {
    throw new TableError(explain(error, inputs));
  }
}
