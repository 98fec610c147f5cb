// What a save that the user's own code wrote needs of a file, as far as the save itself says.
import {
  AnswerGate,
  type Calibrated,
  type ConformalClassifier,
  type Label,
  type RegressionModel,
} from "coverset";
import { rollups } from "d3-array";
import { restoreModel } from "../../workbench/study/fixed";
import type { Cases } from "../../workbench/study/promised";
import type { RowTask } from "../../workbench/study/tasks";
import type { Shown } from "../../workbench/study/trained";
import { TableError } from "../../workbench/table/table";

export interface Needs {
  /** The kinds of file that can feed it, the likeliest first. */
  tasks: RowTask[];
  /** One of the command's methods that takes the same columns. */
  method: string;
  alpha: number;
  promise?: string;
  /** Any result of its shape. */
  shown: Shown;
  cases: Cases;
  groups?: Label[];
  scaled?: boolean;
  byClass?: boolean;
  classes?: Label[];
  /** Its confidences are on a scale of the user's own. */
  graded?: boolean;
  features?: [name: string, kind: "number" | "date" | "text"][];
}

interface Packed {
  $type: string;
  data: string;
}

/** The parts of the saves' states that their classes have no getter for. */
interface State {
  scaled?: boolean;
  byClass?: boolean;
  graded?: boolean;
  calibration?: {
    groups?: Label[];
    cells?: Packed;
    clusters?: Packed;
    weights?: unknown;
    basisColumns?: number;
  };
  /** A fit's calibrations, each as the text of its own save. */
  lanes?: { calibration?: string }[];
  schema?: { key: string | number; categories?: unknown; dates?: unknown }[];
}

const stateOf = (model: { toJSON(): unknown }): State => (model.toJSON() as { state: State }).state;

const lacking = (what: string): TableError =>
  new TableError(`It needs ${what}, which the command cannot give it. Use restore() in code.`);

function refuseConditions(calibration: State["calibration"]): void {
  if (calibration?.weights) throw lacking("a weight for each row");
  if (calibration?.basisColumns) throw lacking("a basis");
}

function codesOf(packed?: Packed): Int32Array | undefined {
  if (packed?.$type !== "i32") return undefined;
  return new Int32Array(Uint8Array.from(Buffer.from(packed.data, "base64")).buffer);
}

/** A part that is left out counts as the smallest calibration, which makes its test cautious. */
function countCases(size: number, { calibration }: State, names: string[]): Cases {
  const [cells = [], clusters] = [calibration?.cells, calibration?.clusters].map(codesOf);
  const count = (rows: number[]): number => new Set(rows.map((k) => clusters?.[k] ?? k)).size;
  const parts = names.length > 0 ? rollups(cells.keys(), count, (k) => names[cells[k]]) : [];
  return { all: clusters ? new Set(clusters).size : size, parts };
}

function ofGate(gate: AnswerGate): Needs {
  if (gate.weights) throw lacking("signals");
  const { graded } = stateOf(gate);
  const { rule, groups = [], promise } = gate;
  const ofAnswers: RowTask[] = ["responses", "candidates", "choices", "sampled"];
  // A grade does not say whether the rest of a set held the truth.
  const tasks: RowTask[] = rule === "set" ? ofAnswers : ["gradedResponses", ...ofAnswers, "graded"];
  const parts = groups.map((group): [string, number] => [`${group}`, gate.summary({ group }).size]);
  return {
    ...{ groups, promise, graded },
    tasks: graded ? ["graded"] : tasks,
    method: rule === "set" ? "Set rule" : "Error rule",
    alpha: (gate.maxError ?? gate.alpha) as number,
    shown: { decision: { set: [] } as never },
    cases: { all: parts.length > 0 ? 0 : gate.summary().size, parts },
  };
}

function ofFit(model: RegressionModel, isClasses: boolean): Needs {
  const { schema = [], lanes = [] } = stateOf(model);
  const calibrations = lanes.flatMap(({ calibration }) =>
    calibration ? ((JSON.parse(calibration).state as State).calibration ?? []) : [],
  );
  calibrations.forEach(refuseConditions);
  if (typeof schema[0].key === "number") throw lacking("its features as arrays, without names");
  const { alpha, method, classes } = model as RegressionModel & { classes?: Label[] };
  const hasScores = !model.isCompact && !/\+|cross/.test(method);
  const all = hasScores ? model.scores.length : 0;
  return {
    ...{ alpha, classes, cases: { all, parts: [] } },
    groups: [...new Set(calibrations.flatMap(({ groups = [] }) => groups))],
    tasks: [isClasses ? "classification" : "regression"],
    method: isClasses ? "LAC" : "Automatic",
    shown: isClasses ? { labels: [] } : { pieces: [], mayBreak: /cti|r2c/.test(method) },
    features: schema.map(({ key, categories, dates }) => [
      String(key),
      categories ? "text" : dates ? "date" : "number",
    ]),
  };
}

function ofCalibrated(model: Calibrated, kind: string): Needs {
  const state = stateOf(model);
  refuseConditions(state.calibration);
  const { alpha, size, groups = [] } = model;
  const common = { alpha, groups, shown: { pieces: [] } };
  const cases = countCases(size, state, groups.map(String));
  if (kind === "CQR") return { ...common, cases, tasks: ["quantiles"], method: "CQR" };
  const { scaled, byClass } = state;
  if (kind === "SplitConformal") {
    const method = scaled ? "Scaled" : "Split";
    return { ...common, cases, scaled, tasks: ["predictions"], method };
  }
  const { classes } = model as ConformalClassifier;
  const names = groups.length > 0 ? [] : classes.map((label) => `class ${label}`);
  return {
    ...{ ...common, classes, byClass },
    cases: byClass ? countCases(size, state, names) : cases,
    tasks: ["probabilities", "logits"],
    method: "LAC",
    shown: { labels: [] },
  };
}

export function needsOf(save: Record<string, unknown>): Needs {
  const kind = String(save.kind);
  if (kind === "AnswerGate") return ofGate(AnswerGate.restore(save));
  if (kind === "RegressionModel" || kind === "ClassificationModel")
    return ofFit(restoreModel(save) as never, kind === "ClassificationModel");
  if (["SplitConformal", "CQR", "ConformalClassifier"].includes(kind))
    return ofCalibrated(restoreModel(save) as never, kind);
  throw new TableError(
    `It is a save of ${kind}, which does not say what columns it takes. Use restore() in code. Of your code's saves, the command takes those of SplitConformal, CQR, ConformalClassifier, AnswerGate, fitRegression and fitClassification.`,
  );
}
