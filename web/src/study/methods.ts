// The methods that apply to each kind of file. The first of each is the one to start from.
import {
  AnswerGate,
  ConformalClassifier,
  CQR,
  CTI,
  type Distribution,
  DistributionalConformal,
  fitClassification,
  fitRegression,
  type Sets,
  SplitConformal,
  type Warning,
} from "coverset";
import type { Report } from "../base/report";
import { quantileLevels } from "./classes";
import type { Inputs } from "./inputs";
import { type Mapping, TASKS, type TaskName } from "./tasks";

export type AnySets = Sets<unknown, never>;

export interface SetModel {
  predict(data: never): AnySets;
  warnings: Warning[];
  dispose?(): void;
}

/** A calibration, with the way to shape rows for it. */
export type Trained = { model: SetModel; input(rows: Inputs): object } | { gate: AnswerGate };

export interface Context {
  alpha: number;
  seed: number;
  /** The class or choice of each column, where columns are classes. */
  classes: string[];
  report: Report;
}

export interface Method {
  name: string;
  about: string;
  train(rows: Inputs, context: Context): Trained;
}

/** `shape` gives what both `calibrate` and `predict` take. Groups are added to it here. */
function method<Data extends object>(
  name: string,
  about: string,
  shape: (rows: Inputs) => Data,
  calibrate: (data: Data, rows: Inputs, context: Context) => SetModel,
): Method {
  const input = (rows: Inputs): Data => ({ ...shape(rows), ...rows.groups });
  return {
    name,
    about,
    train: (rows, context) => ({ model: calibrate(input(rows), rows, context), input }),
  };
}

function forPredictions({ columns }: Mapping): Method[] {
  const split = (name: string, about: string, scaled: boolean, sides?: "equal-tailed"): Method =>
    method(
      name,
      about,
      (rows) => ({
        predictions: rows.numbers("predictions"),
        ...(scaled && { scales: rows.numbers("scales") }),
      }),
      (data, rows, { alpha }) =>
        SplitConformal.calibrate({ ...data, y: rows.numbers("y") }, { alpha, sides }),
    );
  return [
    ...(columns.scales?.length
      ? [split("Scaled", "Wider where more error is expected", true)]
      : []),
    split("Split", "The same width on each side", false),
    split("Equal-tailed", "Misses as often above as below", false, "equal-tailed"),
  ];
}

function forQuantiles(): Method[] {
  const cqr = (
    name: string,
    about: string,
    options?: { scaled?: boolean; sides?: "equal-tailed" },
  ): Method =>
    method(
      name,
      about,
      (rows) => ({ lower: rows.numbers("lower"), upper: rows.numbers("upper") }),
      (data, rows, { alpha }) =>
        CQR.calibrate({ ...data, y: rows.numbers("y") }, { alpha, ...options }),
    );
  return [
    cqr("CQR", "Moves both ends by the same amount"),
    cqr("Scaled CQR", "Stretches each band in proportion", { scaled: true }),
    cqr("Equal-tailed CQR", "Corrects each end on its own", { sides: "equal-tailed" }),
  ];
}

function distributionOf(rows: Inputs): Distribution {
  const { task, columns } = rows.mapping;
  if (task === "ensemble") return { family: "samples", values: rows.lists("values") };
  if (task === "manyQuantiles") {
    const levels = quantileLevels(columns.values);
    const order = [...levels.keys()].sort((a, b) => levels[a] - levels[b]);
    const inOrder = (list: number[]): number[] => order.map((k) => list[k]);
    return {
      family: "quantiles",
      levels: inOrder(levels),
      values: rows.lists("values").map(inOrder),
    };
  }
  // The other tasks and their roles have the names of the package's families and parameters.
  const { y, group, ...roles } = TASKS[task].roles;
  const parameters = Object.entries(roles).map(([key, role]) => [
    key,
    role.many ? rows.lists(key) : rows.numbers(key),
  ]);
  return { family: task, ...Object.fromEntries(parameters) };
}

function forDistributions(): Method[] {
  const shape = (rows: Inputs): { distribution: Distribution } => ({
    distribution: distributionOf(rows),
  });
  const cti = (name: string, about: string, score: "density" | "hpd"): Method =>
    method(name, about, shape, (data, rows, { alpha }) =>
      CTI.calibrate({ ...data, y: rows.numbers("y") }, { alpha, score }),
    );
  return [
    method("PIT", "One interval, between two quantiles", shape, (data, rows, { alpha }) =>
      DistributionalConformal.calibrate({ ...data, y: rows.numbers("y") }, { alpha }),
    ),
    cti("CTI", "Wherever the density is high, perhaps in pieces", "density"),
    cti("CTI, by mass", "The densest part of each row's distribution", "hpd"),
  ];
}

const CLASS_OPTIONS = [
  ["LAC", "The smallest sets on average", {}],
  ["LAC by class", "Keeps the promise for each class", { byClass: true }],
  ["APS", "Adapts more to hard rows", { score: "aps" }],
  ["RAPS", "APS without long tails", { score: "raps" }],
  ["SAPS", "Trusts only the top probability", { score: "saps" }],
  ["Margin", "Classes close to their best rival", { score: "margin" }],
  ["Top-k", "The same size for every row", { score: "topk" }],
] as const;

function forClasses({ task }: Mapping): Method[] {
  const shape = (rows: Inputs) =>
    task === "logits"
      ? { logits: rows.classScores(task) }
      : { probabilities: rows.classScores("probabilities") };
  return CLASS_OPTIONS.map(([name, about, options]) =>
    method(name, about, shape, (data, rows, { alpha, seed, classes }) =>
      ConformalClassifier.calibrate(
        { ...data, y: rows.texts("y") },
        { alpha, seed, classes, ...options },
      ),
    ),
  );
}

function forAnswers(): Method[] {
  const gate = (name: string, about: string, level: "maxError" | "alpha"): Method => ({
    name,
    about,
    train: (rows, { alpha, classes }) => ({
      gate: AnswerGate.calibrate(
        rows.examples(classes),
        level === "alpha" ? { alpha } : { maxError: alpha },
      ),
    }),
  });
  return [
    gate("Error rule", "Counts the answers given that are right", "maxError"),
    gate("Set rule", "Counts the sets that hold the truth", "alpha"),
  ];
}

const withFeatures = (rows: Inputs): { features: object[] } => ({ features: rows.features });

function forRegression(): Method[] {
  const fits = [
    ["Automatic", "The best on the training rows", {}],
    ["Forest, CQR", "Quantiles of a random forest", { model: "forest", method: "cqr" }],
    ["Ridge, split", "A straight line, one width", { model: "ridge", method: "split" }],
  ] as const;
  return fits.map(([name, about, options]) =>
    method(name, about, withFeatures, (data, rows, { alpha, seed, report }) =>
      fitRegression(
        { ...data, y: rows.numbers("y") },
        { alpha, seed, onProgress: report, ...options },
      ),
    ),
  );
}

function forClassification(): Method[] {
  return CLASS_OPTIONS.slice(0, 3).map(([name, about, options]) =>
    method(name, about, withFeatures, (data, rows, { alpha, seed, classes, report }) =>
      fitClassification(
        { ...data, y: rows.texts("y") },
        { alpha, seed, classes, onProgress: report, ...options },
      ),
    ),
  );
}

export const METHODS: Record<TaskName, (mapping: Mapping) => Method[]> = {
  predictions: forPredictions,
  quantiles: forQuantiles,
  normal: forDistributions,
  logNormal: forDistributions,
  studentT: forDistributions,
  laplace: forDistributions,
  mixture: forDistributions,
  manyQuantiles: forDistributions,
  ensemble: forDistributions,
  probabilities: forClasses,
  logits: forClasses,
  candidates: forAnswers,
  sampled: forAnswers,
  choices: forAnswers,
  graded: forAnswers,
  regression: forRegression,
  classification: forClassification,
};
